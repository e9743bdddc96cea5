// Helps users find reads of the inactive lanes of `_x` results. Such a read
// works until an optimiser drops the predicate.

#ifndef SVEFOLD_CHECKS_UNSPECIFIEDLANES_H
#define SVEFOLD_CHECKS_UNSPECIFIEDLANES_H

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/PassManager.h"

namespace svefold {

/// The governing predicate if \p Call is an `_x` intrinsic; else null. This
/// goes by LLVM's conventions, so it covers intrinsics without a row too.
llvm::Value *predicateOfXForm(const llvm::CallBase &Call);

/// Fills the unspecified lanes with junk. It must see the front end's own IR.
struct ScramblePass : llvm::PassInfoMixin<ScramblePass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static bool isRequired() { return true; }
};

/// Warns where a reduction is certain to read unspecified lanes. It needs SSA
/// form, with nothing lowered yet.
struct WarnOfUnspecifiedLanesPass
    : llvm::PassInfoMixin<WarnOfUnspecifiedLanesPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
};

} // namespace svefold

#endif
