// Compares. The ACLE's "less" forms swap their operands.

class Compare<string name, list<ValueType> types, dag meaning>
    : Row<types, "PTT", meaning, [Zeroing<name, "pab">]>;

let Immediate = "Signed5" in {
  def CmpEq : Compare<"cmpeq", Int, (eq $a, $b)> { let Generic = Meaning; let Commutes = true; }
  def CmpNe : Compare<"cmpne", Int, (ne $a, $b)> { let Generic = Meaning; let Commutes = true; }
  def CmpGt : Compare<"cmpgt", Int, (sgt $a, $b)> { let Generic = Meaning; }
  def CmpGe : Compare<"cmpge", Int, (sge $a, $b)> { let Generic = Meaning; }
}
let Immediate = "Unsigned7" in {
  def CmpHi : Compare<"cmphi", Int, (ugt $a, $b)> { let Generic = Meaning; }
  def CmpHs : Compare<"cmphs", Int, (uge $a, $b)> { let Generic = Meaning; }
}
def Greater : BySign<(either CmpGt, CmpHi)>;
def AtLeast : BySign<(either CmpGe, CmpHs)>;

let Immediate = "Zero" in {
  def FCmpEq : Compare<"fcmpeq", Float, (oeq $a, $b)> { let Generic = Meaning; let Commutes = true; }
  def FCmpNe : Compare<"fcmpne", Float, (une $a, $b)> { let Generic = Meaning; let Commutes = true; }
  def FCmpGt : Compare<"fcmpgt", Float, (ogt $a, $b)> { let Generic = Meaning; }
  def FCmpGe : Compare<"fcmpge", Float, (oge $a, $b)> { let Generic = Meaning; }
}
def FCmpUo : Compare<"fcmpuo", Float, (uno $a, $b)> { let Generic = Meaning; let Commutes = true; }
def FAcGt : Compare<"facgt", Float, (ogt (fabs $a), (fabs $b))>;
def FAcGe : Compare<"facge", Float, (oge (fabs $a), (fabs $b))>;

// Against the 64-bit lane that each lane lies in.
class CompareWide<string name, Operator op>
    : Row<Int8_32, "PTW", (op (cast $a, i64), (spread $b, $a)), [Zeroing<name # "_wide", "pab">]>;
let Signed = true in {
  def CmpEqWide : CompareWide<"cmpeq", eq>;  def CmpNeWide : CompareWide<"cmpne", ne>;
  def CmpGtWide : CompareWide<"cmpgt", gt>;  def CmpGeWide : CompareWide<"cmpge", ge>;
  def CmpLtWide : CompareWide<"cmplt", lt>;  def CmpLeWide : CompareWide<"cmple", le>;
}
def CmpHiWide : CompareWide<"cmphi", gt>;  def CmpHsWide : CompareWide<"cmphs", ge>;
def CmpLoWide : CompareWide<"cmplo", lt>;  def CmpLsWide : CompareWide<"cmpls", le>;

// Searches of each lane's own 128 bits, and of all active lanes up to it.
def equals_lane : Macro<(of $x, $y, $k), (eq $x, (indexed $y, $k))>;
def counts_lane : Macro<(of $x, $y, $k), (ucast (equals_lane $x, $y, $k), $x)>;
def in_segment : Unrolled<16, or, equals_lane>;
def count_in_segment : Unrolled<16, add, counts_lane>;
def counts_earlier : Macro<(of $p, $x, $y, $k),
    (ucast (select (lane_at $p, $k), (and (eq $x, (lane_at $y, $k)), (uge (lane_number $x), $k)), 0), $x)>;
def count_so_far : Macro<(of $p, $x, $y),
    !foldl((counts_earlier $p, $x, $y, 0), !range(1, 64), sum, k, (add sum, (counts_earlier $p, $x, $y, k)))>;
let Needs = "SVE2", Cost = 2, Streams = false in {
  def Match : Compare<"match", [nxv16i8, nxv8i16], (in_segment $a, $b)>;
  def NMatch : Compare<"nmatch", [nxv16i8, nxv8i16], (not (in_segment $a, $b))>;
  def HistSeg : Plain<"histseg", [nxv16i8], "TTT", (count_in_segment $a, $b)>;
  def HistCnt : Plain<"histcnt", Int32_64, "TPTT",
      (select $a, (count_so_far $a, $b, $c), 0)> { let Masked = true; }
}
