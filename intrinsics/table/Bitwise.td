// SVE2's unpredicated three-way logic, shifts that accumulate or insert, and
// operations on single bits.

let Needs = "SVE2" in {
  def Eor3 : Plain<"eor3", Int, "TTTT", (xor (xor $a, $b), $c)> {
    let Commutes = true;
    let Accumulates = Into<"Xor", "abc">;
  }
  def Bcax : Plain<"bcax", Int, "TTTT", (xor $a, (and $b, (not $c)))> { let Accumulates = Into<"Xor", "a">; }
  def Bsl : Plain<"bsl", Int, "TTTT", (or (and $a, $c), (and $b, (not $c)))>;
  def Bsl1N : Plain<"bsl1n", Int, "TTTT", (Bsl (not $a), $b, $c)>;
  def Bsl2N : Plain<"bsl2n", Int, "TTTT", (Bsl $a, (not $b), $c)>;
  def NBsl : Plain<"nbsl", Int, "TTTT", (not (Bsl $a, $b, $c))>;

  let Requires = (between $c, 1, (bitsof $a)) in {
    def Xar : Plain<"xar", Int, "TTTi",
        (or (Lsr (xor $a, $b), (ucast $c, $a)), (Lsl (xor $a, $b), (sub width, (ucast $c, $a))))>;
    let Accumulates = IntoSum in {
      def SSra : Plain<"ssra", Int, "TTTi", (add $a, (Asr $b, (ucast $c, $a)))>;
      def USra : Plain<"usra", Int, "TTTi", (add $a, (Lsr $b, (ucast $c, $a)))>;
    }
    def Sri : Plain<"sri", Int, "TTTi",
        (or (and $a, (not (Lsr -1, (ucast $c, $a)))), (Lsr $b, (ucast $c, $a)))>;
  }
  let Requires = (ult $c, (bitsof $a)) in
    def Sli : Plain<"sli", Int, "TTTi",
        (or (and $a, (not (Lsl -1, (ucast $c, $a)))), (Lsl $b, (ucast $c, $a)))>;

  let Commutes = true, Accumulates = IntoSum in {
    def SAba : Plain<"saba", Int, "TTTT", (add $a, (SAbd $b, $c))>;
    def UAba : Plain<"uaba", Int, "TTTT", (add $a, (UAbd $b, $c))>;
  }
}
def Sra : BySign<(either SSra, USra)>;
def Aba : BySign<(either SAba, UAba)>;

def bit_at : Macro<(of $x, $k), (and (Lsr $x, (ucast $k, $x)), 1)>;

// Products without carries. A pair of lanes holds the low and the high half.
def low_partial : Macro<(of $x, $y, $k), (mul (Lsl $x, (ucast $k, $x)), (bit_at $y, $k))>;
def high_partial : Macro<(of $x, $y, $k), (mul (Lsr $x, (sub width, (ucast $k, $x))), (bit_at $y, $k))>;
def carryless_byte : Unrolled<8, xor, low_partial>;
def carryless_low : Unrolled<64, xor, low_partial>;
def carryless_high : Unrolled<64, xor, high_partial>;
let Needs = "SVE2", Commutes = true, Cost = 2 in {
  def PMul : Plain<"pmul", [nxv16i8], "TTT", (carryless_byte $a, $b)>;
  def PMullB : Plain<"pmullb_pair", [nxv16i8, nxv4i32, nxv2i64], "TTT",
      (Trn1 (carryless_low $a, $b), (carryless_high $a, $b))>;
  def PMullT : Plain<"pmullt_pair", [nxv16i8, nxv4i32, nxv2i64], "TTT",
      (Trn2 (carryless_low $a, $b), (carryless_high $a, $b))>;
}

def set_below : Macro<(of $mask, $k), (ctpop (and $mask, (not (Lsl -1, (ucast $k, $mask)))))>;
def extracted_bit : Macro<(of $x, $mask, $k), (Lsl (bit_at (and $x, $mask), $k), (set_below $mask, $k))>;
def deposited_bit : Macro<(of $x, $mask, $k), (Lsl (bit_at $x, (set_below $mask, $k)), (ucast $k, $x))>;
def extracted_bits : Unrolled<64, or, extracted_bit>;
def deposited_bits : Unrolled<64, or, deposited_bit>;
let Needs = "BitPerm", Cost = 4, Streams = false in {
  def BExt : Plain<"bext_x", Int, "TTT", (extracted_bits $a, $b)>;
  def BDep : Plain<"bdep_x", Int, "TTT", (and (deposited_bits $a, $b), $b)>;
  def BGrp : Plain<"bgrp_x", Int, "TTT", (or (BExt $a, $b), (Lsl (BExt $a, (not $b)), (ctpop $b)))>;
}
