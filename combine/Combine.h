// svefold-combine: applies rules and folds until none fires.

#ifndef SVEFOLD_COMBINE_COMBINE_H
#define SVEFOLD_COMBINE_COMBINE_H

#include "combine/Rules.h"
#include "llvm/IR/PassManager.h"

namespace svefold {

class CombinePass : public llvm::PassInfoMixin<CombinePass> {
public:
  explicit CombinePass(RuleFilter Filter, Stage When = Stage::Combine)
      : Filter(std::move(Filter)), When(When) {}

  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
  static llvm::StringRef name() { return "svefold-combine"; }

private:
  RuleFilter Filter;
  Stage When;
};

/// svefold-idioms: the same driver, with the rewrites that go by meaning.
struct IdiomsPass : CombinePass {
  explicit IdiomsPass(RuleFilter Filter)
      : CombinePass(std::move(Filter), Stage::Idioms) {}
  static llvm::StringRef name() { return "svefold-idioms"; }
};

/// svefold-select: the same driver, with the rewrites that choose instructions.
struct SelectPass : CombinePass {
  explicit SelectPass(RuleFilter Filter)
      : CombinePass(std::move(Filter), Stage::Select) {}
  static llvm::StringRef name() { return "svefold-select"; }
};

} // namespace svefold

#endif
