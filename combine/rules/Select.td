// Selects that are other operations.

def sel_same : Rule<(Sel $p, $x, $x), (just $x)>;
def sel_equal : Rule<(Sel (CmpEq $x, $y), $x, $y), (just $y)>;
def sel_unequal : Rule<(Sel (CmpNe $x, $y), $x, $y), (just $x)>;
// InstCombine makes this select of the minimum.
let Stage = "Select" in def sel_nonzero_is_umin : Rule<(Sel (CmpNe $x, 0), 1, 0), (UMin $x, 1)>;
def sel_zero_is_cnot : Rule<(Sel (CmpEq $x, 0), 1, 0), (CNot $x)>;

foreach strict = [true, false] in {
  defvar cmp = !if(strict, Greater, AtLeast);
  defvar name = !if(strict, "sel_gt", "sel_ge");
  defm name # "_is_max" : Rules<(Sel (cmp $x, $y), $x, $y), (Max $x, $y)>;
  defm name # "_is_min" : Rules<(Sel (cmp $x, $y), $y, $x), (Min $x, $y)>;
  defm name # "_is_abd" : Rules<(Sel (cmp $x, $y), (Sub $x, $y), (Sub $y, $x)), (Abd $x, $y)>;

  defvar signed = !if(strict, CmpGt, CmpGe);
  def name # "_is_abs" : Rule<(Sel (signed $x, 0), $x, (Neg $x)), (Abs $x)>;
  def name # "_negative_is_abs" : Rule<(Sel (signed 0, $x), (Neg $x), $x), (Abs $x)>;

  defvar unsigned = !if(strict, CmpHi, CmpHs);
  def name # "_is_uqsub" : Rule<(Sel (unsigned $x, $y), (Sub $x, $y), 0), (UQSub $x, $y)>;
  def name # "_below_is_uqsub" : Rule<(Sel (unsigned $y, $x), 0, (Sub $x, $y)), (UQSub $x, $y)>;
}
def sel_carry_is_uqadd : Rule<(Sel (CmpHi $x, (Add $x, $y)), -1, (Add $x, $y)), (UQAdd $x, $y)>;
def sel_no_carry_is_uqadd
    : Rule<(Sel (CmpHs (Add $x, $y), $x), (Add $x, $y), -1), (UQAdd $x, $y)>;
def sel_negative_is_asr : Rule<(Sel (CmpGt 0, $x), -1, 0), (Asr $x, (sub width, 1))>;

let FastMath = ["NoNaNs", "NoSignedZeros"] in
  foreach cmp = [FCmpGt, FCmpGe] in {
    defvar name = "sel_" # NameOf<cmp>.Text;
    def name # "_is_fmax" : Rule<(Sel (cmp $x, $y), $x, $y), (FMaxNm $x, $y)>;
    def name # "_is_fmin" : Rule<(Sel (cmp $x, $y), $y, $x), (FMinNm $x, $y)>;
  }

// An operand that is the identity in some lanes makes the operation a merge.
class Merges<Row op, dag identity>
    : Rule<(op $x, (Sel $p, $y, identity)), (Sel $p, (op $x, $y), $x)>;
foreach op = [Add, Sub, Orr, Eor, Bic, Lsl, Lsr, Asr, UMax, FSub] in
  def NameOf<op>.Text # "_of_zeroed" : Merges<op, (just 0)>;
foreach op = [Mul, FMul, FDiv] in
  def NameOf<op>.Text # "_of_ones" : Merges<op, (just 1)>;
foreach op = [And, UMin] in
  def NameOf<op>.Text # "_of_filled" : Merges<op, (just -1)>;
def smax_of_lowest : Merges<SMax, (just intmin)>;
def smin_of_highest : Merges<SMin, (just intmax)>;
def fadd_of_minus_zeros : Merges<FAdd, (fp "-0.0")>;
def mla_of_zeroed : Rule<(Mla $a, $x, (Sel $p, $y, 0)), (Sel $p, (Mla $a, $x, $y), $a)>;
def mls_of_zeroed : Rule<(Mls $a, $x, (Sel $p, $y, 0)), (Sel $p, (Mls $a, $x, $y), $a)>;

// Masks that travel as 0 or -1 vectors.
def and_mask : Rule<(And $x, (Sel $p, -1, 0)), (Sel $p, $x, 0)>;
def bic_mask : Rule<(Bic $x, (Sel $p, -1, 0)), (Sel $p, 0, $x)>;
def bsl_mask : Rule<(Bsl $x, $y, (Sel $p, -1, 0)), (Sel $p, $x, $y)>;
foreach op = [Orr, Eor, Add] in
  def NameOf<op>.Text # "_of_sides" : Rule<(op (Sel $p, $x, 0), (Sel $p, 0, $y)), (Sel $p, $x, $y)>;
