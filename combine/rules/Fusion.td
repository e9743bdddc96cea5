// Fusion into the target's instructions. Instruction selection makes bcax, bsl,
// aba and sra of generic IR by itself.

def fuse_mla : Rule<(Add $a, (Mul $x, $y)), (Mla $a, $x, $y)>;
def fuse_mls : Rule<(Sub $a, (Mul $x, $y)), (Mls $a, $x, $y)>;

// An amount that an instruction's immediate can be.
def in_shift_range : Macro<(of $n), (ult (sub $n, 1), (sub width, 1))>;
def amount : Macro<(of $n), (ucast $n, i32)>;

// InstCombine rewrites these before the select stage could see them.
defm fuse_hadd : Rules<(Add (And $x, $y), (Shr (Eor $x, $y), 1)), (HAdd $x, $y)>;
defm fuse_rhadd : Rules<(Sub (Orr $x, $y), (Shr (Eor $x, $y), 1)), (RHAdd $x, $y)>;

defm fuse_rsra : Rules<(Add $a, (RShr $x, imm:$n)), (RSra $a, $x, $n)>;
defm aba_onto_zero : Rules<(Aba 0, $x, $y), (Abd $x, $y)>;
def fuse_qabs : Rule<(SMax $x, (QNeg $x)), (QAbs $x)>;

let Stage = "Select" in {
  def fuse_eor3 : Rule<(Eor (Eor $x, $y), $z), (Eor3 $x, $y, $z)>;
  def fuse_bsl_const : Rule<(Orr (And $x, imm:$m), (And $y, imm:$n)), (Bsl $x, $y, $m),
                            (eq $m, (not $n))>;
  def fuse_nbsl : Rule<(Not (Bsl $x, $y, $m)), (NBsl $x, $y, $m)>;
  def fuse_bsl1n : Rule<(Bsl (Not $x), $y, $m), (Bsl1N $x, $y, $m)>;
  def fuse_bsl2n : Rule<(Bsl $x, (Not $y), $m), (Bsl2N $x, $y, $m)>;
  def fuse_nand : Rule<(Not (And $x, $y)), (NBsl $x, $y, $y)>;
  def fuse_nor : Rule<(Not (Orr $x, $y)), (NBsl $x, $y, $x)>;
  def fuse_abd : Rule<(Abs (Sub $x, $y)), (SAbd $x, $y), (and (halfway $x), (halfway $y))>;
}

// The two halves of a rotate or an insert share no bit, so any of these joins them.
foreach join = [Orr, Eor, Add] in {
  defvar name = NameOf<join>.Text;
  def "fuse_xar_" # name
      : Rule<(join (Lsr (Eor $x, $y), imm:$n), (Lsl (Eor $x, $y), imm:$m)),
             (Xar $x, $y, (amount $n)), (and (in_shift_range $n), (eq (add $n, $m), width))>;
  foreach swap = [RevB, RevH, RevW] in {
    defvar half = !cond(!eq(swap, RevB): 8, !eq(swap, RevH): 16, true: 32);
    def "fuse_" # NameOf<swap>.Text # "_" # name
        : Rule<(join (Lsr $x, imm:$n), (Lsl $x, $n)), (swap $x), (and (eq $n, half), (eq (add $n, $n), width))>;
  }
  let Stage = "Select" in {
    def "fuse_sli_" # name
        : Rule<(join $a, (Lsl $x, imm:$n)), (Sli $a, $x, (amount $n)),
               (and (in_shift_range $n), (eq (shift_right $a, $n), 0))>;
    def "fuse_sri_" # name
        : Rule<(join $a, (Lsr $x, imm:$n)), (Sri $a, $x, (amount $n)),
               (and (in_shift_range $n), (eq (shift_left $a, $n), 0))>;
  }
}
let Stage = "Select" in {
  def sli_needs_no_mask : Rule<(Sli (And $a, imm:$m), $x, imm:$n), (Sli $a, $x, $n),
      (eq (or $m, (shift_left -1, (ucast $n, $m))), -1)>;
  def sri_needs_no_mask : Rule<(Sri (And $a, imm:$m), $x, imm:$n), (Sri $a, $x, $n),
      (eq (or $m, (shift_right -1, (ucast $n, $m))), -1)>;
}
