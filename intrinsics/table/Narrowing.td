// SVE2's narrowing. A bottom form zeroes the odd lanes; a top form keeps the
// even lanes of its first operand.

def narrowed : Macro<(of $x), (ucast $x, (narrow $x))>;
def narrow_constant : Macro<(of $value, $x), (cast (ucast $value, (narrow $x)), $x)>;
def narrow_ones : Macro<(of $x), (ucast (ucast -1, (narrow $x)), $x)>;
def fit_signed : Macro<(of $x), (clamp $x, (narrow_constant intmin, $x), (narrow_constant intmax, $x))>;
def fit_unsigned : Macro<(of $x), (umin $x, (narrow_ones $x))>;
def fit_positive : Macro<(of $x), (fit_unsigned (smax $x, 0))>;
def fit : BySign<(either fit_signed, fit_unsigned)>;
def wrap : Macro<(of $x), (just $x)>;

multiclass Narrow<string name, Operator fitted> {
  def NAME#B : Plain<name # "b", Int16_64, "HT", (interleave (narrowed (fitted $a)), 0)>;
  def NAME#T : Plain<name # "t", Int16_64, "HHT", (interleave (even $a), (narrowed (fitted $b)))>;
}
multiclass NarrowShift<string name, Operator fitted, Operator shift> {
  let Requires = (between $b, 1, (bitsof (narrow $a))) in
    def NAME#B : Plain<name # "b", Int16_64, "HTi",
        (interleave (narrowed (fitted (shift $a, (ucast $b, $a)))), 0)>;
  let Requires = (between $c, 1, (bitsof $a)) in
    def NAME#T : Plain<name # "t", Int16_64, "HHTi",
        (interleave (even $a), (narrowed (fitted (shift $b, (ucast $c, $b)))))>;
}
multiclass NarrowHigh<string name, Operator op, Operator shift> {
  def NAME#B : Plain<name # "b", Int16_64, "HTT",
      (interleave (narrowed (shift (op $a, $b), (bitsof result))), 0)>;
  def NAME#T : Plain<name # "t", Int16_64, "HHTT",
      (interleave (even $a), (narrowed (shift (op $b, $c), (bitsof result))))>;
}

let Needs = "SVE2" in {
  let Signed = true in {
    defm SQXtn : Narrow<"sqxtn", fit>;
    defm QXtUn : Narrow<"sqxtun", fit_positive>;
    defm SQShrN : NarrowShift<"sqshrn", fit, Shr>;
    defm SQRShrN : NarrowShift<"sqrshrn", fit, round_right>;
    defm QShrUN : NarrowShift<"sqshrun", fit_positive, Shr>;
    defm QRShrUN : NarrowShift<"sqrshrun", fit_positive, round_right>;
  }
  defm UQXtn : Narrow<"uqxtn", fit>;
  defm UQShrN : NarrowShift<"uqshrn", fit, Shr>;
  defm UQRShrN : NarrowShift<"uqrshrn", fit, round_right>;
  foreach name = ["QXtn", "QShrN", "QRShrN"] in foreach half = ["B", "T"] in
    def name # half : Pair<name # half>;

  defm ShrN : NarrowShift<"shrn", wrap, Shr>;
  defm RShrN : NarrowShift<"rshrn", wrap, round_right>;
  let Commutes = true in {
    defm AddHN : NarrowHigh<"addhn", add, Shr>;
    defm RAddHN : NarrowHigh<"raddhn", add, round_right>;
  }
  defm SubHN : NarrowHigh<"subhn", sub, Shr>;
  defm RSubHN : NarrowHigh<"rsubhn", sub, round_right>;
}
