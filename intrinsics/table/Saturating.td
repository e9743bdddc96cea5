// SVE2's saturating and fixed-point arithmetic.

// The high half of twice the product, wrapping, plus a carry from the low half.
def doubled_high : Macro<(of $x, $y, $carry), (add (shl (smulh $x, $y), 1), $carry)>;
def round_half_up : Macro<(of $low), (lshr (add (lshr $low, (sub width, 2)), 1), 1)>;
def round_half_down : Macro<(of $low), (round_half_up (usubsat $low, 1))>;

let Needs = "SVE2" in {
  def QAbs : Unary<"sqabs", Int, (smax $a, (ssubsat 0, $a))>;
  def QNeg : Unary<"sqneg", Int, (ssubsat 0, $a)>;
  // Flipping the sign bit maps one range onto the other.
  def SUQAdd : Binary<"suqadd", Int, (xor (uaddsat (xor $a, intmin), $b), intmin)>;
  def USQAdd : Binary<"usqadd", Int, (xor (saddsat (xor $a, intmin), $b), intmin)>;

  let Commutes = true, Cost = 2, Signed = true in {
    def QDMulH : Plain<"sqdmulh", Int, "TTT",
        (saddsat (smulh $a, $b), (add (smulh $a, $b), (lshr (mul $a, $b), (sub width, 1))))>;
    def QRDMulH : Plain<"sqrdmulh", Int, "TTT",
        (saddsat (smulh $a, $b), (add (smulh $a, $b), (round_half_up (mul $a, $b))))>;
    // The doubled product may be one past the maximum, but its negation fits.
    let Latency = "MultiplyAdd" in def QRDMlaH : Plain<"sqrdmlah", Int, "TTTT",
        (ssubsat $a, (neg (doubled_high $b, $c, (round_half_up (mul $b, $c)))))>;
    let Latency = "MultiplyAdd" in def QRDMlsH : Plain<"sqrdmlsh", Int, "TTTT",
        (saddsat $a, (neg (doubled_high $b, $c, (round_half_down (mul $b, $c)))))>;
  }
}
