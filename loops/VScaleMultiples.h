// Leaves the steps and masks of a split loop, which are multiples of vscale, in
// the form of which instruction selection makes one `rdvl` or `cntw`.

#ifndef SVEFOLD_LOOPS_VSCALEMULTIPLES_H
#define SVEFOLD_LOOPS_VSCALEMULTIPLES_H

#include "llvm/IR/PassManager.h"

namespace svefold {

/// InstCombine undoes this.
void simplifyVScaleMultiples(llvm::Function &F,
                             llvm::FunctionAnalysisManager &AM);

} // namespace svefold

#endif
