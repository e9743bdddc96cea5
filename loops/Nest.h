// Takes the test for a short count out of a loop nest.

#ifndef SVEFOLD_LOOPS_NEST_H
#define SVEFOLD_LOOPS_NEST_H

#include "llvm/Analysis/LoopInfo.h"

namespace svefold {

/// If \p Guard, which a split made, goes the same way throughout an enclosing
/// loop, gives that loop a version for each way. Many short rows then pay for
/// the test once. Returns whether it did; \p LI and \p DT are stale if so.
bool hoistGuard(llvm::BranchInst &Guard, llvm::LoopInfo &LI,
                llvm::DominatorTree &DT);

} // namespace svefold

#endif
