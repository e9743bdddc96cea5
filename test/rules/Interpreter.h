// Runs a function of one block with the evaluator.

#ifndef SVEFOLD_TEST_RULES_INTERPRETER_H
#define SVEFOLD_TEST_RULES_INTERPRETER_H

#include "intrinsics/Evaluate.h"
#include "llvm/IR/Function.h"

namespace svefold {

/// What \p F returns. Lanes that are unknown, undefined or poison are empty.
LaneValues interpret(const llvm::Function &F,
                     llvm::ArrayRef<LaneValues> Arguments, unsigned VScale);

} // namespace svefold

#endif
