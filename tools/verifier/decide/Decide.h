// Decides one case: by the normal forms, then tests, then lemmas, and last the
// solver on the whole.

#ifndef SVEFOLD_TOOLS_VERIFIER_DECIDE_DECIDE_H
#define SVEFOLD_TOOLS_VERIFIER_DECIDE_DECIDE_H

#include "tools/verifier/decide/Observe.h"
#include "tools/verifier/decide/Solver.h"

namespace svefold::verify {

struct Means {
  Terms &T;
  Solver &Z;
  const Question &Q;
  const Deadline &End;
  /// Only test: what is left cannot be proved anyway.
  bool OnlyTests = false;
  /// Shorter cases are proved, so this one's lemmas are likely to be known.
  bool LemmasFirst = false;
};

constexpr llvm::StringLiteral OutOfBudget = "the solver's budget ran out";

/// Proved, Different or Undecided.
Verdict decide(const Means &With, Pair &Both);

} // namespace svefold::verify

#endif
