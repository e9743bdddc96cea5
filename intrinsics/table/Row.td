// What a row of the table states, and the families that rows come in.

defvar Int = [nxv16i8, nxv8i16, nxv4i32, nxv2i64];
defvar Int16_64 = [nxv8i16, nxv4i32, nxv2i64];
defvar Int32_64 = [nxv4i32, nxv2i64];
defvar Int8_32 = [nxv16i8, nxv8i16, nxv4i32];
defvar Int16_32 = [nxv8i16, nxv4i32];
defvar Float = [nxv8f16, nxv4f32, nxv2f64];
defvar Data = !listconcat(Int, Float, [nxv8bf16]);
defvar Bool = [nxv16i1, nxv8i1, nxv4i1, nxv2i1];

// One intrinsic of a row. `layout` has a letter for each of its arguments:
// a to f are the row's operands, p the governing predicate, and i a value that
// only fills inactive lanes.
class Form<string name, string layout, string inactive> {
  Intrinsic Callee = !cast<Intrinsic>("int_aarch64_sve_" # name);
  string Layout = layout;
  string Inactive = inactive;
}
// Inactive lanes keep the first argument that is not the predicate.
class Merging<string name, string layout> : Form<name, layout, "Kept">;
class Zeroing<string name, string layout> : Form<name, layout, "Zero">;
class Unknown<string name, string layout> : Form<name, layout, "Unknown">;
// The meaning gives the whole result; a predicate is an operand like any other.
class Whole<string name, string layout> : Form<name, layout, "None">;

// What a row may say besides its meaning.
class Traits {
  bit Signed = false;

  // The last two operands may be swapped.
  bit Commutes = false;
  // The predicate operand says which lanes of the other operands are read.
  bit Masked = false;

  // The generic IR that stands for this row under `-svefold-lower=profitable`.
  // It must equal the meaning wherever LowerIf holds, and wherever it is
  // neither poison nor undefined. Unset, the row stays a call.
  dag Generic = ?;
  dag LowerIf = ?;

  // What every call that compiles and runs satisfies: the range of each
  // immediate, and the least vector length.
  dag Requires = ?;

  // Rough relative cost on Neoverse cores.
  int Cost = 1;
  // The extension that has the instruction (Extension in Table.h).
  string Needs = "SVE";
  // It is legal in streaming mode.
  bit Streams = true;
  // The extension that has it without a predicate, or Never.
  string Unpredicated = "Never";
  // The constants that its last operand can encode (Cost.cpp).
  string Immediate = "None";
  // How long a dependent instruction waits (LatencyClass in Table.h).
  string Latency = "ByCost";

  // Its roles (Roles.td).
  Into Accumulates = NoAccumulation;
  Move Moves = NoMovement;
  At Addresses = NoAddressing;
  // A reduction: the row that combines two lanes, and what an inactive lane
  // counts as.
  Operator Reduces = ?;
  dag Identity = ?;
  // An indexed form of this row: the last operand picks LaneGroup neighbouring
  // lanes from each 128 bits of the one before it.
  Operator Indexes = ?;
  int LaneGroup = 1;
  // A `while`: a lane is active as long as this compare holds of its operands,
  // with the first one stepping towards the second.
  string CountsWhile = "BAD_ICMP_PREDICATE";
  // It adds (1) or subtracts (-1) a count of lanes, saturating.
  int StepsBy = 0;
  // It reads its two predicates only through their conjunction.
  bit Conjoins = false;
}

// `shape` has a letter for the result and then for each operand, given the
// row's type T from `types`:
//   T  that type            P  its predicate       s  its element
//   H  half-width lanes     Q  quarter-width       U  integers as wide as T's
//   W  64-bit lanes         B  svbool_t            *  pointer
//   w  32-bit lanes         C  integers that fill T's lanes
//   x  f16 lanes   y  f32 lanes   V  bf16 lanes   J  an i32 for each lane of T
//   D  a predicate of twice the lanes             2, 3, 4  a tuple of T
//   b  i1    i  i32    l  i64    v  void
// Alternative shapes are separated by spaces.
class Row<list<ValueType> types, string shape, dag meaning, list<Form> forms>
    : Traits, Operator {
  list<ValueType> Types = types;
  string Shape = shape;
  // What an active lane computes from the operands $a to $f.
  dag Meaning = meaning;
  list<Form> Forms = forms;
}

class HasForm<string name> {
  bit Value = !exists<Intrinsic>("int_aarch64_sve_" # name);
}

// A predicated operation, with the `_x` and reversed forms that LLVM has.
class Binary<string name, list<ValueType> types, dag meaning>
    : Row<types, "TTT", meaning, !listconcat(
        [Merging<name, "pab">],
        !foreach(n, !filter(n, [name # "_u"], HasForm<n>.Value), Unknown<n, "pab">),
        !foreach(n, !filter(n, [name # "r"], HasForm<n>.Value), Merging<n, "pba">))>;

class Unary<string name, list<ValueType> types, dag meaning>
    : Row<types, "TT", meaning, [Merging<name, "ipa">]>;

// $a accumulates the product of $b and $c. The `other` form overwrites $b.
class MultiplyAdd<string name, string other, list<ValueType> types, dag meaning>
    : Row<types, "TTTT", meaning,
          [Merging<name, "pabc">, Unknown<name # "_u", "pabc">, Merging<other, "pbca">]> {
  let Commutes = true;
  let Latency = "MultiplyAdd";
}

// One intrinsic whose arguments are the operands, in order.
class Plain<string name, list<ValueType> types, string shape, dag meaning>
    : Row<types, shape, meaning,
          [Whole<name, !substr("abcdef", 0, !sub(!if(!eq(!find(shape, " "), -1),
                                                     !size(shape), !find(shape, " ")), 1))>]>;

// The signed or the unsigned row of a pair. It has traits only so that a `let`
// can cover all of a `defm`.
class Pair<string name>
    : BySign<(either !cast<Row>("S" # name), !cast<Row>("U" # name))>, Traits;

// `defm Max : Signs<"max", ...>` defines SMax, UMax and, for rules, Max.
multiclass Signs<string name, list<ValueType> types, dag meaning> {
  let Signed = true in def S#NAME : Binary<"s" # name, types, meaning>;
  def U#NAME : Binary<"u" # name, types, meaning>;
  def NAME : Pair<NAME>;
}

// The same for intrinsics whose arguments are the operands.
multiclass Twins<string name, list<ValueType> types, string shape, dag meaning> {
  let Signed = true in def S#NAME : Plain<"s" # name, types, shape, meaning>;
  def U#NAME : Plain<"u" # name, types, shape, meaning>;
  def NAME : Pair<NAME>;
}
