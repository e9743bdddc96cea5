// Gives a loop a version for each case of a choice that is the same in every
// iteration, such as a `switch` on the kind of activation function.
//
// LLVM does this only at -O3, and not for many cases, since it counts the whole
// loop for each. But a version keeps just its own case.

#ifndef SVEFOLD_LOOPS_CASES_H
#define SVEFOLD_LOOPS_CASES_H

#include "llvm/Analysis/LoopInfo.h"

namespace svefold {

/// The branch, switch or select of \p L that is worth taking out of it, or
/// null.
llvm::Instruction *invariantChoice(const llvm::Loop &L,
                                   const llvm::DominatorTree &DT);

/// Leaves a constant in place of each version's condition, for SimplifyCFG.
/// \p L must be in simplified and LCSSA form. \p LI stays good for the other
/// innermost loops.
void versionByCase(llvm::Loop &L, llvm::Instruction &Choice, llvm::LoopInfo &LI,
                   llvm::DominatorTree &DT);

} // namespace svefold

#endif
