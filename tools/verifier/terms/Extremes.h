// Floating-point minima and maxima as integer ones, so that their order and
// grouping vanish too.

#ifndef SVEFOLD_TOOLS_VERIFIER_TERMS_EXTREMES_H
#define SVEFOLD_TOOLS_VERIFIER_TERMS_EXTREMES_H

#include "tools/verifier/terms/Expr.h"

namespace svefold::verify {

/// \p What is `fminimum` or `fmaximum`. With \p SkipsNaN, a number beats a NaN.
Expr extreme(Terms &T, Prim What, bool SkipsNaN, Expr A, Expr B,
             llvm::Type *Ty);
/// The integer that \p E is a function of, if extreme() made it; or null.
Expr orderIn(Terms &T, Expr E);

} // namespace svefold::verify

#endif
