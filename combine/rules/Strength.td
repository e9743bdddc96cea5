// Cheaper operations for multiplies and divides by constants.

def mul_pow2 : Rule<(Mul $x, imm:$c), (Lsl $x, (log2 $c)), (pow2 $c)>;
def udiv_pow2 : Rule<(UDiv $x, imm:$c), (Lsr $x, (log2 $c)), (pow2 $c)>;
def sdiv_pow2 : Rule<(SDiv $x, imm:$c), (Asrd $x, (ucast (log2 $c), i32)), (and (pow2 $c), (sgt $c, 1))>;
