// Long floating-point, dot and matrix products, and products by an indexed lane.

multiclass FloatLong<string name, string shape, Operator op> {
  def NAME#B : Plain<name # "b", [nxv4f32], shape, (op $a, (fcast (even $b), f32), (fcast (even $c), f32))>;
  def NAME#T : Plain<name # "t", [nxv4f32], shape, (op $a, (fcast (odd $b), f32), (fcast (odd $c), f32))>;
}
let Commutes = true, Accumulates = IntoFloatSum, Latency = "MultiplyAdd" in {
  let Needs = "SVE2" in {
    defm FMlal : FloatLong<"fmlal", "TTHH", FMla>;
    defm FMlsl : FloatLong<"fmlsl", "TTHH", FMls>;
  }
  let Needs = "BF16" in defm BFMlal : FloatLong<"bfmlal", "TTVV", FMla>;
}

// Each lane of $sum adds the four products that lie in it.
def products : Macro<(of $x, $y), (add (mul (even $x), (even $y)), (mul (odd $x), (odd $y)))>;
def even_products : Macro<(of $x, $y), (products (even $x), (even $y))>;
def odd_products : Macro<(of $x, $y), (products (odd $x), (odd $y))>;
def dot : Macro<(of $sum, $x, $y), (add $sum, (add (even_products $x, $y), (odd_products $x, $y)))>;
def complex_dot : Macro<(of $sum, $x, $y, $turn), (add (add $sum, (even_products $x, $y)),
    (select (between $turn, 90, 180), (odd_products $x, $y), (neg (odd_products $x, $y))))>;
let Cost = 2, Accumulates = IntoSum, Latency = "MultiplyAdd" in {
  let Commutes = true in defm Dot : Twins<"dot", Int32_64, "TTQQ", (dot $a, (cast $b, $a), (cast $c, $a))>;
  let Needs = "I8MM" in def USDot : Plain<"usdot", [nxv4i32], "TTQQ", (dot $a, (ucast $b, $a), (scast $c, $a))>;
  let Needs = "SVE2", Requires = (any_turn $d) in
    def CDot : Plain<"cdot", Int32_64, "TTQQi", (complex_dot $a, (scast $b, $a), (scast (turned $c, $d), $a), $d)>;
}

// BFloat16 products round to odd, flush denormals and overflow to infinity.
// Their steps are exact in doubles, but for a sum, whose error is recovered.
def flushed : Macro<(of $x), (select (ogt (fp "0x1p-126"), (fabs $x)), (fmul $x, 0), $x)>;
def bf_input : Macro<(of $x), (flushed (fcast (fcast $x, f32), f64))>;
def bf_rounded : Macro<(of $x), (select (ogt (fp "0x1p128"), (fabs $x)), (round_to_odd (flushed $x)), (fcast $x, f32))>;
def sum_error : Macro<(of $x, $y, $sum), (select (ogt (fabs $x), (fabs $y)),
    (fsub $y, (fsub $sum, $x)), (fsub $x, (fsub $sum, $y)))>;
def odd_sum : Macro<(of $sum, $error), (select (ogt (fabs $error), 0),
    (bitcast (or (sub (bitsin $sum), (lshr (xor (bitsin $sum), (bitsin $error)), 63)), 1), f64), $sum)>;
def bf_sum_of : Macro<(of $x, $y), (bf_rounded (odd_sum (fadd $x, $y), (sum_error $x, $y, (fadd $x, $y))))>;
def bf_sum : Macro<(of $x, $y), (bf_sum_of (bf_input $x), (bf_input $y))>;
def bf_product : Macro<(of $x, $y), (bf_rounded (fmul (bf_input $x), (bf_input $y)))>;
let Needs = "BF16", Commutes = true, Cost = 2, Accumulates = IntoFloatSum, Latency = "MultiplyAdd" in
  def BFDot : Plain<"bfdot", [nxv4f32], "TTVV",
      (bf_sum $a, (bf_sum (bf_product (even $b), (even $c)), (bf_product (odd $b), (odd $c))))>;

// Four lanes of $sum are a 2 by 2 matrix. These give half $k of the row of the
// left matrix, and of the column of the right one, that each lane needs.
def in_lanes_of : Macro<(of $v, $sum, $indices), (reinterpret (shuffled (reinterpret $v, $sum), $indices), $v)>;
def matrix_row : Macro<(of $v, $sum, $k), (in_lanes_of $v, $sum, (or (and (lane_number $sum), -2), $k))>;
def matrix_column : Macro<(of $v, $sum, $k),
    (in_lanes_of $v, $sum, (or (or (and (lane_number $sum), -4), (shl (and (lane_number $sum), 1), 1)), $k))>;
class MatrixProduct<string name, Row op> : Plain<name, [op.Types[0]], op.Shape,
    (op (op $a, (matrix_row $b, $a, 0), (matrix_column $c, $a, 0)),
        (matrix_row $b, $a, 1), (matrix_column $c, $a, 1))> {
  let Latency = "MultiplyAdd";
}
let Cost = 2, Needs = "I8MM", Streams = false, Accumulates = IntoSum in {
  def SMMla : MatrixProduct<"smmla", SDot>;
  def UMMla : MatrixProduct<"ummla", UDot>;
  def USMMla : MatrixProduct<"usmmla", USDot>;
  def MMla : Pair<"MMla">;
}
let Cost = 2, Needs = "BF16", Streams = false in def BFMMla : MatrixProduct<"bfmmla", BFDot>;
let Cost = 2, Needs = "F32MM", Streams = false, Requires = (uge (lanes $a), 4),
    Latency = "MultiplyAdd" in
  def FMMla : Plain<"fmmla", [nxv4f32, nxv2f64], "TTTT",
      (fadd $a, (fadd (fmul (matrix_row $b, $a, 0), (matrix_column $c, $a, 0)),
                      (fmul (matrix_row $b, $a, 1), (matrix_column $c, $a, 1))))>;

// The row `base`, with its last factor taken from one lane of each 128 bits.
class ProductByLane<string name, list<ValueType> types, Row base>
    : Plain<name, types, base.Shape # "i", (base $a, (indexed $b, $c))> {
  let Requires = (ult $c, (granule $b));
  let Cost = base.Cost;
  let Indexes = base;
  let Accumulates = !if(!empty(base.Accumulates.Operands), NoAccumulation, Into<base.Accumulates.Kind, "a">);
}
class SumByLane<string name, list<ValueType> types, Row base>
    : Plain<name, types, base.Shape # "i", (base $a, $b, (indexed $c, $d))> {
  let Requires = (ult $d, (granule $c));
  let Cost = base.Cost;
  let Indexes = base;
  let Accumulates = base.Accumulates;
  let Latency = base.Latency;
}
def FMulLane : ProductByLane<"fmul_lane", Float, FMul>;
def FMlaLane : SumByLane<"fmla_lane", Float, FMla>;
def FMlsLane : SumByLane<"fmls_lane", Float, FMls>;
let Needs = "SVE2" in {
  def MulLane : ProductByLane<"mul_lane", Int16_64, Mul>;
  def MlaLane : SumByLane<"mla_lane", Int16_64, Mla>;
  def MlsLane : SumByLane<"mls_lane", Int16_64, Mls>;
  foreach base = [QDMulH, QRDMulH] in
    def base # Lane : ProductByLane<"s" # !tolower(!cast<string>(base)) # "_lane", Int16_64, base>;
  foreach base = [QRDMlaH, QRDMlsH] in
    def base # Lane : SumByLane<"s" # !tolower(!cast<string>(base)) # "_lane", Int16_64, base>;
}
foreach half = ["B", "T"] in {
  defvar suffix = !tolower(half) # "_lane";
  let Needs = "SVE2" in {
    foreach name = ["SMull", "UMull", "QDMull"] in
      def name # half # Lane
          : ProductByLane<!subst("qd", "sqd", !tolower(name)) # suffix, Int32_64, !cast<Row>(name # half)>;
    foreach name = ["SMlal", "UMlal", "SMlsl", "UMlsl", "QDMlal", "QDMlsl"] in
      def name # half # Lane
          : SumByLane<!subst("qd", "sqd", !tolower(name)) # suffix, Int32_64, !cast<Row>(name # half)>;
    foreach name = ["FMlal", "FMlsl"] in
      def name # half # Lane : SumByLane<!tolower(name) # suffix, [nxv4f32], !cast<Row>(name # half)>;
  }
  let Needs = "BF16" in
    def BFMlal # half # Lane : SumByLane<"bfmlal" # suffix # "_v2", [nxv4f32], !cast<Row>("BFMlal" # half)>;
  foreach name = ["Mull", "Mlal", "Mlsl"] in def name # half # Lane : Pair<name # half # "Lane">;
}

// Dot and complex products index whole groups of lanes.
class DotByLane<string name, Row base, int group>
    : Plain<name, base.Types, base.Shape # "i", (base $a, $b, (indexed_group $c, $d, $a))> {
  let Requires = (ult $d, (granule $a));
  let Signed = base.Signed;
  let Cost = base.Cost;
  let Needs = base.Needs;
  let Indexes = base;
  let LaneGroup = group;
  let Accumulates = base.Accumulates;
  let Latency = base.Latency;
}
def SDotLane : DotByLane<"sdot_lane", SDot, 4>;
def UDotLane : DotByLane<"udot_lane", UDot, 4>;
def DotLane : Pair<"DotLane">;
def BFDotLane : DotByLane<"bfdot_lane_v2", BFDot, 2>;
def USDotLane : DotByLane<"usdot_lane", USDot, 4>;
let Meaning = (USDot $a, (indexed_group $c, $d, $a), $b), Indexes = ? in
  def SUDotLane : DotByLane<"sudot_lane", USDot, 4>;
class ComplexByLane<string name, list<ValueType> types, Row base, dag group, int size>
    : Plain<name, types, base.Shape # "i", (base $a, $b, (indexed_group $c, $d, group), $e)> {
  let Requires = (and (ult $d, (udiv (granule $c), size)), (any_turn $e));
  let Cost = base.Cost;
  let Needs = base.Needs;
  let Accumulates = base.Accumulates;
  let Latency = base.Latency;
}
def FCMlaLane : ComplexByLane<"fcmla_lane", [nxv8f16, nxv4f32], FCMla, (wide (integer $a)), 2>;
def CMlaLane : ComplexByLane<"cmla_lane_x", Int16_32, CMla, (wide $a), 2>;
def QRDCMlaHLane : ComplexByLane<"sqrdcmlah_lane_x", Int16_32, QRDCMlaH, (wide $a), 2>;
def CDotLane : ComplexByLane<"cdot_lane", Int32_64, CDot, (integer $a), 4>;
