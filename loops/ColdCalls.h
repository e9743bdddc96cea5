// Moves the seldom-run calls of a vector routine into a function of their own.
//
// A function that takes or returns SVE values must keep z8 to z23 and p4 to
// p15, and an ordinary callee keeps none of them. One call of `logf` for a
// special case therefore makes every call of the routine save and restore all
// 28. The new function has the SVE convention, so only it does that.

#ifndef SVEFOLD_LOOPS_COLDCALLS_H
#define SVEFOLD_LOOPS_COLDCALLS_H

#include "llvm/IR/PassManager.h"

namespace svefold {

struct ColdCallsPass : llvm::PassInfoMixin<ColdCallsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static llvm::StringRef name() { return "svefold-cold-calls"; }
};

} // namespace svefold

#endif
