// Shifts that round, saturate or take 64-bit amounts.

class ShiftWide<string name, Operator op> : Row<Int8_32, "TTW",
    (op $a, (spread (ucast (umin $b, 64), $a), $a)), [Merging<name # "_wide", "pab">]>;
def LslWide : ShiftWide<"lsl", Lsl>;
def LsrWide : ShiftWide<"lsr", Lsr>;
def AsrWide : ShiftWide<"asr", Asr>;

// $n is at least 1.
def round_right : Macro<(of $x, $n), (add (Shr $x, $n), (and (Shr $x, (sub $n, 1)), 1))>;
def signed_limit : Macro<(of $x), (xor (ashr $x, (sub width, 1)), intmax)>;
def unsigned_limit : Macro<(of $x), (or $x, -1)>;
def limit : BySign<(either signed_limit, unsigned_limit)>;
def saturate_left : Macro<(of $x, $n), (select (eq (Shr (Lsl $x, $n), $n), $x), (Lsl $x, $n), (limit $x))>;

// A negative amount shifts right.
class EitherWay<Operator left, Operator right> {
  dag Meaning = (select (slt $b, 0), (right $a, (neg $b)), (left $a, $b));
}
let Needs = "SVE2" in {
  defm RShl : Signs<"rshl", Int, EitherWay<Lsl, round_right>.Meaning>;
  defm QShl : Signs<"qshl", Int, EitherWay<saturate_left, Shr>.Meaning>;
  defm QRShl : Signs<"qrshl", Int, EitherWay<saturate_left, round_right>.Meaning>;

  let Requires = (ult $b, (bitsof $a)) in
    def QShlU : Row<Int, "TTi", (saturate_left (smax $a, 0), (ucast $b, $a)), [Merging<"sqshlu", "pab">]>;
  let Requires = (between $b, 1, (bitsof $a)) in foreach s = ["S", "U"] in
    def s#RShr : Row<Int, "TTi", (round_right $a, (ucast $b, $a)), [Merging<!tolower(s) # "rshr", "pab">]> {
      let Signed = !eq(s, "S");
    }
  def RShr : Pair<"RShr">;
  let Requires = (between $c, 1, (bitsof $a)), Accumulates = IntoSum in
    defm RSra : Twins<"rsra", Int, "TTTi", (add $a, (RShr $b, $c))>;
}
