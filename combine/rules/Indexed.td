// Indexed-lane operations. Every lane of a splat is the splat.

foreach op = [Mul, FMul, QDMulH, QRDMulH, SMullB, SMullT, UMullB, UMullT, QDMullB, QDMullT] in
  def NameOf<op>.Text # "_lane_of_splat"
      : Rule<(!cast<Row>(op # "Lane") $x, (Dup $s), imm:$i), (op $x, (Dup $s))>;
foreach op = [QRDMlaH, QRDMlsH, SDot, UDot, SMlalB, SMlalT, UMlalB,
              UMlalT, SMlslB, SMlslT, UMlslB, UMlslT] in
  def NameOf<op>.Text # "_lane_of_splat"
      : Rule<(!cast<Row>(op # "Lane") $a, $x, (Dup $s), imm:$i), (op $a, $x, (Dup $s))>;

// The plain multiply-adds take a predicate, so they alone would not pay.
foreach ops = [[MlaLane, Add, Sub], [MlsLane, Sub, Add],
               [FMlaLane, FAdd, FSub], [FMlsLane, FSub, FAdd]] in {
  defvar op = ops[0];
  defvar same = ops[1];
  defvar opposite = ops[2];
  def NameOf<op>.Text # "_one" : Rule<(op $a, $x, 1, imm:$i), (same $a, $x)>;
  def NameOf<op>.Text # "_minus_one" : Rule<(op $a, $x, -1, imm:$i), (opposite $a, $x)>;
}
def mlalane_pow2 : Rule<(MlaLane $a, $x, imm:$c, imm:$i), (Add $a, (Lsl $x, (log2 $c))), (pow2 $c)>;
def mlslane_pow2 : Rule<(MlsLane $a, $x, imm:$c, imm:$i), (Sub $a, (Lsl $x, (log2 $c))), (pow2 $c)>;
def mlalane_onto_zero : Rule<(MlaLane 0, $x, $y, imm:$i), (MulLane $x, $y, $i)>;
def fmlalane_onto_minus_zero : Rule<(FMlaLane (fp "-0.0"), $x, $y, imm:$i), (FMulLane $x, $y, $i)>;
def fmlalane_fneg : Rule<(FMlaLane $a, (FNeg $x), $y, imm:$i), (FMlsLane $a, $x, $y, $i)>;
def fmlslane_fneg : Rule<(FMlsLane $a, (FNeg $x), $y, imm:$i), (FMlaLane $a, $x, $y, $i)>;

def fuse_mlalane : Rule<(Add $a, (MulLane $x, $y, imm:$i)), (MlaLane $a, $x, $y, $i)>;
def fuse_mlslane : Rule<(Sub $a, (MulLane $x, $y, imm:$i)), (MlsLane $a, $x, $y, $i)>;
let FastMath = ["AllowContract"] in {
  def fuse_fmlalane : Rule<(FAdd $a, (FMulLane $x, $y, imm:$i)), (FMlaLane $a, $x, $y, $i)>;
  def fuse_fmlslane : Rule<(FSub $a, (FMulLane $x, $y, imm:$i)), (FMlsLane $a, $x, $y, $i)>;
}
