// Runs a function of one block with the evaluator.

#ifndef SVEFOLD_TEST_RULES_INTERPRETER_H
#define SVEFOLD_TEST_RULES_INTERPRETER_H

#include "intrinsics/Evaluate.h"
#include "llvm/IR/Function.h"

namespace svefold {

/// What \p F returns. Lanes that are unknown, undefined or poison are empty.
LaneValues interpret(const llvm::Function &F,
                     llvm::ArrayRef<LaneValues> Arguments, unsigned VScale);

/// The lanes of each argument and instruction of \p F. \p Unspecified gives
/// those that an `_x` form leaves open.
llvm::DenseMap<const llvm::Value *, LaneValues>
interpretAll(const llvm::Function &F, llvm::ArrayRef<LaneValues> Arguments,
             unsigned VScale,
             llvm::function_ref<Lane(llvm::Type *)> Unspecified);

} // namespace svefold

#endif
