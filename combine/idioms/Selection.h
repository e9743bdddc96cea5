// Chooses the instruction that computes an expression, however that is spelt.
// Test inputs pick candidates from the catalogue, and Refinement.h proves one.

#ifndef SVEFOLD_COMBINE_IDIOMS_SELECTION_H
#define SVEFOLD_COMBINE_IDIOMS_SELECTION_H

#include "combine/idioms/Allowance.h"
#include "combine/idioms/Expression.h"
#include "intrinsics/Target.h"

namespace svefold {

/// \p E with a cheaper root that refines its own, or null. The new root reads
/// only leaves and new nodes; a select in it is a zeroing compare, and a known
/// vector repeats its first 128 bits. Answers are remembered, and stay valid
/// until the next call on this thread.
const Expression *cheaperEqual(const Expression &E, const Target &Machine,
                               Allowance &Spare);
/// The same, where it takes two instructions of which one reads the other.
const Expression *cheaperPair(const Expression &E, const Target &Machine,
                              Allowance &Spare);

} // namespace svefold

#endif
