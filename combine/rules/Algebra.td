// Integer algebra. InstCombine has these for generic IR; here they reach
// merging chains, and operations that keep their predicate.

// Inverse and idempotent operations.
foreach op = [Neg, Not, RBit, RevB, RevH, RevW] in
  def NameOf<op>.Text # "_twice" : Rule<(op (op $x)), (just $x)>;
def abs_abs : Rule<(Abs (Abs $x):$a), (just $a)>;
def abs_neg : Rule<(Abs (Neg $x)), (Abs $x)>;
def cnot_thrice : Rule<(CNot (CNot $x)), (just $x), (ule $x, 1)>;
foreach op = [RBit, RevB, RevH, RevW] in
  def "cnt_" # NameOf<op>.Text : Rule<(Cnt (op $x)), (Cnt $x)>;
def cls_not : Rule<(Cls (Not $x)), (Cls $x)>;

// Sums.
def add_sub_cancel : Rule<(Add (Sub $x, $y), $y), (just $x)>;
def sub_add_cancel : Rule<(Sub (Add $x, $y), $y), (just $x)>;
def sub_sub_cancel : Rule<(Sub $x, (Sub $x, $y)), (just $y)>;
def sub_own_sum : Rule<(Sub $x, (Add $x, $y)), (Neg $y)>;
def sub_own_difference : Rule<(Sub (Sub $x, $y), $x), (Neg $y)>;
def sub_common_addend : Rule<(Sub (Add $x, $y), (Add $x, $z)), (Sub $y, $z)>;
def sub_add_cancel_apart : Rule<(Sub (Add (Add $x, $y), $z), $y), (Add $x, $z)>;
def add_sub_cancel_apart : Rule<(Add (Add (Sub $x, $y), $z), $y), (Add $x, $z)>;
def add_const_apart : Rule<(Add (Add (Add $x, imm:$c), $y), imm:$d), (Add (Add $x, $y), (add $c, $d))>;
def add_differences : Rule<(Add (Sub $x, $y), (Sub $y, $z)), (Sub $x, $z)>;
def add_neg : Rule<(Add $x, (Neg $y)), (Sub $x, $y)>;
def sub_neg : Rule<(Sub $x, (Neg $y)), (Add $x, $y)>;
def neg_sub : Rule<(Neg (Sub $x, $y)), (Sub $y, $x)>;
def add_not_const : Rule<(Add (Not $x), imm:$c), (Sub (sub $c, 1), $x)>;
def neg_not : Rule<(Neg (Not $x)), (Add $x, 1)>;
def not_neg : Rule<(Not (Neg $x)), (Sub $x, 1)>;
def neg_minus_one : Rule<(Sub (Neg $x), 1), (Not $x)>;
def neg_plus_minus_one : Rule<(Add (Neg $x), -1), (Not $x)>;
def sub_from_minus_one : Rule<(Sub -1, $x), (Not $x)>;
def not_plus_minus_one : Rule<(Not (Add $x, -1)), (Neg $x)>;
def not_add_const : Rule<(Not (Add $x, imm:$c)), (Sub (not $c), $x)>;
def not_sub_const : Rule<(Not (Sub $x, imm:$c)), (Sub (sub $c, 1), $x)>;
def add_sub_const : Rule<(Add (Sub $x, imm:$c), imm:$d), (Add $x, (sub $d, $c))>;
def sub_add_const : Rule<(Sub (Add $x, imm:$c), imm:$d), (Add $x, (sub $c, $d))>;
def sub_sub_const : Rule<(Sub (Sub $x, imm:$c), imm:$d), (Sub $x, (add $c, $d))>;
def add_subr_const : Rule<(Add (Sub imm:$c, $x), imm:$d), (Sub (add $c, $d), $x)>;
def subr_add_const : Rule<(Sub imm:$d, (Add $x, imm:$c)), (Sub (sub $d, $c), $x)>;
def subr_subr_const : Rule<(Sub imm:$d, (Sub imm:$c, $x)), (Add $x, (sub $d, $c))>;
def add_and_orr : Rule<(Add (And $x, $y), (Orr $x, $y)), (Add $x, $y)>;
def sub_orr_and : Rule<(Sub (Orr $x, $y), (And $x, $y)), (Eor $x, $y)>;
def sub_own_bits : Rule<(Sub $x, (And $x, $y)), (Bic $x, $y)>;

// Two constants become one.
class Gathers<Row op, Primitive combine>
    : Rule<(op (op $x, imm:$c), imm:$d), (op $x, (combine $c, $d))>;
def add_add_const : Gathers<Add, add>;
def mul_mul_const : Gathers<Mul, mul>;
def and_and_const : Gathers<And, and>;
def orr_orr_const : Gathers<Orr, or>;
def eor_eor_const : Gathers<Eor, xor>;
def smax_smax_const : Gathers<SMax, smax>;
def umax_umax_const : Gathers<UMax, umax>;
def smin_smin_const : Gathers<SMin, smin>;
def umin_umin_const : Gathers<UMin, umin>;
def uqadd_uqadd_const : Gathers<UQAdd, uaddsat>;
def uqsub_uqsub_const : Rule<(UQSub (UQSub $x, imm:$c), imm:$d), (UQSub $x, (uaddsat $c, $d))>;
foreach op = [SQAdd, SQSub] in
  def NameOf<op>.Text # "_twice_const"
      : Rule<(op (op $x, imm:$c), imm:$d), (op $x, (add $c, $d)),
             (and (sge (xor $c, $d), 0), (eq (add $c, $d), (saddsat $c, $d)))>;
foreach op = [Lsl, Lsr] in
  def NameOf<op>.Text # "_twice" : Rule<(op (op $x, imm:$m), imm:$n), (op $x, (uaddsat $m, $n))>;
def asr_twice
    : Rule<(Asr (Asr $x, imm:$m), imm:$n), (Asr $x, (umin (uaddsat $m, $n), (sub width, 1)))>;
def asrd_twice : Rule<(Asrd (Asrd $x, imm:$m), imm:$n), (Asrd $x, (add $m, $n)),
                      (and (ult (or $m, $n), 128), (ule (add $m, $n), (bitsof $x)))>;

// Shifts.
foreach op = [Lsl, Lsr] in
  def NameOf<op>.Text # "_past_width" : Rule<(op $x, imm:$n), (just 0), (uge $n, width)>;
def asr_past_width : Rule<(Asr $x, imm:$n), (Asr $x, (sub width, 1)), (uge $n, width)>;
def lsr_by_itself : Rule<(Lsr $x, $x), (just 0)>;
def usra_by_width : Rule<(USra $a, $x, imm:$n), (just $a), (eq $n, (bitsof $x))>;
def sri_by_width : Rule<(Sri $a, $x, imm:$n), (just $a), (eq $n, (bitsof $x))>;
def lsl_lsr_is_mask : Rule<(Lsl (Lsr $x, imm:$n), $n), (And $x, (shift_left -1, $n))>;
def lsl_asr_is_mask : Rule<(Lsl (Asr $x, imm:$n), $n), (And $x, (shift_left -1, $n))>;
def lsr_lsl_is_mask : Rule<(Lsr (Lsl $x, imm:$n), $n), (And $x, (shift_right -1, $n))>;
def sign_bit_of_asr : Rule<(Lsr (Asr $x, $n), (sub width, 1)), (Lsr $x, (sub width, 1))>;

// Logic.
def bic_const : Rule<(Bic $x, imm:$c), (And $x, (not $c))>;
def bic_not : Rule<(Bic $x, (Not $y)), (And $x, $y)>;
def and_not : Rule<(And $x, (Not $y)), (Bic $x, $y)>;
def bic_own_orr : Rule<(Bic $x, (Orr $x, $y)), (just 0)>;
def bic_own_and : Rule<(Bic $x, (And $x, $y)), (Bic $x, $y)>;
def bic_of_orr : Rule<(Bic (Orr $x, $y), $y), (Bic $x, $y)>;
def orr_own_not : Rule<(Orr $x, (Not $x)), (just -1)>;
def eor_own_not : Rule<(Eor $x, (Not $x)), (just -1)>;
def add_own_not : Rule<(Add $x, (Not $x)), (just -1)>;
def eor_cancel : Rule<(Eor (Eor $x, $y), $y), (just $x)>;
def eor_cancel_apart : Rule<(Eor (Eor (Eor $x, $y), $z), $y), (Eor $x, $z)>;
foreach order = [RBit, RevB] in
  foreach op = [And, Orr, Eor] in
    def NameOf<op>.Text # "_of_" # NameOf<order>.Text # "s"
        : Rule<(op (order $x), (order $y)), (order (op $x, $y))>;
def eor_common : Rule<(Eor (Eor $x, $y), (Eor $x, $z)), (Eor $y, $z)>;
def eor_nots : Rule<(Eor (Not $x), (Not $y)), (Eor $x, $y)>;
def eor_not_const : Rule<(Eor (Not $x), imm:$c), (Eor $x, (not $c))>;
def not_eor_const : Rule<(Not (Eor $x, imm:$c)), (Eor $x, (not $c))>;
def eor_and_orr : Rule<(Eor (And $x, $y), (Orr $x, $y)), (Eor $x, $y)>;
def eor_own_and : Rule<(Eor $x, (And $x, $y)), (Bic $x, $y)>;
def orr_and_eor : Rule<(Orr (And $x, $y), (Eor $x, $y)), (Orr $x, $y)>;
def orr_both_halves : Rule<(Orr (And $x, $y), (Bic $x, $y)), (just $x)>;
def orr_bics : Rule<(Orr (Bic $x, $y), (Bic $y, $x)), (Eor $x, $y)>;
def de_morgan_and : Rule<(Bic (Not $x), $y), (Not (Orr $x, $y))>;
def de_morgan_orr : Rule<(Orr (Not $x), (Not $y)), (Not (And $x, $y))>;
def not_orr_not : Rule<(Not (Orr (Not $x), $y)), (Bic $x, $y)>;
def not_bic_not : Rule<(Not (Bic (Not $x), $y)), (Orr $x, $y)>;

def bsl_same : Rule<(Bsl $x, $x, $m), (just $x)>;
def nbsl_same : Rule<(NBsl $x, $x, $m), (Not $x)>;
def bsl_not_mask : Rule<(Bsl $x, $y, (Not $m)), (Bsl $y, $x, $m)>;

// Lattices: and with or, and min with max.
foreach pair = [[And, Orr], [Orr, And], [SMin, SMax], [SMax, SMin], [UMin, UMax], [UMax, UMin]] in {
  defvar op = pair[0];
  defvar dual = pair[1];
  defvar name = NameOf<op>.Text;
  def name # "_absorbs" : Rule<(op $x, (dual $x, $y)), (just $x)>;
  def name # "_repeats" : Rule<(op $x, (op $x, $y):$inner), (just $inner)>;
  def name # "_of_both" : Rule<(op (op $x, $y):$inner, (dual $x, $y)), (just $inner)>;
  def name # "_factor" : Rule<(op (dual $x, $y), (dual $x, $z)), (dual $x, (op $y, $z))>;
}
def eor_factor : Rule<(Eor (And $x, $y), (And $x, $z)), (And $x, (Eor $y, $z))>;
foreach op = [And, Orr, Eor, Add, Sub] in
  def NameOf<op>.Text # "_of_lsls" : Rule<(op (Lsl $x, $n), (Lsl $y, $n)), (Lsl (op $x, $y), $n)>;
defm max_plus_min : Rules<(Add (Max $x, $y), (Min $x, $y)), (Add $x, $y)>;
defm max_minus_min : Rules<(Sub (Max $x, $y), (Min $x, $y)), (Abd $x, $y)>;
defm max_of_nots : Rules<(Max (Not $x), (Not $y)), (Not (Min $x, $y))>;
defm min_of_nots : Rules<(Min (Not $x), (Not $y)), (Not (Max $x, $y))>;
def umax_minus : Rule<(Sub (UMax $x, $y), $y), (UQSub $x, $y)>;
def minus_umin : Rule<(Sub $x, (UMin $x, $y)), (UQSub $x, $y)>;
def smax_own_neg : Rule<(SMax $x, (Neg $x)), (Abs $x)>;
def sabd_zero : Rule<(SAbd $x, 0), (Abs $x)>;
foreach join = [Orr, Eor, Add, UMax] in
  def NameOf<join>.Text # "_of_uqsubs" : Rule<(join (UQSub $x, $y), (UQSub $y, $x)), (UAbd $x, $y)>;
def umin_not_is_uqadd : Rule<(Add (UMin $x, (Not $y)), $y), (UQAdd $x, $y)>;
def qabs_qneg : Rule<(QAbs (QNeg $x)), (QAbs $x)>;
def qabs_qabs : Rule<(QAbs (QAbs $x):$a), (just $a)>;
def sqsub_from_zero : Rule<(SQSub 0, $x), (QNeg $x)>;
def uqsub_own_sum : Rule<(UQSub $x, (UQAdd $x, $y)), (just 0)>;

// Products.
def mul_negs : Rule<(Mul (Neg $x), (Neg $y)), (Mul $x, $y)>;
def mul_abs_squared : Rule<(Mul (Abs $x), (Abs $x)), (Mul $x, $x)>;
def mul_neg_const : Rule<(Mul (Neg $x), imm:$c), (Mul $x, (neg $c))>;
def neg_mul_const : Rule<(Neg (Mul $x, imm:$c)), (Mul $x, (neg $c))>;
def mul_lsl_const : Rule<(Mul (Lsl $x, imm:$n), imm:$c), (Mul $x, (shift_left $c, $n))>;
def lsl_mul_const : Rule<(Lsl (Mul $x, imm:$c), imm:$n), (Mul $x, (shift_left $c, $n))>;
def mla_neg : Rule<(Mla $a, (Neg $x), $y), (Mls $a, $x, $y)>;
def mls_neg : Rule<(Mls $a, (Neg $x), $y), (Mla $a, $x, $y)>;
def mla_factor : Rule<(Mla (Mul $x, $y), $x, $z), (Mul $x, (Add $y, $z))>;
def mls_factor : Rule<(Mls (Mul $x, $y), $x, $z), (Mul $x, (Sub $y, $z))>;
def mla_own_const : Rule<(Mla $x, $x, imm:$c), (Mul $x, (add $c, 1))>;
def mls_own_const : Rule<(Mls $x, $x, imm:$c), (Mul $x, (sub 1, $c))>;
def mla_mls_cancel : Rule<(Mla (Mls $a, $x, $y), $x, $y), (just $a)>;
def mls_mla_cancel : Rule<(Mls (Mla $a, $x, $y), $x, $y), (just $a)>;
def mla_minus_addend : Rule<(Sub (Mla $a, $x, $y), $a), (Mul $x, $y)>;
def mla_mul_const : Rule<(Mla $a, (Mul $x, imm:$c), imm:$d), (Mla $a, $x, (mul $c, $d))>;
def mla_add_const : Rule<(Add (Mla imm:$c, $x, $y), imm:$d), (Mla (add $c, $d), $x, $y)>;

// Lane-wise arithmetic on series, and on splats, is scalar arithmetic.
def add_series : Rule<(Add (Index $a, $s), (Index $b, $t)), (Index (add $a, $b), (add $s, $t))>;
def sub_series : Rule<(Sub (Index $a, $s), (Index $b, $t)), (Index (sub $a, $b), (sub $s, $t))>;
def add_series_splat : Rule<(Add (Index $a, $s), (Dup $b)), (Index (add $a, $b), $s)>;
def sub_series_splat : Rule<(Sub (Index $a, $s), (Dup $b)), (Index (sub $a, $b), $s)>;
def sub_splat_series : Rule<(Sub (Dup $b), (Index $a, $s)), (Index (sub $b, $a), (neg $s))>;
def mul_series_splat : Rule<(Mul (Index $a, $s), (Dup $b)), (Index (mul $a, $b), (mul $s, $b))>;
def lsl_series_splat : Rule<(Lsl (Index $a, $s), (Dup imm:$n)),
                            (Index (shift_left $a, $n), (shift_left $s, $n))>;
def neg_series : Rule<(Neg (Index $a, $s)), (Index (neg $a), (neg $s))>;
def mla_of_splats : Rule<(Mla $a, (Dup $s), (Dup $t)), (Add $a, (Dup (mul $s, $t)))>;
def mls_of_splats : Rule<(Mls $a, (Dup $s), (Dup $t)), (Sub $a, (Dup (mul $s, $t)))>;
def series_without_step : Rule<(Index $a, 0), (Dup $a)>;
