// Writes predicated operations as llvm.vp.* calls.

#ifndef SVEFOLD_LOWERING_VECTORPREDICATION_H
#define SVEFOLD_LOWERING_VECTORPREDICATION_H

#include "llvm/IR/InstrTypes.h"

namespace svefold {

/// As expandCall, with each lane-wise step and reduction under the call's
/// predicate.
llvm::Value *expandCallPredicated(llvm::CallBase &Call);

/// Rewrites the scalable masked loads, stores, gathers and scatters of \p F.
/// Returns whether it had any.
bool predicateMemoryAccesses(llvm::Function &F);

} // namespace svefold

#endif
