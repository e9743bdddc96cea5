// Reductions of the active lanes.

class Reduce<string name, Operator op, dag identity>
    : Plain<name, Int, "sPT", (op (select $a, $b, identity))>;

// The hardware combines neighbours, then neighbouring pairs, and so on. Seven
// levels reach 128 lanes; `padding` makes the levels past the length harmless.
class Level<Operator op, dag padding>
    : Macro<(of $v), (op (Uzp1 $v, (splat padding, $v)), (Uzp2 $v, (splat padding, $v)))>;
class Tree<string name, Operator level, dag identity> : Plain<name, Float, "sPT",
    (extract !foldl((select $a, $b, identity), !range(7), v, _, (level v)), 0)>;

let Masked = true, Cost = 4 in {
  defm AddV : Twins<"addv", Int, "lPT", (reduce_add (cast (select $a, $b, 0), i64))>;
  def AndV : Reduce<"andv", reduce_and, (just -1)>;
  def OrV : Reduce<"orv", reduce_or, (just 0)>;
  def EorV : Reduce<"eorv", reduce_xor, (just 0)>;
  def SMaxV : Reduce<"smaxv", reduce_smax, (intmin)>;
  def SMinV : Reduce<"sminv", reduce_smin, (intmax)>;
  def UMaxV : Reduce<"umaxv", reduce_umax, (just 0)>;
  def UMinV : Reduce<"uminv", reduce_umin, (just -1)>;
  def MaxV : Pair<"MaxV">;
  def MinV : Pair<"MinV">;

  def FAddV : Tree<"faddv", Level<fadd, (fp "-0.0")>, (just 0)>;
  def FMaxV : Tree<"fmaxv", Level<FMax, (fp "-inf")>, (fp "-inf")>;
  def FMinV : Tree<"fminv", Level<FMin, (fp "inf")>, (fp "inf")>;
  def FMaxNmV : Tree<"fmaxnmv", Level<FMaxNm, (fp "nan")>, (fp "nan")>;
  def FMinNmV : Tree<"fminnmv", Level<FMinNm, (fp "nan")>, (fp "nan")>;
  def FAddA : Plain<"fadda", Float, "sPsT", (reduce_fadd $b, (select $a, $c, (fp "-0.0")))>;
}
