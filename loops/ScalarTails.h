// Keeps the vectoriser off scalar loops that run for less than a vector.
//
// Folding `svcnt*` patterns lets LLVM count such a loop, and then vectorise it.
// That gains nothing, and splits each fused multiply-add of a sum in two, which
// changes the last bits of its result.

#ifndef SVEFOLD_LOOPS_SCALARTAILS_H
#define SVEFOLD_LOOPS_SCALARTAILS_H

#include "llvm/IR/PassManager.h"

namespace svefold {

struct KeepScalarTailsPass : llvm::PassInfoMixin<KeepScalarTailsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
  static llvm::StringRef name() { return "svefold-keep-scalar-tails"; }
};

} // namespace svefold

#endif
