// What the engine and the prover take for granted of a rule, and a user's rule
// may lack.

#ifndef SVEFOLD_TOOLS_PROVER_WELLFORMED_H
#define SVEFOLD_TOOLS_PROVER_WELLFORMED_H

#include "tools/prover/Claim.h"

namespace svefold {

/// What stands in \p R where it may not, in words; empty if nothing does.
std::string misplacedTerm(const Rule &R);
/// The same for the types of a rule that has passed that test.
std::string typeError(const Subject &S);

} // namespace svefold

#endif
