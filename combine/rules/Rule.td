// What a rule states.
//
// A rule speaks of active lanes only. Its pattern is a tree of rows, which
// matches calls in any predication form and the generic IR that rows lower to;
// an inner operation must be active wherever its user is. The leaves are
// variables, `imm:$c` for a constant splat or scalar, and literals. A name on
// a subtree, `(Add $x, $y):$sum`, lets the result reuse it. The engine tries commuted
// operands, gives the result the root's inactive lanes, checks that the target
// has its instructions, and drops a rewrite that costs more than it saves.
//
// The result is rows, with primitives on constants and scalars at the leaves.
// The condition is a primitive expression that must be sure to hold, by what is
// known of the variables' bits, ranges and classes. A rule's group is its file.

def imm;
def always;

class Rule<dag pattern, dag result, dag condition = (always)> {
  dag Pattern = pattern;
  dag Result = result;
  dag Condition = !if(!eq(!getdagop(condition), always), ?, condition);
  bit Signed = false;
  // It may grow the code or lengthen a chain, so -Os and -Oz do without it.
  bit Opinionated = false;
  // The FastMathFlags that each matched operation must carry.
  list<string> FastMath = [];
  // Combine, or Select to run only after LLVM's last simplification.
  string Stage = "Combine";
  // A name that several rules share: remarks give it, and switches take it.
  string Family = "";
}

// Makes NAME_s and NAME_u.
multiclass Rules<dag pattern, dag result, dag condition = (always)> {
  let Signed = true in def _s : Rule<pattern, result, condition>;
  def _u : Rule<pattern, result, condition>;
}

class NameOf<Row row> { string Text = !tolower(!cast<string>(row)); }
