// The parts that a row can play for the analyses. Each repeats something that
// follows from the row's meaning, in a form that is quick to ask about, and
// the tests hold the two against each other.

// The running value, which is one of `operands`, is combined with something
// that does not depend on it. `kind` is an llvm::RecurKind.
class Into<string kind, string operands> {
  string Kind = kind;
  string Operands = operands;
}
def NoAccumulation : Into<"None", "">;
def IntoSum : Into<"Add", "a">;
def IntoFloatSum : Into<"FAdd", "a">;

// The row only moves the bytes of `inputs`. MoveKind in Table.h has the kinds,
// and says what `amount` and the operand `control` mean to each.
class Move<string kind, string inputs, int amount = 0, string control = "", int group = 1> {
  string Kind = kind;
  string Inputs = inputs;
  int Amount = amount;
  string Control = control;
  // How many neighbouring lanes move as one.
  int Group = group;
}
def NoMovement : Move<"None", "">;

// The row accesses memory, at addresses formed as `kind` says (AddressKind in
// Table.h). Its operands are what it stores, a predicate, and the address.
class At<string kind, bit nonTemporal = false> {
  string Kind = kind;
  bit NonTemporal = nonTemporal;
}
def NoAddressing : At<"None">;
