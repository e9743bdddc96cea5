// Loads and stores.

// What 32-bit and 64-bit lanes may be in memory.
defvar Stored32 = [nxv4i8, nxv4i16, nxv4i32, nxv4f32];
defvar Stored64 = [nxv2i8, nxv2i16, nxv2i32, nxv2i64, nxv2f64];
defvar Stored = !listconcat(Stored32, Stored64);

def bytes : Macro<(of $count, $v), (mul $count, (lshr (bitsof $v), 3))>;
def twice : Macro<(of $v), (interleave $v, $v)>;
def interleave4 : Macro<(of $w, $x, $y, $z), (interleave (interleave $w, $y), (interleave $x, $z))>;
def fields2 : Macro<(of $v), (tuple (even $v), (odd $v))>;
def fields3 : Macro<(of $v), (tuple (fourth $v), (even (odd $v)), (odd (even $v)))>;
def fields4 : Macro<(of $v), (tuple (fourth $v), (even (odd $v)), (odd (even $v)), (odd (odd $v)))>;
// The back end crashes on a masked three-way interleave, so three fields are
// gathered as four, with the last one inactive.
def three_of_four : Macro<(of $p), (interleave4 $p, $p, $p, (splat 0, $p))>;
def skipping_fourth : Macro<(of $pointer, $n, $v), (ptradd $pointer, (ucast (bytes (sub $n, (lshr $n, 2)), $v), i64))>;
def field_addresses : Macro<(of $pointer, $p, $v), (skipping_fourth $pointer, (lane_number (three_of_four $p)), $v)>;
def first_bytes : Macro<(of $pointer, $p, $count),
    (load $pointer, (and $p, (ult (bytes (lane_number $p), result), $count)), result)>;

let Masked = true, Addresses = At<"Contiguous"> in {
  let Types = !listconcat(Data, [nxv8i8, nxv4i8, nxv4i16, nxv2i8, nxv2i16, nxv2i32]) in {
    def Ld1 : Plain<"ld1", [], "TP*", (load $b, $a, result)> { let Generic = Meaning; let Cost = 2; }
    def St1 : Plain<"st1", [], "vTP*", (store $a, $c, $b)> { let Generic = Meaning; }
  }
  def StNT1 : Plain<"stnt1", Data, "vTP*", (St1 $a, $b, $c)> { let Addresses = At<"Contiguous", true>; }
  let Cost = 2 in {
    def LdNT1 : Plain<"ldnt1", Data, "TP*", (Ld1 $a, $b)> { let Addresses = At<"Contiguous", true>; }
    let Addresses = At<"Quadword"> in
      def Ld1RQ : Plain<"ld1rq", Data, "TP*", (DupQLane (first_bytes $b, $a, 16), (ucast 0, i64))>;
    let Needs = "F64MM", Streams = false, Requires = (uge vscale, 2), Addresses = NoAddressing in
      def Ld1RO : Plain<"ld1ro", Data, "TP*",
          (shuffled (first_bytes $b, $a, 32), (and (lane_number $a), (sub (shl (granule $a), 1), 1)))>;
  }
  let Cost = 4 in {
    def Ld2 : Plain<"ld2_sret", Data, "2P*", (fields2 (load $b, (twice $a), result))>;
    def St2 : Plain<"st2", Data, "vTTP*", (store (interleave $a, $b), $d, (twice $c))>;
  }
  let Cost = 6 in {
    def Ld3 : Plain<"ld3_sret", Data, "3P*",
        (fields3 (load (field_addresses $b, $a, result), (three_of_four $a), result))>;
    def St3 : Plain<"st3", Data, "vTTTP*",
        (store (interleave4 $a, $b, $c, $c), (field_addresses $e, $d, $a), (three_of_four $d))>;
  }
  let Cost = 8 in {
    def Ld4 : Plain<"ld4_sret", Data, "4P*", (fields4 (load $b, (twice (twice $a)), result))>;
    def St4 : Plain<"st4", Data, "vTTTTP*", (store (interleave4 $a, $b, $c, $d), $f, (twice (twice $e)))>;
  }
}

// Ways to find each lane's address from two operands and the type accessed.
class Addressing<string kind, dag body> : Macro<(of $base, $n, $v), body> { string Kind = kind; }
def at_offset : Addressing<"Offsets", (ptradd $base, (cast $n, i64))>;
def at_index : Addressing<"Indices", (ptradd $base, (bytes (cast $n, i64), $v))>;
def at_bases : Addressing<"Bases", (inttoptr (add (ucast $base, i64), $n))>;

multiclass Scattered<string hint, string mode, list<ValueType> types, string shape, Addressing address> {
  let Addresses = At<address.Kind, !eq(hint, "nt")> in {
    def Gather # NAME : Plain<"ld" # hint # "1_gather" # mode, types, "TP" # shape,
        (load (address $b, $c, result), $a, result)>;
    def Scatter # NAME : Plain<"st" # hint # "1_scatter" # mode, types, "vTP" # shape,
        (store $a, (address $c, $d, $a), $b)>;
  }
}
// Indices of bytes are offsets, and have no instruction of their own.
defvar Indexed = !filter(type, Stored, !ne(type.ElementType.Size, 8));
defvar Indexed64 = !tail(Stored64);
let Masked = true, Cost = 8, Streams = false in {
  defm Offset : Scattered<"", "", Stored64, "*W", at_offset>;
  defm Index : Scattered<"", "_index", Indexed64, "*W", at_index>;
  defm Bases : Scattered<"", "_scalar_offset", Stored, "Cl", at_bases>;
  defm UxtwOffset : Scattered<"", "_uxtw", Stored, "*J", at_offset>;
  defm UxtwIndex : Scattered<"", "_uxtw_index", Indexed, "*J", at_index>;
  let Signed = true in {
    defm SxtwOffset : Scattered<"", "_sxtw", Stored, "*J", at_offset>;
    defm SxtwIndex : Scattered<"", "_sxtw_index", Indexed, "*J", at_index>;
  }
  let Needs = "SVE2" in {
    defm NTOffset : Scattered<"nt", "", Stored64, "*W", at_offset>;
    defm NTIndex : Scattered<"nt", "_index", Indexed64, "*W", at_index>;
    defm NTBases : Scattered<"nt", "_scalar_offset", Stored, "Cl", at_bases>;
    defm NTUxtwOffset : Scattered<"nt", "_uxtw", Stored32, "*J", at_offset>;
  }
}
