// Decides claims: by testing, then by the solver, then by more testing.

#ifndef SVEFOLD_TOOLS_PROVER_PROVE_H
#define SVEFOLD_TOOLS_PROVER_PROVE_H

#include "tools/prover/Claim.h"
#include "tools/prover/Sample.h"

namespace svefold {

/// From strongest to weakest. A subject has the weakest status of its claims.
enum class Status { Proved, OverReals, Bounded, Tested, Wrong };

llvm::StringRef nameOf(Status S);

struct Verdict {
  Status Result = Status::Proved;
  /// The types that were only tested, or why the subject is wrong.
  std::string Detail;
};

/// \p Effort multiplies the solver's budget.
Verdict prove(const Subject &S, unsigned Effort = 1);

/// Inputs that meet the assumptions of \p C, if any can be found.
std::optional<Sample> findWitness(const Claim &C);

/// The element type of the claim's root, such as `i32` or `f16`.
std::string typeName(const Claim &C);

} // namespace svefold

#endif
