// Rules that the prover must reject.

include "intrinsics/table/Table.td"
include "combine/rules/Rule.td"

// Stock LLVM 22 makes these.
def stock_udiv_self : Rule<(UDiv $x, $x), (just 1)>;
def stock_udiv_by_flag : Rule<(UDiv $x, (And $y, 1)), (just $x)>;
def stock_sdiv_by_lowest : Rule<(SDiv $x, intmin), (Asrd $x, (sub (bitsof $x), 1))>;
def stock_shift_by_self : Rule<(Asr $x, $x), (just 0)>;
def stock_shift_too_far : Rule<(Lsr $x, (Lsl $n, 6)), (just $x)>;
def stock_eorv_of_splat : Rule<(EorV -1, (Dup $x)), (just $x)>;

// Right values, with poison or undefined behaviour that the pattern lacks.
def divides_by_zero : Rule<(UDiv $x, $y), (select (eq $y, 0), 0, (udiv $x, $y))>;
def spreads_poison : Rule<(Sel $p, $x, 0), (And $x, (Sel $p, -1, 0))>;
def immediate_out_of_range : Rule<(SDiv $x, imm:$c), (Asrd $x, (ucast (log2 $c), i32)),
                                  (and (pow2 $c), (sgt $c, 0))>;

// Wrong for one input, or at one type, where only the solver will look.
def wrong_once : Rule<(CmpEq (RevW $x), 0x5a3c96e101234567), (just 0)>;
def wrong_at_64_bits : Rule<(Lsr $x, imm:$n), (just 0), (uge $n, 32)>;
def signed_as_unsigned : Rule<(SDiv $x, imm:$c), (Asr $x, (log2 $c)), (pow2 $c)>;

// Floating point.
def loses_minus_zero : Rule<(FAdd $x, 0), (just $x)>;
def loses_nan : Rule<(FCmpEq $x, $x), (just -1)>;
let FastMath = ["NoSignedZeros"] in def needs_more_flags : Rule<(FMul $x, 0), (just 0)>;
let FastMath = ["NoInfs"] in
  def overflows_under_ninf : Rule<(FAbs $x), (FMax (FMin (FAbs $x), (FMul (FAbs $x), 2)), 0)>;
let FastMath = ["AllowReassoc"] in
  def wrong_for_reals : Rule<(FSub $x, (FSub $y, $z)), (FSub (FSub $x, $y), $z)>;

// True of real numbers, but not allowed by their flags. Each name ends with the flag that it lacks.
foreach flag = ["AllowContract", "AllowReciprocal"] in let FastMath = [flag, "NoSignedZeros"] in {
  def flag # "_regroups_without_reassoc" : Rule<(FAdd (FAdd $x, $y), $z), (FAdd $x, (FAdd $y, $z))>;
  def flag # "_cancels_without_reassoc" : Rule<(FSub (FAdd $x, $y), $y), (just $x)>;
  def flag # "_splits_without_reassoc" : Rule<(FMla $a, $x, $y), (FAdd $a, (FMul $x, $y))>;
  def flag # "_joins_divisors_without_reassoc"
      : Rule<(FDiv (FDiv $x, $y), $z), (FDiv $x, (FMul $y, $z))>;
}
foreach flag = ["AllowReassoc", "AllowReciprocal"] in let FastMath = [flag] in
  def flag # "_fuses_without_contract" : Rule<(FAdd $a, (FMul $x, $y)), (FMla $a, $x, $y)>;
foreach flag = ["AllowReassoc", "AllowContract"] in let FastMath = [flag] in
  def flag # "_inverts_without_arcp" : Rule<(FDiv $x, imm:$c), (FMul $x, (fdiv 1, $c))>;
let FastMath = ["AllowContract"] in {
  def divides_without_arcp : Rule<(FMul $x, (FDiv 1, $y)), (FDiv $x, $y)>;
  def moves_fusion_without_reassoc : Rule<(FMla (FMul $a, $b), $x, $y), (FMla (FMul $x, $y), $a, $b)>;
}
let FastMath = ["AllowReassoc"] in
  def joins_divisors_without_arcp : Rule<(FDiv (FDiv $x, $y), $z), (FDiv $x, (FMul $y, $z))>;
// With no flag at all. It comes last, as it shadows those above.
def fuses_unasked : Rule<(FAdd $a, (FMul $x, $y)), (FMla $a, $x, $y)>;

// Across lanes.
def right_at_128_bits : Rule<(CmpHi 16, (Index 0, 1)), (just -1)>;

// Rules that say nothing.
def never_met : Rule<(Mul $x, imm:$c), (just $x), (and (pow2 $c), (eq $c, 0))>;
def never_typed : Rule<(Add $x, $y), (FAdd $x, $y)>;
