// Reductions of the active lanes.

class Reduce<string name, Operator op, dag identity, list<ValueType> types = Int>
    : Plain<name, types, "sPT", (op (select $a, $b, identity))>;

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

  def FAddV : Reduce<"faddv", tree_sum, (just 0), Float>;
  def FMaxV : Reduce<"fmaxv", tree_max, (fp "-inf"), Float>;
  def FMinV : Reduce<"fminv", tree_min, (fp "inf"), Float>;
  def FMaxNmV : Reduce<"fmaxnmv", tree_maxnm, (fp "nan"), Float>;
  def FMinNmV : Reduce<"fminnmv", tree_minnm, (fp "nan"), Float>;
  let Streams = false in
    def FAddA : Plain<"fadda", Float, "sPsT", (reduce_fadd $b, (select $a, $c, (fp "-0.0")))>;
}
