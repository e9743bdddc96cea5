// Compares of computed values.

foreach cmp = [CmpEq, CmpNe] in {
  defvar name = NameOf<cmp>.Text;
  foreach op = [Sub, Eor, SAbd, UAbd] in
    def name # "_" # NameOf<op>.Text # "_zero" : Rule<(cmp (op $x, $y), 0), (cmp $x, $y)>;
  foreach op = [Abs, RBit, RevB, Cnt] in
    def name # "_" # NameOf<op>.Text # "_zero" : Rule<(cmp (op $x), 0), (cmp $x, 0)>;
  foreach op = [Add, Eor, Sub] in {
    def name # "_common_" # NameOf<op>.Text : Rule<(cmp (op $x, $z), (op $y, $z)), (cmp $x, $y)>;
    def name # "_own_" # NameOf<op>.Text : Rule<(cmp (op $x, $y), $x), (cmp $y, 0)>;
  }
  foreach op = [Neg, Not] in
    def name # "_both_" # NameOf<op>.Text : Rule<(cmp (op $x), (op $y)), (cmp $x, $y)>;
  def name # "_add_const" : Rule<(cmp (Add $x, imm:$c), imm:$d), (cmp $x, (sub $d, $c))>;
  def name # "_sub_const" : Rule<(cmp (Sub $x, imm:$c), imm:$d), (cmp $x, (add $d, $c))>;
  def name # "_eor_const" : Rule<(cmp (Eor $x, imm:$c), imm:$d), (cmp $x, (xor $d, $c))>;
  def name # "_neg_const" : Rule<(cmp (Neg $x), imm:$d), (cmp $x, (neg $d))>;
  def name # "_not_const" : Rule<(cmp (Not $x), imm:$d), (cmp $x, (not $d))>;
}
def cmpne_sign_bit : Rule<(CmpNe (And $x, intmin), 0), (CmpGt 0, $x)>;
def cmpeq_sign_bit : Rule<(CmpEq (And $x, intmin), 0), (CmpGe $x, 0)>;
foreach shift = [Lsr, Asr] in {
  defvar name = NameOf<shift>.Text;
  def "cmpne_sign_" # name : Rule<(CmpNe (shift $x, (sub width, 1)), 0), (CmpGt 0, $x)>;
  def "cmpeq_sign_" # name : Rule<(CmpEq (shift $x, (sub width, 1)), 0), (CmpGe $x, 0)>;
}
def negative_asr : Rule<(CmpGt 0, (Asr $x, $n)), (CmpGt 0, $x)>;
def cmpeq_uqsub_zero : Rule<(CmpEq (UQSub $x, $y), 0), (CmpHs $y, $x)>;
def cmpne_uqsub_zero : Rule<(CmpNe (UQSub $x, $y), 0), (CmpHi $x, $y)>;
def cmphi_zero : Rule<(CmpHi $x, 0), (CmpNe $x, 0)>;
def cmphs_zero : Rule<(CmpHs 0, $x), (CmpEq $x, 0)>;
defm greater_nots : Rules<(Greater (Not $x), (Not $y)), (Greater $y, $x)>;
defm at_least_nots : Rules<(AtLeast (Not $x), (Not $y)), (AtLeast $y, $x)>;
defm cmpeq_own_max : Rules<(CmpEq (Max $x, $y), $x), (AtLeast $x, $y)>;
defm cmpeq_own_min : Rules<(CmpEq (Min $x, $y), $x), (AtLeast $y, $x)>;
defm max_at_least_own : Rules<(AtLeast (Max $x, $y), $x), (just -1)>;
defm own_at_least_min : Rules<(AtLeast $x, (Min $x, $y)), (just -1)>;
defm own_above_max : Rules<(Greater $x, (Max $x, $y)), (just 0)>;
defm min_above_own : Rules<(Greater (Min $x, $y), $x), (just 0)>;

foreach pair = [[FCmpGt, FAcGt], [FCmpGe, FAcGe]] in {
  defvar cmp = pair[0];
  defvar absolute = pair[1];
  def NameOf<cmp>.Text # "_fabses" : Rule<(cmp (FAbs $x), (FAbs $y)), (absolute $x, $y)>;
  def NameOf<cmp>.Text # "_fabs_left" : Rule<(cmp (FAbs $x), $y), (absolute $x, $y), (oge $y, 0)>;
  def NameOf<cmp>.Text # "_fabs_right" : Rule<(cmp $x, (FAbs $y)), (absolute $x, $y), (oge $x, 0)>;
  def NameOf<cmp>.Text # "_const_fneg" : Rule<(cmp imm:$c, (FNeg $x)), (cmp $x, (fsub 0, $c))>;
  foreach sign = [FAbs, FNeg] in {
    defvar name = NameOf<absolute>.Text # "_" # NameOf<sign>.Text;
    def name # "_left" : Rule<(absolute (sign $x), $y), (absolute $x, $y)>;
    def name # "_right" : Rule<(absolute $x, (sign $y)), (absolute $x, $y)>;
  }
}
foreach cmp = [FCmpEq, FCmpNe, FCmpGt, FCmpGe] in {
  def NameOf<cmp>.Text # "_fnegs" : Rule<(cmp (FNeg $x), (FNeg $y)), (cmp $y, $x)>;
  def NameOf<cmp>.Text # "_fneg_const" : Rule<(cmp (FNeg $x), imm:$c), (cmp (fsub 0, $c), $x)>;
}
def fcmpeq_fabs_zero : Rule<(FCmpEq (FAbs $x), 0), (FCmpEq $x, 0)>;
def fcmpne_fabs_zero : Rule<(FCmpNe (FAbs $x), 0), (FCmpNe $x, 0)>;

// InstCombine makes compares strict, which can push a bound past the immediates.
let Stage = "Select" in {
  def cmphi_immediate : Rule<(CmpHi 128, $x), (CmpHs 127, $x)>;
  def cmplt_immediate : Rule<(CmpGt 16, $x), (CmpGe 15, $x)>;
  def cmpgt_immediate : Rule<(CmpGt $x, -17), (CmpGe $x, -16)>;
}

// A constant that fits the lanes needs no wide compare, and one that does not
// decides it.
multiclass WideCompare<Row wide, dag narrow, bit signed, int below, int above> {
  defvar narrowed = (cast (cast $c, $x), $c);
  let Signed = signed in {
    def _fits : Rule<(wide $x, imm:$c), narrow, (eq narrowed, $c)>;
    if signed then
      def _below : Rule<(wide $x, imm:$c), (just below), (and (ne narrowed, $c), (slt $c, 0))>;
    def _above : Rule<(wide $x, imm:$c), (just above), (and (ne narrowed, $c), (gt $c, 0))>;
  }
}
defvar bound = (ucast $c, $x);
defm cmpeq_wide : WideCompare<CmpEqWide, (CmpEq $x, bound), true, 0, 0>;
defm cmpne_wide : WideCompare<CmpNeWide, (CmpNe $x, bound), true, -1, -1>;
defm cmpgt_wide : WideCompare<CmpGtWide, (CmpGt $x, bound), true, -1, 0>;
defm cmpge_wide : WideCompare<CmpGeWide, (CmpGe $x, bound), true, -1, 0>;
defm cmplt_wide : WideCompare<CmpLtWide, (CmpGt bound, $x), true, 0, -1>;
defm cmple_wide : WideCompare<CmpLeWide, (CmpGe bound, $x), true, 0, -1>;
defm cmphi_wide : WideCompare<CmpHiWide, (CmpHi $x, bound), false, 0, 0>;
defm cmphs_wide : WideCompare<CmpHsWide, (CmpHs $x, bound), false, 0, 0>;
defm cmplo_wide : WideCompare<CmpLoWide, (CmpHi bound, $x), false, 0, -1>;
defm cmpls_wide : WideCompare<CmpLsWide, (CmpHs bound, $x), false, 0, -1>;
