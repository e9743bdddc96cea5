// The IR that stock LLVM 22 compiles wrongly, or not at all, late in its
// pipeline.

#ifndef SVEFOLD_LOWERING_BACKENDFAULTS_H
#define SVEFOLD_LOWERING_BACKENDFAULTS_H

#include "llvm/IR/Function.h"

namespace svefold {

/// Must follow the last simplification, which might bring the patterns back.
void avoidBackEndFaults(llvm::Function &F);

/// Whether \p F has a scalable load that only bitcasts use. VectorCombine
/// aborts on those, and lowering can make them.
bool breaksVectorCombine(const llvm::Function &F);

} // namespace svefold

#endif
