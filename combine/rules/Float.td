// Floating-point algebra.

def fmul_one : Rule<(FMul $x, 1), (just $x)>;
def fmla_one : Rule<(FMla $a, $x, 1), (FAdd $a, $x)>;
def fneg_fneg : Rule<(FNeg (FNeg $x)), (just $x)>;
let FastMath = ["NoSignedZeros"] in def fadd_zero : Rule<(FAdd $x, 0), (just $x)>;
