// SVE2's widening and narrowing arithmetic. `svmovlb` is a long shift by 0.

// An accumulation that starts from zero can start from what is added to it.
foreach op = [SDot, UDot, USDot, SMMla, UMMla, USMMla] in
  def "fuse_" # NameOf<op>.Text : Rule<(Add $a, (op 0, $x, $y)), (op $a, $x, $y)>;
foreach op = [SDotLane, UDotLane] in
  def "fuse_" # NameOf<op>.Text : Rule<(Add $a, (op 0, $x, $y, imm:$i)), (op $a, $x, $y, $i)>;

foreach s = ["S", "U"] in foreach half = ["B", "T"] in {
  defvar suffix = "_" # !tolower(s # half);
  defvar Shll = !cast<Row>(s # "Shll" # half);
  defvar AddL = !cast<Row>(s # "AddL" # half);
  defvar SubL = !cast<Row>(s # "SubL" # half);
  defvar AbdL = !cast<Row>(s # "AbdL" # half);
  defvar AbaL = !cast<Row>(s # "AbaL" # half);
  defvar AddW = !cast<Row>(s # "AddW" # half);
  defvar SubW = !cast<Row>(s # "SubW" # half);
  defvar Mull = !cast<Row>(s # "Mull" # half);
  defvar Mlal = !cast<Row>(s # "Mlal" # half);
  defvar Mlsl = !cast<Row>(s # "Mlsl" # half);
  defvar Dist = !cast<Row>(s # "Abd");
  defvar positive = !if(!eq(s, "S"), (and (pow2 $c), (sgt $c, 0)), (pow2 $c));

  def "fuse_addl" # suffix : Rule<(Add (Shll $x, 0), (Shll $y, 0)), (AddL $x, $y)>;
  def "fuse_subl" # suffix : Rule<(Sub (Shll $x, 0), (Shll $y, 0)), (SubL $x, $y)>;
  def "fuse_abdl" # suffix : Rule<(Dist (Shll $x, 0), (Shll $y, 0)), (AbdL $x, $y)>;
  def "fuse_mull" # suffix : Rule<(Mul (Shll $x, 0), (Shll $y, 0)), (Mull $x, $y)>;
  def "fuse_addw" # suffix : Rule<(Add $a, (Shll $x, 0)), (AddW $a, $x)>;
  def "fuse_subw" # suffix : Rule<(Sub $a, (Shll $x, 0)), (SubW $a, $x)>;
  def "fuse_abal" # suffix : Rule<(Add $a, (AbdL $x, $y)), (AbaL $a, $x, $y)>;
  def "fuse_mlal" # suffix : Rule<(Add $a, (Mull $x, $y)), (Mlal $a, $x, $y)>;
  def "fuse_mlsl" # suffix : Rule<(Sub $a, (Mull $x, $y)), (Mlsl $a, $x, $y)>;
  def "mla_is_mlal" # suffix : Rule<(Mla $a, (Shll $x, 0), (Shll $y, 0)), (Mlal $a, $x, $y)>;
  def "mls_is_mlsl" # suffix : Rule<(Mls $a, (Shll $x, 0), (Shll $y, 0)), (Mlsl $a, $x, $y)>;
  def "addw_is_addl" # suffix : Rule<(AddW (Shll $x, 0), $y), (AddL $x, $y)>;
  def "subw_is_subl" # suffix : Rule<(SubW (Shll $x, 0), $y), (SubL $x, $y)>;
  def "fuse_shll" # suffix
      : Rule<(Lsl (Shll $x, 0), imm:$n), (Shll $x, (amount $n)), (ult $n, (lshr width, 1))>;

  def "addl_zero" # suffix : Rule<(AddL $x, 0), (Shll $x, 0)>;
  def "subl_zero" # suffix : Rule<(SubL $x, 0), (Shll $x, 0)>;
  def "addw_onto_zero" # suffix : Rule<(AddW 0, $x), (Shll $x, 0)>;
  def "abal_onto_zero" # suffix : Rule<(AbaL 0, $x, $y), (AbdL $x, $y)>;
  def "mlal_onto_zero" # suffix : Rule<(Mlal 0, $x, $y), (Mull $x, $y)>;
  def "mlal_one" # suffix : Rule<(Mlal $a, $x, 1), (AddW $a, $x)>;
  def "mlsl_one" # suffix : Rule<(Mlsl $a, $x, 1), (SubW $a, $x)>;
  def "mull_pow2" # suffix : Rule<(Mull $x, imm:$c), (Shll $x, (amount (log2 $c))), positive>;

  defvar Narrow = !cast<Row>(s # "QXtn" # half);
  defvar Shift = !if(!eq(s, "S"), Asr, Lsr);
  defvar Rounding = !cast<Row>(s # "RShr");
  defvar ShiftNarrow = !cast<Row>(s # "QShrN" # half);
  defvar RoundNarrow = !cast<Row>(s # "QRShrN" # half);
  defvar fits = (ult (sub $n, 1), (lshr (bitsof $x), 1));
  if !eq(half, "B") then {
    def "fuse_qshrn" # suffix : Rule<(Narrow (Shift $x, imm:$n)), (ShiftNarrow $x, (amount $n)), fits>;
    def "fuse_qrshrn" # suffix : Rule<(Narrow (Rounding $x, imm:$n)), (RoundNarrow $x, $n), fits>;
  } else {
    def "fuse_qshrn" # suffix
        : Rule<(Narrow $a, (Shift $x, imm:$n)), (ShiftNarrow $a, $x, (amount $n)), fits>;
    def "fuse_qrshrn" # suffix
        : Rule<(Narrow $a, (Rounding $x, imm:$n)), (RoundNarrow $a, $x, $n), fits>;
  }
}
defvar narrowing_amount = (ult (sub $n, 1), (lshr (bitsof $x), 1));
def fuse_qshrunb : Rule<(QXtUnB (Asr $x, imm:$n)), (QShrUNB $x, (amount $n)), narrowing_amount>;
def fuse_qshrunt
    : Rule<(QXtUnT $a, (Asr $x, imm:$n)), (QShrUNT $a, $x, (amount $n)), narrowing_amount>;
def fuse_addhnb : Rule<(ShrNB (Add $x, $y), imm:$n), (AddHNB $x, $y), (eq $n, (lshr (bitsof $x), 1))>;
def fuse_subhnb : Rule<(ShrNB (Sub $x, $y), imm:$n), (SubHNB $x, $y), (eq $n, (lshr (bitsof $x), 1))>;

foreach half = ["B", "T"] in {
  defvar Product = !cast<Row>("QDMull" # half);
  defvar Onto = !cast<Row>("QDMlal" # half);
  defvar From = !cast<Row>("QDMlsl" # half);
  def "fuse_" # NameOf<Onto>.Text : Rule<(SQAdd $a, (Product $x, $y)), (Onto $a, $x, $y)>;
  def "fuse_" # NameOf<From>.Text : Rule<(SQSub $a, (Product $x, $y)), (From $a, $x, $y)>;
  def NameOf<Onto>.Text # "_onto_zero" : Rule<(Onto 0, $x, $y), (Product $x, $y)>;
}

foreach s = ["S", "U"] in {
  defvar Pairs = !cast<Row>(s # "AdaLP");
  defvar Bottom = !cast<Row>(s # "AddWB");
  defvar Top = !cast<Row>(s # "AddWT");
  defvar name = NameOf<Pairs>.Text;
  def "fuse_" # name : Rule<(Add $a, (Pairs 0, $x)), (Pairs $a, $x)>;
  defvar LowHalf = !cast<Row>(s # "ShllB");
  defvar HighHalf = !cast<Row>(s # "ShllT");
  def name # "_of_sum" : Rule<(Add $a, (Bottom (HighHalf $x, 0), $x)), (Pairs $a, $x)>;
  def name # "_of_sum_reversed" : Rule<(Add $a, (Top (LowHalf $x, 0), $x)), (Pairs $a, $x)>;
  def name # "_of_halves" : Rule<(Top (Bottom $a, $x), $x), (Pairs $a, $x)>;
  def name # "_of_halves_reversed" : Rule<(Bottom (Top $a, $x), $x), (Pairs $a, $x)>;
}

// Widening a half is exact, so a product of two needs no convert.
foreach op = [[FMla, FMlalB, FMlalT], [FMls, FMlslB, FMlslT]] in
  foreach half = [0, 1] in {
    defvar Widen = !if(half, FCvtLTF32F16, FCvtF32F16);
    defvar Long = op[!add(half, 1)];
    def "fuse_" # NameOf<Long>.Text : Rule<(!cast<Row>(op[0]) $a, (Widen $x), (Widen $y)), (Long $a, $x, $y)>;
  }

// Extending or shifting down a lane's half is reading it as a narrower vector.
def as_halves : Macro<(of $v), (reinterpret $v, (narrow $v))>;
multiclass FromHalves<string s, string half, dag x, dag y, dag condition> {
  def _mull : Rule<(Mul x, y), (!cast<Row>(s # "Mull" # half) (as_halves $x), (as_halves $y)), condition>;
  def _mlal : Rule<(Mla $a, x, y), (!cast<Row>(s # "Mlal" # half) $a, (as_halves $x), (as_halves $y)), condition>;
  def _mlsl : Rule<(Mls $a, x, y), (!cast<Row>(s # "Mlsl" # half) $a, (as_halves $x), (as_halves $y)), condition>;
  def _addw : Rule<(Add $a, x), (!cast<Row>(s # "AddW" # half) $a, (as_halves $x)), condition>;
  def _subw : Rule<(Sub $a, x), (!cast<Row>(s # "SubW" # half) $a, (as_halves $x)), condition>;
}
let Stage = "Select" in {
  defm masked : FromHalves<"U", "B", (And $x, imm:$m), (And $y, imm:$m),
                           (eq $m, (lshr -1, (lshr width, 1)))>;
  defm lsr : FromHalves<"U", "T", (Lsr $x, imm:$n), (Lsr $y, imm:$n), (eq $n, (lshr width, 1))>;
  defm asr : FromHalves<"S", "T", (Asr $x, imm:$n), (Asr $y, imm:$n), (eq $n, (lshr width, 1))>;
  foreach op = [SxtB, SxtH, SxtW] in
    defm NameOf<op>.Text : FromHalves<"S", "B", (op $x), (op $y),
        (eq (or (and $x, 0), width), !cond(!eq(op, SxtB): 16, !eq(op, SxtH): 32, true: 64))>;
}
