// The loop passes.

#ifndef SVEFOLD_LOOPS_LOOPS_H
#define SVEFOLD_LOOPS_LOOPS_H

#include "loops/Transforms.h"
#include "llvm/IR/PassManager.h"

namespace svefold {

struct LoopOptions {
  /// Cost candidates by compiling and modelling them.
  bool Search = false;
  /// The pipeline optimises for size.
  bool KeepSmall = false;
  Transforms Allowed;
};

/// svefold-loops: plans each SVE loop, and splits and unrolls those that gain.
class LoopsPass : public llvm::PassInfoMixin<LoopsPass> {
public:
  /// \p Fold simplifies the all-true bodies. \p Finish makes a search's
  /// throw-away copy ready for code generation.
  LoopsPass(LoopOptions Opts, llvm::FunctionPassManager Fold,
            llvm::FunctionPassManager Finish);

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
  static llvm::StringRef name() { return "svefold-loops"; }

private:
  enum class Level { Outer, Innermost };
  bool splitLoops(llvm::Function &F, llvm::FunctionAnalysisManager &AM,
                  Level Which, unsigned &TrialsLeft);

  LoopOptions Opts;
  llvm::FunctionPassManager Fold, Finish;
};

/// svefold-finish-loops: what must come after the last InstCombine. Shortens
/// loop-carried chains, exits on the flags of `while`, and keeps the pointers
/// of unrolled bodies as they are.
struct FinishLoopsPass : llvm::PassInfoMixin<FinishLoopsPass> {
  /// False where the output is to be generic IR.
  bool AddsIntrinsics;
  Transforms Allowed;

  explicit FinishLoopsPass(bool AddsIntrinsics = true, Transforms Allowed = {})
      : AddsIntrinsics(AddsIntrinsics), Allowed(Allowed) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
  static llvm::StringRef name() { return "svefold-finish-loops"; }
};

/// Writes each loop's plan, or why it has none, to standard error.
struct PrintPlansPass : llvm::PassInfoMixin<PrintPlansPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
  static llvm::StringRef name() { return "print<svefold-plan>"; }
  static bool isRequired() { return true; }
};

} // namespace svefold

#endif
