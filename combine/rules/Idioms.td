// Idioms that rest on more than combine/idioms/ knows: on a product's range or
// on exact rounding, or whose result is several instructions.

// Division by a constant averages a number and its high product without a carry.
def halved_difference_is_hadd : Rule<
    (Add (Lsr (Sub $x, (UMulH $x, $y)), 1), (UMulH $x, $y):$high), (UHAdd $x, $high)>;

def sign_bit_of_mask : Rule<(And (Asr $x, (sub width, 1)), 1), (Lsr $x, (sub width, 1))>;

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

// A whole number that was rounded the wrong way is one off. Rounding up from
// anything but a truncation would lose the sign of a zero.
multiclass StepsTo<Row goal, dag wrong_way, dag whole, int step> {
  def _add : Rule<(Sel wrong_way, (FAdd whole, step), whole), (goal $x)>;
  def _sub : Rule<(Sel wrong_way, (FSub whole, !sub(0, step)), whole), (goal $x)>;
}
foreach round = [FRintZ, FRintN, FRintA, FRintI, FRintX] in
  defm "floor_from_" # NameOf<round>.Text : StepsTo<FRintM, (FCmpGt (round $x), $x), (round $x), -1>;
defm ceiling_from_frintz : StepsTo<FRintP, (FCmpGt $x, (FRintZ $x)), (FRintZ $x), 1>;

def widen_half_twice : Rule<(FCvtF64F32 (FCvtF32F16 $x)), (FCvtF64F16 $x)>;

// Found by svefold find, in compositions of instructions and in the corpus.
let Stage = "Select" in {
  defm max_of_shifts : Rules<(Max (Shr $x, imm:$n), (Shr $y, $n)), (Shr (Max $x, $y), $n)>;
  defm min_of_shifts : Rules<(Min (Shr $x, imm:$n), (Shr $y, $n)), (Shr (Min $x, $y), $n)>;
  def either_is_zero : Rule<(POrr (CmpEq $x, 0), (CmpEq $y, 0)), (CmpEq (UMin $x, $y), 0)>;
}
