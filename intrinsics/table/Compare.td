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
