// The passes that run the workarounds. The shield goes up before the first
// simplification of a module with SVE code, and comes down after the last.

#ifndef SVEFOLD_WORKAROUNDS_SHIELD_H
#define SVEFOLD_WORKAROUNDS_SHIELD_H

#include "workarounds/Guards.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Transforms/Scalar/LoopPassManager.h"

namespace svefold {

struct Shield {
  Workarounds Active;
  Guards Around;
};

/// Marks the module as having SVE code, if it has. Raising the shield twice is
/// as raising it once.
struct ShieldPass : Shield, llvm::PassInfoMixin<ShieldPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static llvm::StringRef name() { return "svefold-shield"; }
  static bool isRequired() { return true; }
};

/// Only the guards, for a module whose shield is up.
struct GuardsPass : Shield, llvm::PassInfoMixin<GuardsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static llvm::StringRef name() { return "svefold-guards"; }
  static bool isRequired() { return true; }
};

struct MendLoopIdiomsPass : Shield, llvm::PassInfoMixin<MendLoopIdiomsPass> {
  llvm::PreservedAnalyses run(llvm::Loop &L, llvm::LoopAnalysisManager &,
                              llvm::LoopStandardAnalysisResults &,
                              llvm::LPMUpdater &);
  static llvm::StringRef name() { return "svefold-mend-idioms"; }
  static bool isRequired() { return true; }
};

struct UnshieldPass : Shield, llvm::PassInfoMixin<UnshieldPass> {
  enum Next {
    CodeGen,
    UnoptimisedCodeGen,
    /// A link optimises the module again, perhaps without SVEFold.
    Link,
  } Before = CodeGen;

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static llvm::StringRef name() { return "svefold-unshield"; }
  static bool isRequired() { return true; }
};

/// Readies one function of a shielded module for the code generator.
struct UnshieldFunctionPass : llvm::PassInfoMixin<UnshieldFunctionPass> {
  explicit UnshieldFunctionPass(Workarounds Active)
      : Active(std::move(Active)) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &);
  static bool isRequired() { return true; }

  Workarounds Active;
};

} // namespace svefold

#endif
