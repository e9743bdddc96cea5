// Moves invariant SVE operations out of loops where LICM cannot.

#ifndef SVEFOLD_LOOPS_HOIST_H
#define SVEFOLD_LOOPS_HOIST_H

#include "llvm/Analysis/LoopInfo.h"

namespace svefold {

/// LICM misses operations in conditional code that LLVM does not know to be
/// speculatable, and those whose only changing operand is their predicate.
/// With \p KeepSmall no instruction is added. Returns whether anything moved.
bool hoistInvariants(llvm::Loop &L, llvm::LoopInfo &LI, bool KeepSmall);

} // namespace svefold

#endif
