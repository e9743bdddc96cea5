// Sums counts of lanes in a vector, and not through `cntp`, which shares its
// pipe with the compares.

#ifndef SVEFOLD_LOOPS_LANECOUNTS_H
#define SVEFOLD_LOOPS_LANECOUNTS_H

#include "llvm/Analysis/LoopInfo.h"

namespace svefold {

/// Fewer in an iteration do not repay widening their sum.
constexpr unsigned MinCounts = 4;

/// Rewrites each `count += svcntp(...)` of the unrolled body \p L that nothing
/// reads before the loop ends, if the core gains. Says whether there was one.
bool countInVectors(llvm::Loop &L, llvm::LoopInfo &LI, llvm::DominatorTree &DT);

} // namespace svefold

#endif
