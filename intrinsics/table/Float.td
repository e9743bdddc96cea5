// Floating-point arithmetic, in LLVM's default environment.

class FloatBinary<string name, dag meaning> : Binary<name, Float, meaning> { let Generic = meaning; }
class FloatUnary<string name, dag meaning> : Unary<name, Float, meaning> { let Generic = meaning; }

let Unpredicated = "SVE" in {
  let Accumulates = Into<"FAdd", "ab"> in
    def FAdd : FloatBinary<"fadd", (fadd $a, $b)> { let Commutes = true; let Immediate = "HalfOrOne"; }
  let Accumulates = IntoFloatSum in
    def FSub : FloatBinary<"fsub", (fsub $a, $b)> { let Immediate = "HalfOrOne"; }
  let Accumulates = Into<"FMul", "ab"> in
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
    let Accumulates = Into<"FMaximum", "ab"> in def FMax : FloatBinary<"fmax", (fmaximum $a, $b)>;
    let Accumulates = Into<"FMinimum", "ab"> in def FMin : FloatBinary<"fmin", (fminimum $a, $b)>;
    let Accumulates = Into<"FMax", "ab"> in
      def FMaxNm : Binary<"fmaxnm", Float, (fmaximum (number_or $a, $b), (number_or $b, $a))>;
    let Accumulates = Into<"FMin", "ab"> in
      def FMinNm : Binary<"fminnm", Float, (fminimum (number_or $a, $b), (number_or $b, $a))>;
  }
}

let Accumulates = IntoFloatSum in {
  def FMla : MultiplyAdd<"fmla", "fmad", Float, (fma $b, $c, $a)>;
  def FMls : MultiplyAdd<"fmls", "fmsb", Float, (fma (fneg $b), $c, $a)>;
}
def FNMla : MultiplyAdd<"fnmla", "fnmad", Float, (fma (fneg $b), $c, (fneg $a))>;
def FNMls : MultiplyAdd<"fnmls", "fnmsb", Float, (fma $b, $c, (fneg $a))>;

def FRintN : FloatUnary<"frintn", (froundeven $a)>;
def FRintA : FloatUnary<"frinta", (fround $a)>;
def FRintM : FloatUnary<"frintm", (ffloor $a)>;
def FRintP : FloatUnary<"frintp", (fceil $a)>;
def FRintZ : FloatUnary<"frintz", (ftrunc $a)>;
def FRintI : Unary<"frinti", Float, (froundeven $a)>;
def FRintX : Unary<"frintx", Float, (froundeven $a)>;

// The fields of the format of $x, as integers.
def bits_like : Macro<(of $value, $x), (bitsin (fcast $value, $x))>;
def fraction_width : Macro<(of $x), (cttz (bits_like 1, $x))>;
def bias : Macro<(of $x), (lshr (bits_like 1, $x), (fraction_width $x))>;
def exponent_mask : Macro<(of $x), (bits_like (fp "inf"), $x)>;
def sign_bit : Macro<(of $x), (and (bitsin $x), intmin)>;

def zero_times_infinity : Macro<(of $x, $y),
    (and (uno (fmul $x, $y), (fmul $x, $y)), (not (uno $x, $y)))>;
// Halving the larger factor is exact wherever the product matters.
def root_step : Macro<(of $large, $small), (fma (fmul $large, (fp "-0.5")), $small, (fp "1.5"))>;
let Commutes = true in {
  def FMulX : Binary<"fmulx", Float,
      (select (zero_times_infinity $a, $b),
              (bitcast (or (xor (sign_bit $a), (sign_bit $b)), (bits_like 2, $a)), $a),
              (fmul $a, $b))>;
  def FRecpS : Plain<"frecps_x", Float, "TTT",
      (select (zero_times_infinity $a, $b), 2, (fma (fneg $a), $b, 2))>;
  def FRSqrtS : Plain<"frsqrts_x", Float, "TTT",
      (select (zero_times_infinity $a, $b), (fp "1.5"),
              (select (ogt (fabs $a), (fabs $b)), (root_step $a, $b), (root_step $b, $a)))>;
}

// Three normal powers of two span any format. The largest step comes last, so
// an earlier product is rounded only if the result is zero.
def scale_step : Macro<(of $n, $x), (smin (smax $n, (sub 1, (bias $x))), (bias $x))>;
def scale_rest : Macro<(of $n, $x), (sub $n, (scale_step $n, $x))>;
def scaled : Macro<(of $x, $n),
    (fmul $x, (bitcast (shl (add (scale_step $n, $x), (bias $x)), (fraction_width $x)), $x))>;
def FScale : Row<Float, "TTU",
    (scaled (scaled (scaled $a, (scale_rest (scale_rest $b, $a), $a)), (scale_rest $b, $a)), $b),
    [Merging<"fscale", "pab">]>;

def FRecpX : Unary<"frecpx", Float,
    (select (uno $a, $a), $a, (bitcast (or (sign_bit $a),
        (umin (and (not (bitsin $a)), (exponent_mask $a)),
              (and (shl (exponent_mask $a), 1), (exponent_mask $a)))), $a))>;

def biased_exponent : Macro<(of $magnitude, $x),
    (select (nonzero (lshr $magnitude, (fraction_width $x))), (lshr $magnitude, (fraction_width $x)),
            (sub (sub width, (fraction_width $x)), (ctlz $magnitude)))>;
let Needs = "SVE2" in
  def FLogB : Row<Float, "UT",
      (select (oeq (fabs $a), (fp "inf")), intmax,
          (select (ogt (fabs $a), 0), (sub (biased_exponent (bitsin (fabs $a)), $a), (bias $a)), intmin)),
      [Merging<"flogb", "ipa">]>;

// The first and last steps of a sine series.
def with_sign_flipped : Macro<(of $x, $bit), (bitcast (xor (bitsin $x), (shl $bit, (sub width, 1))), $x)>;
let Streams = false in {
  def FTSMul : Plain<"ftsmul_x", Float, "TTU", (with_sign_flipped (fmul $a, $a), $b)>;
  def FTSSel : Plain<"ftssel_x", Float, "TTU",
      (with_sign_flipped (select (nonzero (and $b, 1)), 1, $a), (lshr $b, 1))>;
}
