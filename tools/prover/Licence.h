// Holds a rule that is only true of real numbers to what its flags allow.

#ifndef SVEFOLD_TOOLS_PROVER_LICENCE_H
#define SVEFOLD_TOOLS_PROVER_LICENCE_H

#include "tools/prover/Claim.h"

namespace svefold {

/// The step of \p C that its flags do not allow, in words; empty if none.
llvm::StringRef unlicensedStep(const Claim &C);

} // namespace svefold

#endif
