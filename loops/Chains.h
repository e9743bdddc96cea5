// Keeps loop-carried chains of vector operations short.

#ifndef SVEFOLD_LOOPS_CHAINS_H
#define SVEFOLD_LOOPS_CHAINS_H

#include "llvm/Analysis/LoopInfo.h"

namespace svefold {

/// Regroups each associative expression so that the value from the previous
/// iteration joins it last. \p L must have one latch. Says whether it changed.
bool shortenChains(llvm::Loop &L);

} // namespace svefold

#endif
