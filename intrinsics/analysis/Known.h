// Values that depend on nothing but the vector length: splats, index series,
// quadword constants, predicate patterns, and what is computed from them.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_KNOWN_H
#define SVEFOLD_INTRINSICS_ANALYSIS_KNOWN_H

#include "intrinsics/Evaluate.h"
#include "intrinsics/analysis/PairCache.h"

namespace svefold {

/// By value and length. To be cleared after each rewrite, like FactsCache.
using KnownCache = PairCache<std::optional<LaneValues>>;

/// A quick test of whether knownLanes can succeed.
bool isKnown(llvm::Value *V);

/// The lanes of \p V at \p VScale times 128 bits. Undefined lanes read as 0.
/// It looks at 24 instructions at most.
std::optional<LaneValues> knownLanes(llvm::Value *V, unsigned VScale);

} // namespace svefold

#endif
