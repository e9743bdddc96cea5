// Reductions of the active lanes.

class Reduce<string name, Row step, Operator op, dag identity>
    : Plain<name, step.Types, "sPT", (op (select $a, $b, identity))> {
  let Reduces = step;
  let Identity = identity;
}

// The hardware combines neighbours, then neighbouring pairs, and so on. Seven
// levels reach 128 lanes; `padding` makes the levels past the length harmless.
class Level<Operator op, dag padding>
    : Macro<(of $v), (op (Uzp1 $v, (splat padding, $v)), (Uzp2 $v, (splat padding, $v)))>;
class Tree<Operator op, dag padding>
    : Macro<(of $v), (extract !foldl((just $v), !range(7), v, _, (Level<op, padding> v)), 0)>;
def tree_sum : Tree<fadd, (fp "-0.0")>;
def tree_max : Tree<FMax, (fp "-inf")>;     def tree_min : Tree<FMin, (fp "inf")>;
def tree_maxnm : Tree<FMaxNm, (fp "nan")>;  def tree_minnm : Tree<FMinNm, (fp "nan")>;

let Masked = true, Cost = 4 in {
  let Reduces = Add, Identity = (just 0) in
    defm AddV : Twins<"addv", Int, "lPT", (reduce_add (cast (select $a, $b, 0), i64))>;
  def AndV : Reduce<"andv", And, reduce_and, (just -1)>;
  def OrV : Reduce<"orv", Orr, reduce_or, (just 0)>;
  def EorV : Reduce<"eorv", Eor, reduce_xor, (just 0)>;
  def SMaxV : Reduce<"smaxv", SMax, reduce_smax, (intmin)>;
  def SMinV : Reduce<"sminv", SMin, reduce_smin, (intmax)>;
  def UMaxV : Reduce<"umaxv", UMax, reduce_umax, (just 0)>;
  def UMinV : Reduce<"uminv", UMin, reduce_umin, (just -1)>;
  def MaxV : Pair<"MaxV">;
  def MinV : Pair<"MinV">;

  def FAddV : Reduce<"faddv", FAdd, tree_sum, (just 0)>;
  def FMaxV : Reduce<"fmaxv", FMax, tree_max, (fp "-inf")>;
  def FMinV : Reduce<"fminv", FMin, tree_min, (fp "inf")>;
  def FMaxNmV : Reduce<"fmaxnmv", FMaxNm, tree_maxnm, (fp "nan")>;
  def FMinNmV : Reduce<"fminnmv", FMinNm, tree_minnm, (fp "nan")>;
  let Streams = false, Reduces = FAdd, Identity = (fp "-0.0"), Latency = "InOrder" in
    def FAddA : Plain<"fadda", Float, "sPsT", (reduce_fadd $b, (select $a, $c, (fp "-0.0")))>;
}
