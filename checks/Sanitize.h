// AddressSanitizer checks generic masked accesses, but no SVE intrinsic.

#ifndef SVEFOLD_CHECKS_SANITIZE_H
#define SVEFOLD_CHECKS_SANITIZE_H

#include "llvm/IR/PassManager.h"

namespace svefold {

/// Lowers every memory intrinsic of a sanitized function, whatever that costs
/// and at every optimisation level. It runs after selection, which would undo
/// it.
struct ExposeAccessesPass : llvm::PassInfoMixin<ExposeAccessesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

} // namespace svefold

#endif
