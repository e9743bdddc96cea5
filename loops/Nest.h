// Takes the test for a short count out of a loop nest.

#ifndef SVEFOLD_LOOPS_NEST_H
#define SVEFOLD_LOOPS_NEST_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace svefold {

/// Copies \p L with its preheader, which must have one predecessor, and joins
/// the copy to the loop's exits. Returns its preheader, which nothing enters
/// yet.
llvm::BasicBlock *cloneVersion(llvm::Loop &L, llvm::StringRef Suffix,
                               llvm::ValueToValueMapTy &Map, llvm::LoopInfo &LI,
                               llvm::DominatorTree &DT);

/// If \p Guard, which a split made, goes the same way throughout an enclosing
/// loop, gives that loop a version for each way. Many short rows then pay for
/// the test once. Returns whether it did; \p LI and \p DT are stale if so.
bool hoistGuard(llvm::BranchInst &Guard, llvm::LoopInfo &LI,
                llvm::DominatorTree &DT);

} // namespace svefold

#endif
