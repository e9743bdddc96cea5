// Floating-point arithmetic, in LLVM's default environment.

class FloatBinary<string name, dag meaning> : Binary<name, Float, meaning> { let Generic = meaning; }
class FloatUnary<string name, dag meaning> : Unary<name, Float, meaning> { let Generic = meaning; }

let Unpredicated = "SVE" in {
  def FAdd : FloatBinary<"fadd", (fadd $a, $b)> { let Commutes = true; let Immediate = "HalfOrOne"; }
  def FSub : FloatBinary<"fsub", (fsub $a, $b)> { let Immediate = "HalfOrOne"; }
  def FMul : FloatBinary<"fmul", (fmul $a, $b)> { let Commutes = true; let Immediate = "HalfOrTwo"; }
}
let Cost = 10 in {
  def FDiv : FloatBinary<"fdiv", (fdiv $a, $b)>;
  def FSqrt : FloatUnary<"fsqrt", (fsqrt $a)>;
}
def FNeg : FloatUnary<"fneg", (fneg $a)>;
def FAbs : FloatUnary<"fabs", (fabs $a)>;

// LLVM may give either zero for minnum of +0 and -0; the hardware orders them.
def number_or : Macro<(of $x, $y), (select (uno $x, $x), $y, $x)>;
let Commutes = true in {
  def FAbd : Binary<"fabd", Float, (fabs (fsub $a, $b))>;
  let Immediate = "ZeroOrOne" in {
    def FMax : FloatBinary<"fmax", (fmaximum $a, $b)>;
    def FMin : FloatBinary<"fmin", (fminimum $a, $b)>;
    def FMaxNm : Binary<"fmaxnm", Float, (fmaximum (number_or $a, $b), (number_or $b, $a))>;
    def FMinNm : Binary<"fminnm", Float, (fminimum (number_or $a, $b), (number_or $b, $a))>;
  }
}

def FMla : MultiplyAdd<"fmla", "fmad", Float, (fma $b, $c, $a)>;
def FMls : MultiplyAdd<"fmls", "fmsb", Float, (fma (fneg $b), $c, $a)>;
def FNMla : MultiplyAdd<"fnmla", "fnmad", Float, (fma (fneg $b), $c, (fneg $a))>;
def FNMls : MultiplyAdd<"fnmls", "fnmsb", Float, (fma $b, $c, (fneg $a))>;

def FRintN : FloatUnary<"frintn", (froundeven $a)>;
def FRintA : FloatUnary<"frinta", (fround $a)>;
def FRintM : FloatUnary<"frintm", (ffloor $a)>;
def FRintP : FloatUnary<"frintp", (fceil $a)>;
def FRintZ : FloatUnary<"frintz", (ftrunc $a)>;
def FRintI : Unary<"frinti", Float, (froundeven $a)>;
def FRintX : Unary<"frintx", Float, (froundeven $a)>;
