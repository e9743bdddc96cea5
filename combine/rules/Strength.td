// Cheaper operations for multiplies and divides by constants.

def mul_minus_one : Rule<(Mul $x, -1), (Neg $x)>;
def mul_two : Rule<(Mul $x, 2), (Add $x, $x)>;
def mul_pow2 : Rule<(Mul $x, imm:$c), (Lsl $x, (log2 $c)), (pow2 $c)>;
def mul_minus_pow2 : Rule<(Mul $x, imm:$c), (Neg (Lsl $x, (log2 $c))), (pow2 (neg $c))>;
def mul_shifted_one : Rule<(Mul $x, (Lsl 1, $n)), (Lsl $x, $n)>;

def mla_minus_one : Rule<(Mla $a, $x, -1), (Sub $a, $x)>;
def mls_minus_one : Rule<(Mls $a, $x, -1), (Add $a, $x)>;
def mla_pow2 : Rule<(Mla $a, $x, imm:$c), (Add $a, (Lsl $x, (log2 $c))), (pow2 $c)>;
def mls_pow2 : Rule<(Mls $a, $x, imm:$c), (Sub $a, (Lsl $x, (log2 $c))), (pow2 $c)>;
def mla_minus_pow2 : Rule<(Mla $a, $x, imm:$c), (Sub $a, (Lsl $x, (log2 $c))), (pow2 (neg $c))>;
def mls_minus_pow2 : Rule<(Mls $a, $x, imm:$c), (Add $a, (Lsl $x, (log2 $c))), (pow2 (neg $c))>;
def low_bits_remain : Rule<(Sub $x, (And $x, imm:$c)), (And $x, (not $c))>;

def umulh_pow2 : Rule<(UMulH $x, imm:$c), (Lsr $x, (sub width, (log2 $c))), (pow2 $c)>;
def smulh_pow2 : Rule<(SMulH $x, imm:$c), (Asr $x, (sub width, (umax (log2 $c), 1))),
                      (and (pow2 $c), (sgt $c, 0))>;

def udiv_pow2 : Rule<(UDiv $x, imm:$c), (Lsr $x, (log2 $c)), (pow2 $c)>;
def udiv_shifted_one : Rule<(UDiv $x, (Lsl 1, $n)), (Lsr $x, $n)>;
def udiv_self : Rule<(UDiv $x, $x), (UMin $x, 1)>;
def sdiv_self : Rule<(SDiv $x, $x), (UMin $x, 1)>;
def udiv_huge : Rule<(UDiv $x, imm:$c), (Sel (CmpHs $x, $c), 1, 0), (slt $c, 0)>;
def udiv_by_flag : Rule<(UDiv $x, $y), (Mul $x, $y), (ule $y, 1)>;
def sdiv_by_sign : Rule<(SDiv $x, $y), (Mul $x, $y), (ule (add $y, 1), 2)>;
def sdiv_pow2 : Rule<(SDiv $x, imm:$c), (Asrd $x, (ucast (log2 $c), i32)),
                     (and (pow2 $c), (sgt $c, 1))>;
def sdiv_minus_pow2 : Rule<(SDiv $x, imm:$c), (Neg (Asrd $x, (ucast (log2 $c), i32))),
                           (and (pow2 (neg $c)), (slt $c, -1))>;
def udiv_udiv_const : Rule<(UDiv (UDiv $x, imm:$c), imm:$d), (UDiv $x, (mul $c, $d)),
                           (eq (umulh $c, $d), 0)>;

// The reciprocal is exact only if it leaves no remainder.
def fdiv_exact_reciprocal : Rule<(FDiv $x, imm:$c), (FMul $x, (fdiv 1, $c)),
                                 (oeq (fma $c, (fdiv 1, $c), -1), 0)>;
def fmul_minus_one : Rule<(FMul $x, -1), (FNeg $x)>;
def qdmulh_pow2 : Rule<(QDMulH $x, imm:$c), (Asr $x, (ctlz $c)), (and (pow2 $c), (sgt $c, 0))>;
def qrdmulh_pow2 : Rule<(QRDMulH $x, imm:$c), (SRShr $x, (ucast (ctlz $c), i32)),
                        (and (pow2 $c), (sgt $c, 0))>;
def fmulx_is_fmul : Rule<(FMulX $x, imm:$c), (FMul $x, $c), (oeq (fdiv $c, $c), 1)>;

// Shifts whose constant amount decides their kind.
foreach op = [Lsl, Lsr, Asr] in
  def NameOf<op>.Text # "_wide_const"
      : Rule<(!cast<Row>(op # "Wide") $x, imm:$n), (op $x, (ucast (umin $n, 64), $x))>;
def right_by : Macro<(of $n), (ult (not $n), width)>;
defm rshl_left : Rules<(RShl $x, imm:$n), (Lsl $x, $n), (sge $n, 0)>;
defm rshl_right : Rules<(RShl $x, imm:$n), (RShr $x, (ucast (neg $n), i32)), (right_by $n)>;
defm qrshl_left : Rules<(QRShl $x, imm:$n), (QShl $x, $n), (sge $n, 0)>;
defm qrshl_right : Rules<(QRShl $x, imm:$n), (RShr $x, (ucast (neg $n), i32)), (right_by $n)>;
defm qshl_right : Rules<(QShl $x, imm:$n), (Shr $x, (neg $n)), (slt $n, 0)>;
defm hadd_zero : Rules<(HAdd $x, 0), (Shr $x, 1)>;
defm hsub_zero : Rules<(HSub $x, 0), (Shr $x, 1)>;

// InstCombine makes one multiply of `x + (x << n)`, whose constant may be dear.
def large_pow2 : Macro<(of $c), (and (pow2 $c), (ugt $c, 255))>;
let Stage = "Select" in {
  def mul_pow2_plus_one
      : Rule<(Mul $x, imm:$c), (Add $x, (Lsl $x, (log2 (sub $c, 1)))), (large_pow2 (sub $c, 1))>;
  // The back end makes one `adr` of these.
  def mul_as_adr
      : Rule<(Mul $x, imm:$c), (Add $x, (Lsl $x, (log2 (sub $c, 1)))),
             (and (uge (or (and $c, 0), width), 32), (and (pow2 (sub $c, 1)), (ult (sub $c, 3), 7)))>;
  def mul_pow2_minus_one
      : Rule<(Mul $x, imm:$c), (Sub (Lsl $x, (log2 (add $c, 1))), $x), (large_pow2 (add $c, 1))>;
}

// InstCombine makes an `or` of a sum whose terms share no bit, which hides an `adr`.
let Stage = "Select" in
  foreach n = [1, 2, 3] in
    def "orr_as_adr" # n : Rule<(Orr (Lsl $x, n), imm:$c), (!cast<Row>("Adr" # !substr("BHWD", n, 1)) $c, $x),
                                (ult $c, !shl(1, n))>;
