// Breaks and counters. Predicate logic is in PredicateFolds.cpp.

foreach op = [BrkA, BrkB] in {
  def NameOf<op>.Text # "_nowhere" : Rule<(op $g, 0), (just $g)>;
  def NameOf<op>.Text # "_under_none" : Rule<(op 0, $p), (just 0)>;
}
def brkb_at_first : Rule<(BrkB $g, $g), (just 0)>;
def brkb_everywhere : Rule<(BrkB $g, -1), (just 0)>;
foreach op = [BrkAM, BrkBM] in
  def NameOf<op>.Text # "_under_none" : Rule<(op $kept, 0, $p), (just $kept)>;
foreach op = [BrkN, BrkPA, BrkPB] in {
  def NameOf<op>.Text # "_under_none" : Rule<(op 0, $p, $q), (just 0)>;
  def NameOf<op>.Text # "_after_break" : Rule<(op $g, 0, $q), (just 0)>;
}
def pfirst_under_none : Rule<(PFirst 0, $p), (just $p)>;
def pfirst_of_itself : Rule<(PFirst $p, $p), (just $p)>;
def pnext_under_none : Rule<(PNext 0, $p), (just 0)>;
def pnext_past_last : Rule<(PNext $p, $p), (just 0)>;

foreach op = [WhileLt, WhileLo, WhileGt, WhileHi] in
  def NameOf<op>.Text # "_empty" : Rule<(op $n, $n), (just 0)>;
defm while_starts_past : Rules<(WhileLess $from, $to), (just 0), (ge $from, $to)>;
defm while_up_to_starts_past : Rules<(WhileAtMost $from, $to), (just 0), (gt $from, $to)>;
