// A multiply by a reciprocal equals a division for a reason that the solver
// cannot find, so it is told.

#ifndef SVEFOLD_TOOLS_VERIFIER_DECIDE_QUOTIENTS_H
#define SVEFOLD_TOOLS_VERIFIER_DECIDE_QUOTIENTS_H

#include "tools/verifier/terms/Expr.h"

namespace svefold::verify {

/// Truths that tie together the divisions, multiplies and shifts of \p Parts.
std::vector<Expr> factsOfQuotients(Terms &T, llvm::ArrayRef<Expr> Parts);

} // namespace svefold::verify

#endif
