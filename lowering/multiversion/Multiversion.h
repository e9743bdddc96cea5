// Gives a function a version for each of some vector lengths.
//
// Versions are cloned once inlining is over and joined to their function after
// the last optimisation. No pass between the two looks across functions, so
// the length-agnostic code is just what it would be without versions.

#ifndef SVEFOLD_LOWERING_MULTIVERSION_MULTIVERSION_H
#define SVEFOLD_LOWERING_MULTIVERSION_MULTIVERSION_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace svefold {

llvm::Error checkVectorLengths(llvm::ArrayRef<unsigned> Lengths);

/// Records on each function the lengths that the option or its annotation asks
/// for, where a ThinLTO link will find them too.
struct RequestVersionsPass : llvm::PassInfoMixin<RequestVersionsPass> {
  explicit RequestVersionsPass(std::vector<unsigned> Lengths)
      : Lengths(std::move(Lengths)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);

  std::vector<unsigned> Lengths;
};

/// Clones the requested versions and runs \p Simplify on each.
struct CloneVersionsPass : llvm::PassInfoMixin<CloneVersionsPass> {
  explicit CloneVersionsPass(llvm::FunctionPassManager Simplify)
      : Simplify(std::move(Simplify)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);

  llvm::FunctionPassManager Simplify;
};

/// Drops the versions that gain nothing and dispatches to the others.
struct DispatchVersionsPass : llvm::PassInfoMixin<DispatchVersionsPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace svefold

#endif
