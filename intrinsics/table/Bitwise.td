// SVE2's unpredicated three-way logic, and shifts that accumulate or insert.

let Needs = "SVE2" in {
  def Eor3 : Plain<"eor3", Int, "TTTT", (xor (xor $a, $b), $c)> { let Commutes = true; }
  def Bcax : Plain<"bcax", Int, "TTTT", (xor $a, (and $b, (not $c)))>;
  def Bsl : Plain<"bsl", Int, "TTTT", (or (and $a, $c), (and $b, (not $c)))>;
  def Bsl1N : Plain<"bsl1n", Int, "TTTT", (Bsl (not $a), $b, $c)>;
  def Bsl2N : Plain<"bsl2n", Int, "TTTT", (Bsl $a, (not $b), $c)>;
  def NBsl : Plain<"nbsl", Int, "TTTT", (not (Bsl $a, $b, $c))>;

  // $c is from 1 to the width, but for Sli, where it is below the width.
  def Xar : Plain<"xar", Int, "TTTi",
      (or (Lsr (xor $a, $b), (ucast $c, $a)), (Lsl (xor $a, $b), (sub width, (ucast $c, $a))))>;
  def SSra : Plain<"ssra", Int, "TTTi", (add $a, (Asr $b, (ucast $c, $a)))>;
  def USra : Plain<"usra", Int, "TTTi", (add $a, (Lsr $b, (ucast $c, $a)))>;
  def Sli : Plain<"sli", Int, "TTTi",
      (or (and $a, (not (Lsl -1, (ucast $c, $a)))), (Lsl $b, (ucast $c, $a)))>;
  def Sri : Plain<"sri", Int, "TTTi",
      (or (and $a, (not (Lsr -1, (ucast $c, $a)))), (Lsr $b, (ucast $c, $a)))>;

  let Commutes = true in {
    def SAba : Plain<"saba", Int, "TTTT", (add $a, (SAbd $b, $c))>;
    def UAba : Plain<"uaba", Int, "TTTT", (add $a, (UAbd $b, $c))>;
  }
}
def Sra : BySign<(either SSra, USra)>;
def Aba : BySign<(either SAba, UAba)>;
