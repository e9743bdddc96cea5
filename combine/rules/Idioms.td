// Idioms that rest on more than combine/idioms/ knows: on a product's range or
// on exact rounding, or whose result is several instructions.

// Division by a constant averages a number and its high product without a carry.
def halved_difference_is_hadd : Rule<
    (Add (Lsr (Sub $x, (UMulH $x, $y)), 1), (UMulH $x, $y):$high), (UHAdd $x, $high)>;

// A smeared sign is a mask, so what it selects is a merge.
foreach op = [Add, Sub, Orr, Eor] in
  def NameOf<op>.Text # "_if_negative" : Rule<
      (op $x, (And (Asr $s, (sub width, 1)), $y)), (Sel (CmpGt 0, $s), (op $x, $y), $x)>;

// Each half of an integer converts exactly, so only their sum is rounded.
def splits_in_halves : Macro<(of $mask, $n, $scale),
    (and (and (eq $n, (lshr width, 1)), (eq $mask, (lshr -1, $n))),
         (oeq $scale, (uitofp (add $mask, 1), $scale)))>;
foreach convert = [SCvtF, UCvtF] in {
  defvar low_half = (convert (And $x, imm:$mask));
  defvar high_half = (convert (Lsr $x, imm:$n));
  defvar exact = (splits_in_halves $mask, $n, $scale);
  def NameOf<convert>.Text # "_of_halves_fused" : Rule<(FMla low_half, high_half, imm:$scale), (UCvtF $x), exact>;
  def NameOf<convert>.Text # "_of_halves" : Rule<(FAdd low_half, (FMul high_half, imm:$scale)), (UCvtF $x), exact>;
}
