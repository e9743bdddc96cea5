// Keeps stock LLVM's wrong folds away from the calls that they would break,
// from the start of the pipeline to its end (intrinsics/StandIns.h).

#ifndef SVEFOLD_WORKAROUNDS_SHIELD_H
#define SVEFOLD_WORKAROUNDS_SHIELD_H

#include "llvm/IR/PassManager.h"

namespace svefold {

struct ShieldPass : llvm::PassInfoMixin<ShieldPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static llvm::StringRef name() { return "svefold-shield"; }
  static bool isRequired() { return true; }
};

struct UnshieldPass : llvm::PassInfoMixin<UnshieldPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static llvm::StringRef name() { return "svefold-unshield"; }
  static bool isRequired() { return true; }
};

/// Gives \p F its real intrinsics back, so that it can be compiled.
void unshield(llvm::Function &F);

} // namespace svefold

#endif
