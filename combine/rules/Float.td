// Floating-point algebra: exact first, then what fast-math flags allow.

def fmul_one : Rule<(FMul $x, 1), (just $x)>;
def fsub_from_minus_zero : Rule<(FSub (fp "-0.0"), $x), (FNeg $x)>;
def fabd_zero : Rule<(FAbd $x, imm:$c), (FAbs $x), (oeq $c, 0)>;

// Signs.
def fneg_fneg : Rule<(FNeg (FNeg $x)), (just $x)>;
def fabs_fneg : Rule<(FAbs (FNeg $x)), (FAbs $x)>;
def fabs_fabs : Rule<(FAbs (FAbs $x):$a), (just $a)>;
def fabs_fabd : Rule<(FAbs (FAbd $x, $y):$a), (just $a)>;
// The sign of a product's NaN is not known.
let FastMath = ["NoNaNs"] in def fabs_square : Rule<(FAbs (FMul $x, $x):$a), (just $a)>;
def fabs_fsub : Rule<(FAbs (FSub $x, $y)), (FAbd $x, $y)>;
def fadd_fneg : Rule<(FAdd $x, (FNeg $y)), (FSub $x, $y)>;
def fsub_fneg : Rule<(FSub $x, (FNeg $y)), (FAdd $x, $y)>;
def fabd_fnegs : Rule<(FAbd (FNeg $x), (FNeg $y)), (FAbd $x, $y)>;
def fmul_fabs_squared : Rule<(FMul (FAbs $x), (FAbs $x)), (FMul $x, $x)>;
foreach op = [FMul, FDiv] in {
  defvar name = NameOf<op>.Text;
  def name # "_fnegs" : Rule<(op (FNeg $x), (FNeg $y)), (op $x, $y)>;
  def name # "_fabses" : Rule<(op (FAbs $x), (FAbs $y)), (FAbs (op $x, $y))>;
  def name # "_fneg_const" : Rule<(op (FNeg $x), imm:$c), (op $x, (fneg $c))>;
  def "fneg_" # name # "_const" : Rule<(FNeg (op $x, imm:$c)), (op $x, (fneg $c))>;
  def "fneg_" # name # "_fneg" : Rule<(FNeg (op (FNeg $x), $y)), (op $x, $y)>;
}
// Scaling up by powers of two rounds nothing.
def doubles : Macro<(of $c), (and (oge (fabs $c), 1), (oeq (fma $c, (fdiv 1, $c), -1), 0))>;
def fmul_scale_twice : Rule<(FMul (FMul $x, imm:$c), imm:$d), (FMul $x, (fmul $c, $d)),
                            (and (and (doubles $c), (doubles $d)), (doubles (fmul $c, $d)))>;

// Each fused form, then the ones with its product, its addend and both negated.
foreach forms = [[FMla, FMls, FNMls, FNMla], [FMls, FMla, FNMla, FNMls],
                 [FNMla, FNMls, FMls, FMla], [FNMls, FNMla, FMla, FMls]] in {
  defvar other_product = forms[1];
  defvar other_addend = forms[2];
  defvar negated = forms[3];
  defvar op = forms[0];
  defvar name = NameOf<op>.Text;
  def name # "_fneg_factor" : Rule<(op $a, (FNeg $x), $y), (other_product $a, $x, $y)>;
  def name # "_fneg_addend" : Rule<(op (FNeg $a), $x, $y), (other_addend $a, $x, $y)>;
  def name # "_fabs_squared" : Rule<(op $a, (FAbs $x), (FAbs $x)), (op $a, $x, $x)>;
  // A product's zero changes sign if it cancels the addend.
  let FastMath = ["NoSignedZeros"] in
    def "fneg_" # name : Rule<(FNeg (op $a, $x, $y)), (negated $a, $x, $y)>;
}
def fmla_one : Rule<(FMla $a, $x, 1), (FAdd $a, $x)>;
def fmls_one : Rule<(FMls $a, $x, 1), (FSub $a, $x)>;
def fnmls_one : Rule<(FNMls $a, $x, 1), (FSub $x, $a)>;
def fmla_minus_one : Rule<(FMla $a, $x, -1), (FSub $a, $x)>;
def fmls_minus_one : Rule<(FMls $a, $x, -1), (FAdd $a, $x)>;
def fnmla_minus_one : Rule<(FNMla $a, $x, -1), (FSub $x, $a)>;
def fmla_onto_minus_zero : Rule<(FMla (fp "-0.0"), $x, $y), (FMul $x, $y)>;
def fnmls_from_zero : Rule<(FNMls 0, $x, $y), (FMul $x, $y)>;
def exact_product : Macro<(of $c, $d), (and (oeq (fma $c, $d, (fneg (fmul $c, $d))), 0),
    (or (or (oeq $c, 0), (oeq $d, 0)), (oge (fabs (fmul $c, $d)), (fp "0.25"))))>;
def fmla_const_product
    : Rule<(FMla $a, imm:$c, imm:$d), (FAdd $a, (fmul $c, $d)), (exact_product $c, $d)>;
def fmls_const_product
    : Rule<(FMls $a, imm:$c, imm:$d), (FSub $a, (fmul $c, $d)), (exact_product $c, $d)>;

// Rounding a whole number changes nothing.
defvar Roundings = [FRintN, FRintA, FRintM, FRintP, FRintZ, FRintI, FRintX];
foreach outer = Roundings in
  foreach inner = Roundings in
    def NameOf<outer>.Text # "_" # NameOf<inner>.Text : Rule<(outer (inner $x):$r), (just $r)>;

foreach op = [FMax, FMin, FMaxNm, FMinNm] in {
  defvar name = NameOf<op>.Text;
  defvar pick = !if(!or(!eq(op, FMax), !eq(op, FMaxNm)), fmaximum, fminimum);
  def name # "_repeats" : Rule<(op $x, (op $x, $y):$inner), (just $inner)>;
  def name # "_twice_const" : Rule<(op (op $x, imm:$c), imm:$d),
      (op $x, (pick $c, $d)), (not (uno $c, $d))>;
}
foreach ops = [[FMax, FMin], [FMin, FMax], [FMaxNm, FMinNm], [FMinNm, FMaxNm]] in {
  defvar op = ops[0];
  defvar dual = ops[1];
  def NameOf<op>.Text # "_of_fnegs" : Rule<(op (FNeg $x), (FNeg $y)), (FNeg (dual $x, $y))>;
}
def fmax_own_fneg : Rule<(FMax $x, (FNeg $x)), (FAbs $x)>;
def fmaxnm_own_fneg : Rule<(FMaxNm $x, (FNeg $x)), (FAbs $x)>;
def fmax_fabs_zero : Rule<(FMax (FAbs $x):$a, imm:$c), (just $a), (oge 0, $c)>;
def fmaxnm_nan : Rule<(FMaxNm $x, imm:$c), (just $x), (uno $c, $c)>;
def fminnm_nan : Rule<(FMinNm $x, imm:$c), (just $x), (uno $c, $c)>;

let FastMath = ["NoSignedZeros"] in {
  def fsub_from_zero : Rule<(FSub 0, $x), (FNeg $x)>;
  def fneg_fsub : Rule<(FNeg (FSub $x, $y)), (FSub $y, $x)>;
  def fmla_onto_zero : Rule<(FMla 0, $x, $y), (FMul $x, $y)>;
}
let FastMath = ["NoSignedZeros", "NoNaNs"] in {
  def fmla_zero : Rule<(FMla $a, $x, 0), (just $a)>;
  def fmls_zero : Rule<(FMls $a, $x, 0), (just $a)>;
}
def finite_nonzero : Macro<(of $c), (oeq (fdiv $c, $c), 1)>;
let FastMath = ["AllowReciprocal"] in
  def fdiv_reciprocal
      : Rule<(FDiv $x, imm:$c), (FMul $x, (fdiv 1, $c)), (finite_nonzero (fdiv 1, $c))>;
let FastMath = ["AllowReassoc", "NoSignedZeros"] in {
  def fadd_fadd_const : Rule<(FAdd (FAdd $x, imm:$c), imm:$d), (FAdd $x, (fadd $c, $d))>;
  def fadd_fsub_const : Rule<(FAdd (FSub $x, imm:$c), imm:$d), (FAdd $x, (fsub $d, $c))>;
  def fsub_fadd_const : Rule<(FSub (FAdd $x, imm:$c), imm:$d), (FAdd $x, (fsub $c, $d))>;
  def fmul_fmul_const : Rule<(FMul (FMul $x, imm:$c), imm:$d), (FMul $x, (fmul $c, $d)),
                             (finite_nonzero (fmul $c, $d))>;
  def fadd_fsub_cancel : Rule<(FAdd (FSub $x, $y), $y), (just $x)>;
  def fsub_fadd_cancel : Rule<(FSub (FAdd $x, $y), $y), (just $x)>;
  def fsub_fsub_cancel : Rule<(FSub $x, (FSub $x, $y)), (just $y)>;
  def fmla_factor : Rule<(FMla (FMul $x, $y), $x, $z), (FMul $x, (FAdd $y, $z))>;
  def fmls_factor : Rule<(FMls (FMul $x, $y), $x, $z), (FMul $x, (FSub $y, $z))>;
  def fmla_own_const : Rule<(FMla $x, $x, imm:$c), (FMul $x, (fadd $c, 1))>;
}
let FastMath = ["AllowReassoc", "NoSignedZeros", "NoNaNs"] in {
  def fsqrt_squared : Rule<(FMul (FSqrt $x), (FSqrt $x)), (just $x)>;
  def fsqrt_square : Rule<(FSqrt (FMul $x, $x)), (FAbs $x)>;
  def fdiv_fmul_cancel : Rule<(FDiv (FMul $x, $y), $y), (just $x)>;
  def fmul_fdiv_cancel : Rule<(FMul (FDiv $x, $y), $y), (just $x)>;
}
let FastMath = ["AllowReassoc", "AllowReciprocal"] in {
  def fdiv_fdiv : Rule<(FDiv (FDiv $x, $y), $z), (FDiv $x, (FMul $y, $z))>;
  def fmul_reciprocal : Rule<(FMul $x, (FDiv 1, $y)), (FDiv $x, $y)>;
}
let FastMath = ["AllowContract"] in {
  def fadd_fmul : Rule<(FAdd $a, (FMul $x, $y)), (FMla $a, $x, $y)>;
  def fsub_fmul : Rule<(FSub $a, (FMul $x, $y)), (FMls $a, $x, $y)>;
  def fmul_fsub : Rule<(FSub (FMul $x, $y), $a), (FNMls $a, $x, $y)>;
}

// Converts.
foreach round = Roundings in
  foreach from = [SCvtF, UCvtF] in
    def NameOf<round>.Text # "_" # NameOf<from>.Text : Rule<(round (from $x):$whole), (just $whole)>;
def fcvtzs_frintz : Rule<(FCvtZS (FRintZ $x)), (FCvtZS $x)>;
def fcvtzu_frintz : Rule<(FCvtZU (FRintZ $x)), (FCvtZU $x)>;
