// Making, combining, testing and casting predicates.

// How many of $n lanes an `sv_pattern` selects.
def fixed_count : Macro<(of $pattern),
    (select (ule $pattern, 8), $pattern, (shl 16, (and (sub $pattern, 9), 7)))>;
def pattern_count : Macro<(of $pattern, $n),
    (select (or (eq $pattern, 0), (eq $pattern, 31)), $n,
    (select (ule $pattern, 13), (select (ule (fixed_count $pattern), $n), (fixed_count $pattern), 0),
    (select (eq $pattern, 29), (and $n, -4),
    (select (eq $pattern, 30), (mul (udiv $n, 3), 3), 0))))>;
def first_lanes : Macro<(of $count, $v), (ult (lane_number $v), (ucast $count, i16))>;

def PTrue : Plain<"ptrue", Bool, "Ti",
    (first_lanes (pattern_count (ucast $a, i64), (lanes result)), result)> {
  let Requires = (ule $a, 31);
}

class PredicateLogic<string name, dag meaning> : Row<Bool, "TTT", meaning, [Zeroing<name # "_z", "pab">]>;
let Commutes = true in {
  let Accumulates = Into<"And", "ab"> in def PAnd : PredicateLogic<"and", (and $a, $b)>;
  let Accumulates = Into<"Or", "ab"> in def POrr : PredicateLogic<"orr", (or $a, $b)>;
  let Accumulates = Into<"Xor", "ab"> in def PEor : PredicateLogic<"eor", (xor $a, $b)>;
  def PNand : PredicateLogic<"nand", (not (and $a, $b))>;
  def PNor : PredicateLogic<"nor", (not (or $a, $b))>;
}
let Accumulates = Into<"And", "a"> in def PBic : PredicateLogic<"bic", (and $a, (not $b))>;
def POrn : PredicateLogic<"orn", (or $a, (not $b))>;

def count_true : Macro<(of $p), (ucast (reduce_add (ucast $p, i16)), i64)>;
// The number of the first true lane, or 0xffff; one past the last, or 0.
def first_true : Macro<(of $p), (reduce_umin (select $p, (lane_number $p), -1))>;
def past_last_true : Macro<(of $p), (reduce_umax (select $p, (add (lane_number $p), 1), 0))>;

let Commutes = true, Conjoins = true in
  def PTestAny : Plain<"ptest_any", Bool, "bTT", (reduce_or (and $a, $b))>;
def PTestFirst : Plain<"ptest_first", Bool, "bTT",
    (reduce_or (and $b, (eq (lane_number $a), (first_true $a))))>;
def PTestLast : Plain<"ptest_last", Bool, "bTT",
    (reduce_or (and $b, (eq (add (lane_number $a), 1), (past_last_true $a))))>;
let Commutes = true, Conjoins = true in
  def CntP : Plain<"cntp", Bool, "lTT", (count_true (and $a, $b))>;

// svbool_t has a bit a byte; a lane's own bit is its lowest.
let Cost = 0 in {
  let Moves = Move<"Cast", "a"> in def ToSvbool : Plain<"convert_to_svbool", Bool, "BT",
      (nonzero (reinterpret (ucast $a, (container $a)), i8))>;
  let Moves = Move<"Extend", "a", 1> in def FromSvbool : Plain<"convert_from_svbool", Bool, "TB",
      (ucast (reinterpret (ucast $a, i8), (container result)), i1)>;
}

// Breaks. $a governs; the rows ending in M merge, and their $b governs.
let Types = [nxv16i1] in {
  def BrkA : Plain<"brka_z", [], "TTT", (and $a, (ule (lane_number $a), (first_true (and $a, $b))))>;
  def BrkB : Plain<"brkb_z", [], "TTT", (and $a, (ult (lane_number $a), (first_true (and $a, $b))))>;
  def BrkAM : Plain<"brka", [], "TTTT", (select $b, (BrkA $b, $c), $a)>;
  def BrkBM : Plain<"brkb", [], "TTTT", (select $b, (BrkB $b, $c), $a)>;
  def BrkN : Plain<"brkn_z", [], "TTTT", (and (PTestLast $a, $b), $c)>;
  def BrkPA : Plain<"brkpa_z", [], "TTTT", (and (PTestLast $a, $b), (BrkA $a, $c))>;
  def BrkPB : Plain<"brkpb_z", [], "TTTT", (and (PTestLast $a, $b), (BrkB $a, $c))>;
  def PFirst : Plain<"pfirst", [], "TTT", (or $b, (eq (lane_number $a), (first_true $a)))>;
}
def PNext : Plain<"pnext", Bool, "TTT",
    (eq (lane_number $a), (first_true (and $a, (uge (lane_number $a), (past_last_true $b)))))>;
