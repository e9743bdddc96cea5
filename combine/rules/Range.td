// What known bits, ranges and floating-point classes make redundant or cheaper.

def nonnegative : Macro<(of $x), (sge $x, 0)>;
def disjoint : Macro<(of $x, $y), (eq (and $x, $y), 0)>;

def and_keeps_all : Rule<(And $x, imm:$c), (just $x), (disjoint $x, (not $c))>;
def orr_adds_none : Rule<(Orr $x, imm:$c), (just $x), (disjoint (not $x), $c)>;
defm min_decided : Rules<(Min $x, $y), (just $x), (le $x, $y)>;
defm max_decided : Rules<(Max $x, $y), (just $x), (ge $x, $y)>;
defm abd_ordered : Rules<(Abd $x, $y), (Sub $x, $y), (ge $x, $y)>;
def abs_nonnegative : Rule<(Abs $x), (just $x), (nonnegative $x)>;
def abs_nonpositive : Rule<(Abs $x), (Neg $x), (sle $x, 0)>;
def sdiv_nonnegative : Rule<(SDiv $x, imm:$c), (UDiv $x, $c), (and (nonnegative $x), (sgt $c, 0))>;
def asrd_nonnegative : Rule<(Asrd $x, imm:$n), (Lsr $x, (ucast $n, $x)), (nonnegative $x)>;
def asr_nonnegative : Rule<(Asr $x, imm:$n), (Lsr $x, $n), (nonnegative $x)>;
def uqadd_cannot_saturate : Rule<(UQAdd $x, $y), (Add $x, $y), (ule $x, (not $y))>;
def uqsub_cannot_saturate : Rule<(UQSub $x, $y), (Sub $x, $y), (uge $x, $y)>;
def halfway : Macro<(of $x), (and (sle $x, (ashr intmax, 1)), (sge $x, (ashr intmin, 1)))>;
def sqadd_cannot_saturate : Rule<(SQAdd $x, $y), (Add $x, $y), (and (halfway $x), (halfway $y))>;
def sqsub_cannot_saturate : Rule<(SQSub $x, $y), (Sub $x, $y), (and (halfway $x), (halfway $y))>;

foreach size = ["B", "H", "W"] in {
  defvar kept = !cond(!eq(size, "B"): 8, !eq(size, "H"): 16, true: 32);
  defvar half = !shl(1, !sub(kept, 1));
  defvar mask = !sub(!shl(1, kept), 1);
  defvar sxt = !cast<Row>("Sxt" # size);
  defvar uxt = !cast<Row>("Uxt" # size);
  def NameOf<sxt>.Text # "_fits" : Rule<(sxt $x), (just $x), (ule (add $x, half), mask)>;
  def NameOf<uxt>.Text # "_fits" : Rule<(uxt $x), (just $x), (ule $x, mask)>;
  def NameOf<sxt>.Text # "_of_mask"
      : Rule<(sxt (And $x, imm:$c)), (sxt $x), (disjoint (not $c), mask)>;
  def NameOf<sxt>.Text # "_of_uxt" : Rule<(sxt (uxt $x)), (sxt $x)>;
  def NameOf<uxt>.Text # "_of_sxt" : Rule<(uxt (sxt $x)), (uxt $x)>;
  def NameOf<uxt>.Text # "_is_mask" : Rule<(uxt $x), (And $x, mask)>;
  def "mask_of_" # NameOf<sxt>.Text : Rule<(And (sxt $x), imm:$c), (And $x, $c), (ule $c, mask)>;
  def "shifts_are_" # NameOf<sxt>.Text
      : Rule<(Asr (Lsl $x, imm:$n), $n), (sxt $x), (and (eq (sub width, $n), kept), (ne $n, 0))>;
}

def sxtb_of_sxth : Rule<(SxtB (SxtH $x)), (SxtB $x)>;
def sxtb_of_sxtw : Rule<(SxtB (SxtW $x)), (SxtB $x)>;
def sxth_of_sxtw : Rule<(SxtH (SxtW $x)), (SxtH $x)>;

// Bits that the user drops need not be computed.
foreach op = [Orr, Eor] in {
  defvar name = NameOf<op>.Text;
  def "mask_drops_" # name : Rule<(And (op $x, imm:$c), imm:$m), (And $x, $m), (disjoint $c, $m)>;
  foreach shift = [Lsl, Lsr] in
    def NameOf<shift>.Text # "_drops_" # name
        : Rule<(shift (op $x, imm:$c), imm:$n), (shift $x, $n),
               (eq (!cast<Macro>(!if(!eq(shift, Lsl), "shift_left", "shift_right")) $c, $n), 0)>;
}
def lsl_drops_mask
    : Rule<(Lsl (And $x, imm:$c), imm:$n), (Lsl $x, $n), (eq (shift_left (not $c), $n), 0)>;
def lsr_drops_mask
    : Rule<(Lsr (And $x, imm:$c), imm:$n), (Lsr $x, $n), (eq (shift_right (not $c), $n), 0)>;

def fabs_positive : Rule<(FAbs $x), (just $x), (nonnegative (bitsin $x))>;
def fmax_decided : Rule<(FMax $x, $y), (just $x), (ogt $x, $y)>;
def fmin_decided : Rule<(FMin $x, $y), (just $x), (ogt $y, $x)>;
def fmaxnm_decided : Rule<(FMaxNm $x, $y), (just $x), (ogt $x, $y)>;
def fminnm_decided : Rule<(FMinNm $x, $y), (just $x), (ogt $y, $x)>;
def fmaxnm_infinity : Rule<(FMaxNm $x, (fp "inf")), (fp "inf")>;
def fminnm_infinity : Rule<(FMinNm $x, (fp "-inf")), (fp "-inf")>;
def qabs_nonnegative : Rule<(QAbs $x), (just $x), (nonnegative $x)>;
