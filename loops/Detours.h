// Tells the back end that a loop's time is in its SVE code.
//
// LLVM takes each inner loop to run 32 times. Scalar loops that deal with a
// special case, such as the diagonal of a matrix, then seem far hotter than the
// SVE code beside them, and it is that code whose registers are spilt.

#ifndef SVEFOLD_LOOPS_DETOURS_H
#define SVEFOLD_LOOPS_DETOURS_H

#include "llvm/Analysis/LoopInfo.h"

namespace svefold {

/// Marks as unlikely the branch of \p L that leads to all its inner loops, if
/// they are scalar and the other way leads to SVE loads or stores.
bool discountScalarDetour(llvm::Loop &L, const llvm::LoopInfo &LI,
                          const llvm::DominatorTree &DT);

} // namespace svefold

#endif
