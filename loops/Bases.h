// Lets accesses that lie whole vectors apart use one register and `mul vl`.

#ifndef SVEFOLD_LOOPS_BASES_H
#define SVEFOLD_LOOPS_BASES_H

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolution.h"

namespace svefold {

/// In a loop that its author unrolled, addresses each run of vectors from its
/// first. Says whether it changed \p L.
bool shareBases(llvm::Loop &L, llvm::ScalarEvolution &SE);

/// Puts the `mul vl` offset of each access in \p Block next to it, where
/// instruction selection sees it. LLVM does that only for plain and masked
/// accesses, and only for eight vectors.
bool localiseOffsets(llvm::BasicBlock &Block);

} // namespace svefold

#endif
