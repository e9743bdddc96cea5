// Rewrites the IR that stock LLVM 22's AArch64 back end compiles wrongly.

#ifndef SVEFOLD_WORKAROUNDS_BACKENDFAULTS_H
#define SVEFOLD_WORKAROUNDS_BACKENDFAULTS_H

#include "llvm/IR/Function.h"

namespace svefold {

/// Must follow the last simplification, which might bring the patterns back.
void avoidBackEndFaults(llvm::Function &F);

} // namespace svefold

#endif
