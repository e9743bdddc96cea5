// Lets a run over a long function pass over what the last run left as it was.
//
// A site is known by the shape of the code around it, so the choice does not
// depend on addresses. Two sites may look alike; that can only lose a rewrite.

#ifndef SVEFOLD_COMBINE_SETTLED_H
#define SVEFOLD_COMBINE_SETTLED_H

#include "llvm/IR/Instruction.h"
#include "llvm/IR/PassManager.h"

namespace svefold {

/// A function with more sites than this is long.
constexpr size_t LongFunction = 1000;

/// Takes the settled ones out of \p Sites, which are all of a long function's.
void dropSettled(llvm::SmallVectorImpl<llvm::Instruction *> &Sites,
                 llvm::FunctionAnalysisManager &AM);

/// Notes that no rewrite applies to any of \p Sites.
void settle(llvm::ArrayRef<llvm::Instruction *> Sites,
            llvm::FunctionAnalysisManager &AM);

} // namespace svefold

#endif
