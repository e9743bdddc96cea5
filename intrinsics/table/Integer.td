// Integer arithmetic, logic and shifts.

class Lowered<string name, dag meaning> : Binary<name, Int, meaning> { let Generic = meaning; }

let Unpredicated = "SVE" in {
  let Immediate = "AddSub" in {
    let Accumulates = Into<"Add", "ab">, Commutes = true in def Add : Lowered<"add", (add $a, $b)>;
    let Accumulates = Into<"Add", "a"> in def Sub : Lowered<"sub", (sub $a, $b)>;
  }
  let Immediate = "Logical", Commutes = true in {
    let Accumulates = Into<"And", "ab">, Moves = Move<"Mask", "a", control = "b"> in
      def And : Lowered<"and", (and $a, $b)>;
    let Accumulates = Into<"Or", "ab"> in def Orr : Lowered<"orr", (or $a, $b)>;
    let Accumulates = Into<"Xor", "ab"> in def Eor : Lowered<"eor", (xor $a, $b)>;
  }
  let Accumulates = Into<"And", "a"> in def Bic : Lowered<"bic", (and $a, (not $b))>;
  def Neg : Unary<"neg", Int, (neg $a)> { let Generic = Meaning; }
}
def Not : Unary<"not", Int, (not $a)> { let Generic = Meaning; }
def Abs : Unary<"abs", Int, (abs $a)> { let Generic = Meaning; }
def CNot : Unary<"cnot", Int, (ucast (eq $a, 0), $a)>;

let Cost = 2 in {
  let Commutes = true, Unpredicated = "SVE2" in {
    let Accumulates = Into<"Mul", "ab">, Immediate = "Signed8" in def Mul : Lowered<"mul", (mul $a, $b)>;
    defm MulH : Signs<"mulh", Int, (mulh $a, $b)>;
  }
  let Accumulates = IntoSum in {
    def Mla : MultiplyAdd<"mla", "mad", Int, (add $a, (mul $b, $c))>;
    def Mls : MultiplyAdd<"mls", "msb", Int, (sub $a, (mul $b, $c))>;
  }
}

// A select hides poison but not a division's undefined behaviour, so the
// divisor itself is made safe.
let Cost = 10 in {
  def UDiv : Binary<"udiv", Int32_64, (select (eq $b, 0), 0, (udiv $a, (umax $b, 1)))> {
    let Generic = (udiv $a, $b);
    let LowerIf = (nonzero $b);
  }
  def SDiv : Binary<"sdiv", Int32_64,
      (select (ule (add $b, 1), 1), (and (neg $a), $b),
              (sdiv $a, (select (ule (add $b, 1), 1), 1, $b)))> {
    let Generic = (sdiv $a, $b);
    let LowerIf = (sgt $b, 0);
  }
}

multiclass Extreme<string name, dag meaning> {
  foreach s = ["S", "U"] in
    let Signed = !eq(s, "S"), Accumulates = Into<s # NAME, "ab">, Immediate = "Byte" in
      def s#NAME : Lowered<!tolower(s) # name, meaning>;
  def NAME : Pair<NAME>;
}
let Commutes = true in {
  defm Max : Extreme<"max", (max $a, $b)>;
  defm Min : Extreme<"min", (min $a, $b)>;
  defm Abd : Signs<"abd", Int, (sub (max $a, $b), (min $a, $b))>;
}

multiclass Saturating<string name, dag meaning> {
  foreach s = ["S", "U"] in
    def s#NAME : Binary<!tolower(s) # name, Int, meaning> {
      let Signed = !eq(s, "S");
      let Forms = !listconcat(Binary<!tolower(s) # name, Int, meaning>.Forms,
                              [Whole<!tolower(s) # name # "_x", "ab">]);
      let Generic = meaning;
      let Needs = "SVE2"; // for the predicated forms
      let Unpredicated = "SVE";
      let Immediate = "Unsigned8Shifted";
    }
  def NAME : Pair<NAME>;
}
let Commutes = true in defm QAdd : Saturating<"qadd", (addsat $a, $b)>;
defm QSub : Saturating<"qsub", (subsat $a, $b)>;

// Shifts past the width saturate.
def shift_left : Macro<(of $x, $n), (select (ult $n, width), (shl $x, $n), 0)>;
def shift_right : Macro<(of $x, $n), (select (ult $n, width), (lshr $x, $n), 0)>;
def shift_signed : Macro<(of $x, $n), (ashr $x, (umin $n, (sub width, 1)))>;
let LowerIf = (ult $b, width), Immediate = "Shift" in {
  let Moves = Move<"ShiftLeft", "a", control = "b"> in
    def Lsl : Binary<"lsl", Int, (shift_left $a, $b)> { let Generic = (shl $a, $b); }
  let Moves = Move<"ShiftRight", "a", control = "b"> in {
    def Lsr : Binary<"lsr", Int, (shift_right $a, $b)> { let Generic = (lshr $a, $b); }
    def Asr : Binary<"asr", Int, (shift_signed $a, $b)> { let Generic = (ashr $a, $b); let Signed = true; }
  }
}
def Shr : BySign<(either Asr, Lsr)>;
// Divides by 2 to the power of $b, from 1 to the width, rounding towards zero.
def Asrd : Row<Int, "TTi",
    (select (slt $a, 0), (neg (shift_right (neg $a), (ucast $b, $a))),
                         (shift_right $a, (ucast $b, $a))),
    [Merging<"asrd", "pab">]> {
  let Requires = (between $b, 1, (bitsof $a));
}

def Clz : Unary<"clz", Int, (ctlz $a)> { let Generic = Meaning; }
def Cls : Unary<"cls", Int, (sub (ctlz (xor $a, (ashr $a, (sub width, 1)))), 1)>;
def Cnt : Row<!listconcat(Int, Float, [nxv8bf16]), "UT", (ctpop (bitsin $a)), [Merging<"cnt", "ipa">]>;
def RBit : Unary<"rbit", Int, (bitreverse $a)> { let Generic = Meaning; }
let Moves = Move<"Mirror", "a", 1> in
  def RevB : Unary<"revb", Int16_64, (bswap $a)> { let Generic = Meaning; }
def rotate : Macro<(of $x, $n), (or (shl $x, $n), (lshr $x, (sub width, $n)))>;
let Moves = Move<"Mirror", "a", 4> in def RevW : Unary<"revw", [nxv2i64], (rotate $a, 32)>;
// Reversing all bytes and then each pair's leaves the pairs reversed.
def low_bytes : Macro<(of $x), (ucast (ucast 0x00ff00ff00ff00ff, i64), $x)>;
let Moves = Move<"Mirror", "a", 2> in def RevH : Unary<"revh", Int32_64,
    (or (shl (and (bswap $a), (low_bytes $a)), 8), (and (lshr (bswap $a), 8), (low_bytes $a)))>;

multiclass Extend<string size, ValueType from, list<ValueType> types> {
  let Moves = Move<"Extend", "a", !div(from.Size, 8)> in {
    let Signed = true in def Sxt#NAME : Unary<"sxt" # size, types, (scast (ucast $a, from), $a)>;
    def Uxt#NAME : Unary<"uxt" # size, types, (and $a, !sub(!shl(1, from.Size), 1))>;
  }
}
defm B : Extend<"b", i8, Int16_64>;
defm H : Extend<"h", i16, Int32_64>;
defm W : Extend<"w", i32, [nxv2i64]>;

let Needs = "SVE2" in {
  let Commutes = true in {
    defm HAdd : Signs<"hadd", Int, (add (and $a, $b), (shr (xor $a, $b), 1))>;
    defm RHAdd : Signs<"rhadd", Int, (sub (or $a, $b), (shr (xor $a, $b), 1))>;
  }
  defm HSub : Signs<"hsub", Int, (sub (shr (xor $a, $b), 1), (and (not $a), $b))>;
}

// The address of element $b of an array at $a.
let Streams = false in foreach size = [0, 1, 2, 3] in
  def Adr # !substr("BHWD", size, 1)
      : Plain<"adr" # !substr("bhwd", size, 1), Int32_64, "TTT", (add $a, (shl $b, size))>;

let Needs = "SVE2p1" in defm Clamp : Twins<"clamp", Int, "TTTT", (clamp $a, $b, $c)>;
