// Arithmetic on pairs of neighbouring lanes: pairwise, with carry, and complex.

class Pairwise<string name, list<ValueType> types, Operator op>
    : Binary<name, types, (op (Trn1 $a, $b), (Trn2 $a, $b))>;

// The sum in the even lane and its carry in the odd one.
def carry_of : Macro<(of $x, $y, $sum), (lshr (Bsl (and $x, $y), (or $x, $y), $sum), (sub width, 1))>;
def sum_and_carry : Macro<(of $x, $y, $sum), (Trn1 $sum, (carry_of $x, $y, $sum))>;
def add_with_carry : Macro<(of $x, $y, $carry),
    (sum_and_carry $x, $y, (add (add $x, $y), (and (swap_pairs $carry), 1)))>;

let Needs = "SVE2" in {
  def AddP : Pairwise<"addp", Int, add>;
  def SMaxP : Pairwise<"smaxp", Int, smax>;  def UMaxP : Pairwise<"umaxp", Int, umax>;
  def SMinP : Pairwise<"sminp", Int, smin>;  def UMinP : Pairwise<"uminp", Int, umin>;
  def MaxP : Pair<"MaxP">;                   def MinP : Pair<"MinP">;
  def FAddP : Pairwise<"faddp", Float, fadd>;
  def FMaxP : Pairwise<"fmaxp", Float, FMax>;  def FMaxNmP : Pairwise<"fmaxnmp", Float, FMaxNm>;
  def FMinP : Pairwise<"fminp", Float, FMin>;  def FMinNmP : Pairwise<"fminnmp", Float, FMinNm>;

  def EorBT : Plain<"eorbt", Int, "TTTT", (select (even_lane $a), (xor $b, (swap_pairs $c)), $a)>;
  def EorTB : Plain<"eortb", Int, "TTTT", (select (even_lane $a), $a, (xor $b, (swap_pairs $c)))>;

  def AdcLB : Plain<"adclb", Int32_64, "TTTT", (add_with_carry $a, $b, $c)>;
  def AdcLT : Plain<"adclt", Int32_64, "TTTT", (add_with_carry $a, (swap_pairs $b), $c)>;
  def SbcLB : Plain<"sbclb", Int32_64, "TTTT", (AdcLB $a, (not $b), $c)>;
  def SbcLT : Plain<"sbclt", Int32_64, "TTTT", (AdcLT $a, (not $b), $c)>;
}

// Even lanes are real and odd ones imaginary. $turn is in degrees.
def quarter_turn : Macro<(of $turn), (or (eq $turn, 90), (eq $turn, 270))>;
def any_turn : Macro<(of $turn), (or (quarter_turn $turn), (or (eq $turn, 0), (eq $turn, 180)))>;
// Turning a number swaps its parts or not, and then negates some.
def turned : Macro<(of $v, $turn), (select (quarter_turn $turn), (swap_pairs $v), $v)>;
def negated_by : Macro<(of $v, $turn), (select (even_lane $v), (between $turn, 90, 180), (uge $turn, 180))>;
def one_part : Macro<(of $v, $turn), (select (quarter_turn $turn), (Trn2 $v, $v), (Trn1 $v, $v))>;

class ComplexAdd<Operator plus, Operator minus> {
  dag Meaning = (select (negated_by $a, $c), (minus $a, (swap_pairs $b)), (plus $a, (swap_pairs $b)));
}
let Requires = (quarter_turn $c) in {
  def FCAdd : Row<Float, "TTTi", ComplexAdd<fadd, fsub>.Meaning, [Merging<"fcadd", "pabc">]>;
  let Needs = "SVE2" in {
    def CAdd : Plain<"cadd_x", Int, "TTTi", ComplexAdd<add, sub>.Meaning>;
    def QCAdd : Plain<"sqcadd_x", Int, "TTTi", ComplexAdd<saddsat, ssubsat>.Meaning>;
  }
}

class ComplexMultiplyAdd<Operator plus, Operator minus> {
  dag Meaning = (select (negated_by $a, $d), (minus $a, (one_part $b, $d), (turned $c, $d)),
                                             (plus $a, (one_part $b, $d), (turned $c, $d)));
}
let Requires = (any_turn $d), Cost = 2, Latency = "MultiplyAdd" in {
  let Accumulates = IntoFloatSum, Cost = 1 in
    def FCMla : Row<Float, "TTTTi", ComplexMultiplyAdd<FMla, FMls>.Meaning, [Merging<"fcmla", "pabcd">]>;
  let Needs = "SVE2" in {
    let Accumulates = IntoSum in
      def CMla : Plain<"cmla_x", Int, "TTTTi", ComplexMultiplyAdd<Mla, Mls>.Meaning>;
    def QRDCMlaH : Plain<"sqrdcmlah_x", Int, "TTTTi", ComplexMultiplyAdd<QRDMlaH, QRDMlsH>.Meaning>;
  }
}
