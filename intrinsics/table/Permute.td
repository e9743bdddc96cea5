// Moving lanes.

def last_lane : Macro<(of $v), (sub (lanes $v), 1)>;
// Lengths are powers of two, so a mask keeps any index in range.
def wrapped : Macro<(of $index, $v), (and $index, (ucast (last_lane $v), $index))>;
def lane_at : Macro<(of $v, $k), (extract $v, (wrapped (ucast $k, i64), $v))>;
def shuffled : Macro<(of $v, $indices), (permute $v, (wrapped $indices, $v))>;
// Lane $k of each 128 bits, in all of that part's lanes.
def indexed : Macro<(of $v, $k),
    (permute $v, (or (and (lane_number $v), (neg (granule $v))),
                     (and (ucast $k, i16), (sub (granule $v), 1))))>;
// The same for groups of lanes that are as wide as a lane of $group.
def indexed_group : Macro<(of $v, $k, $group), (reinterpret (indexed (reinterpret $v, $group), $k), $v)>;
// For each lane of $v, the 64-bit lane of $wide that it lies in.
def spread : Macro<(of $wide, $v), (permute $wide, (lshr (mul (lane_number $v), (bitsof $v)), 6))>;

let Types = !listconcat(Data, Bool) in {
  let Moves = Move<"Zip", "ab", 0> in
    def Zip1 : Plain<"zip1", [], "TTT", (low (interleave $a, $b))>;
  let Moves = Move<"Zip", "ab", 1> in
    def Zip2 : Plain<"zip2", [], "TTT", (high (interleave $a, $b))>;
  let Moves = Move<"Unzip", "ab", 0> in
    def Uzp1 : Plain<"uzp1", [], "TTT", (even (concat $a, $b))>;
  let Moves = Move<"Unzip", "ab", 1> in
    def Uzp2 : Plain<"uzp2", [], "TTT", (odd (concat $a, $b))>;
  // The back end cannot halve a vector of 64-bit lanes.
  let Moves = Move<"Transpose", "ab", 0> in
    def Trn1 : Plain<"trn1", [], "TTT", (Zip1 (Uzp1 $a, $a), (Uzp1 $b, $b))>;
  let Moves = Move<"Transpose", "ab", 1> in
    def Trn2 : Plain<"trn2", [], "TTT", (Zip1 (Uzp2 $a, $a), (Uzp2 $b, $b))>;
}
def swap_pairs : Macro<(of $v), (Zip1 (Uzp2 $v, $v), (Uzp1 $v, $v))>;

// On svbool_t, the bits between lanes travel with their lane.
def bit_groups : Macro<(of $p, $group), (reinterpret (ucast $p, i8), $group)>;
def from_bit_groups : Macro<(of $v), (ucast (reinterpret $v, i8), i1)>;
foreach group = [i16, i32, i64] in {
  foreach op = [Zip1, Zip2, Uzp1, Uzp2, Trn1, Trn2] in
    def op # B # group.Size : Plain<!tolower(!cast<string>(op)) # "_b" # group.Size, [nxv16i1], "TTT",
        (from_bit_groups (op (bit_groups $a, group), (bit_groups $b, group)))> {
      let Moves = Move<op.Moves.Kind, "ab", op.Moves.Amount, group = !div(group.Size, 8)>;
    }
  def RevB # group.Size : Plain<"rev_b" # group.Size, [nxv16i1], "TT",
      (from_bit_groups (reverse (bit_groups $a, group)))> {
    let Moves = Move<"Reverse", "a", group = !div(group.Size, 8)>;
  }
}

// On 128-bit parts: the even and the odd 64-bit lanes move alike.
def halves : Macro<(of $x, $y), (concat (reinterpret $x, i64), (reinterpret $y, i64))>;
def quad_number : Macro<(of), (lshr (lane_number nxv2i64), 1)>;
def quads_at : Macro<(of $x, $y, $quad), (reinterpret
    (shuffled (halves $x, $y), (or (shl $quad, 1), (and (lane_number nxv2i64), 1))), $x)>;
def quad_count : Macro<(of), (ucast vscale, i16)>;
def second_if_odd : Macro<(of), (mul (and quad_number, 1), quad_count)>;
let Needs = "F64MM", Streams = false, Requires = (uge vscale, 2) in foreach part = [0, 1] in {
  defvar n = !add(part, 1);
  def Zip # n # Q : Plain<"zip" # n # "q", Data, "TTT",
      (quads_at $a, $b, (add (lshr (add quad_number, (mul quad_count, part)), 1), second_if_odd))>;
  def Uzp # n # Q : Plain<"uzp" # n # "q", Data, "TTT", (quads_at $a, $b, (or (shl quad_number, 1), part))>;
  def Trn # n # Q : Plain<"trn" # n # "q", Data, "TTT",
      (quads_at $a, $b, (add (or (and quad_number, -2), part), second_if_odd))>;
}

let Moves = Move<"Unpack", "a", 0> in {
  defm UnpkLo : Twins<"unpklo", Int16_64, "TH", (cast (low $a), (wide $a))>;
  def PUnpkLo : Plain<"punpklo", !tail(Bool), "TD", (low $a)>;
}
let Moves = Move<"Unpack", "a", 1> in {
  defm UnpkHi : Twins<"unpkhi", Int16_64, "TH", (cast (high $a), (wide $a))>;
  def PUnpkHi : Plain<"punpkhi", !tail(Bool), "TD", (high $a)>;
}

def look_up : Macro<(of $table, $index, $missing),
    (select (eq (wrapped $index, $table), $index), (shuffled $table, $index), $missing)>;
let Moves = Move<"Lookup", "a", control = "b"> in
  def Tbl : Plain<"tbl", Data, "TTU", (look_up $a, $b, 0)>;
let Needs = "SVE2" in {
  let Moves = Move<"Lookup", "ab", control = "c"> in
    def Tbl2 : Plain<"tbl2", Data, "TTTU", (look_up (concat $a, $b), $c, 0)>;
  let Moves = Move<"LookupElse", "ba", control = "c"> in
    def Tbx : Plain<"tbx", Data, "TTTU", (look_up $b, $c, $a)>;
}

// The 64-bit lanes $k and $k + 1 of $v in turn, or zeros past its end.
def lane_pair : Macro<(of $v, $k), (select (ult $k, (lanes $v)),
    (Zip1 (splat (lane_at $v, $k), $v), (splat (lane_at $v, (add $k, 1)), $v)), 0)>;
let Moves = Move<"Quadword", "a", control = "b"> in
  def DupQLane : Plain<"dupq_lane", Data, "TTl", (reinterpret (lane_pair (reinterpret $a, i64), (shl $b, 1)), $a)>;

let Moves = Move<"Insert", "ab"> in def Insr : Plain<"insr", Data, "TTs",
    (select (eq (lane_number $a), 0), $b, (permute $a, (usubsat (lane_number $a), 1)))>;
def Ext : Plain<"ext", Data, "TTTi", (permute (concat $a, $b),
    (add (lane_number $a), (ucast (select (ult (ucast $c, i64), (lanes $a)), $c, 0), i16)))> {
  let Requires = (ult $c, (mul (granule $a), 16));
  let Moves = Move<"Slide", "ab", control = "c">;
}

def active_span : Macro<(of $p), (usubsat (past_last_true $p), (first_true $p))>;
let Cost = 2 in {
  def Splice : Plain<"splice", Data, "TPTT", (permute (concat $b, $c), (add (lane_number $a),
      (select (ult (lane_number $a), (active_span $a)), (first_true $a),
              (sub (ucast (lanes $a), i16), (active_span $a)))))> {
    let Moves = Move<"Splice", "bc", control = "a">;
  }
  let Masked = true, Streams = false, Moves = Move<"Compact", "b", control = "a"> in
    def Compact : Plain<"compact", [nxv4i32, nxv2i64, nxv4f32, nxv2f64], "TPT", (compress $b, $a)>;

  // Only ClastBN reads no inactive lane: with none active, LastB reads the top one.
  let Moves = Move<"LastA", "b", control = "a"> in
    def LastA : Plain<"lasta", Data, "sPT", (lane_at $b, (past_last_true $a))>;
  let Moves = Move<"LastB", "b", control = "a"> in
    def LastB : Plain<"lastb", Data, "sPT", (lane_at $b, (sub (past_last_true $a), 1))>;
  let Moves = Move<"LastA", "cb", control = "a"> in {
    def ClastA : Plain<"clasta", Data, "TPTT", (select (reduce_or $a), (LastA $a, $c), $b)>;
    def ClastAN : Plain<"clasta_n", Data, "sPsT", (ClastA $a, $b, $c)>;
  }
  let Moves = Move<"LastB", "cb", control = "a"> in {
    def ClastB : Plain<"clastb", Data, "TPTT", (select (reduce_or $a), (LastB $a, $c), $b)>;
    def ClastBN : Plain<"clastb_n", Data, "sPsT", (ClastB $a, $b, $c)> { let Masked = true; }
  }
}
