// svefold-lower: intrinsic calls become generic scalable IR.

#ifndef SVEFOLD_LOWERING_LOWER_H
#define SVEFOLD_LOWERING_LOWER_H

#include "svefold/Options.h"
#include "llvm/IR/PassManager.h"

namespace svefold {

class LowerPass : public llvm::PassInfoMixin<LowerPass> {
public:
  enum When {
    /// While inlining and loop splitting may still use them, partial
    /// predicates are kept.
    Early,
    Late,
    /// Nothing is lowered that need not be; remarks say why calls stayed.
    Last,
  };
  explicit LowerPass(Lowering Mode, When Time = Late)
      : Mode(Mode), Time(Time) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
  static llvm::StringRef name() { return "svefold-lower"; }

private:
  Lowering Mode;
  When Time;
};

} // namespace svefold

#endif
