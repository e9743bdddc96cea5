// Keeps functions as written: those that -svefold-skip names, and those
// annotated "svefold-off". The shield still covers them.
//
// No mark on an instruction would survive LLVM's own folds. So such a function
// is kept out of line while SVEFold works, and inlined only afterwards.

#ifndef SVEFOLD_PIPELINE_SKIP_H
#define SVEFOLD_PIPELINE_SKIP_H

#include "llvm/IR/PassManager.h"
#include "llvm/Support/GlobPattern.h"

namespace svefold {

class SkipList {
public:
  static llvm::Expected<SkipList> create(llvm::ArrayRef<std::string> Globs);

  /// A glob may match the symbol, or the name with or without its parameters,
  /// template arguments and scope.
  bool covers(const llvm::Function &F) const;
  bool mayCoverAny(const llvm::Module &M) const;

private:
  /// The patterns point into these.
  std::shared_ptr<std::vector<std::string>> Texts;
  std::vector<llvm::GlobPattern> Patterns;
};

/// Marks the functions on the list, and stops their inlining.
struct HoldSkippedPass : llvm::PassInfoMixin<HoldSkippedPass> {
  explicit HoldSkippedPass(SkipList List) : List(std::move(List)) {}
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static llvm::StringRef name() { return "svefold-hold-skipped"; }
  static bool isRequired() { return true; }

  SkipList List;
};

/// Inlines the held functions where LLVM would have.
struct InlineSkippedPass : llvm::PassInfoMixin<InlineSkippedPass> {
  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &AM);
  static llvm::StringRef name() { return "svefold-inline-skipped"; }
  static bool isRequired() { return true; }
};

/// For passes that a textual pipeline names, where nothing has been held.
struct UnlessSkipped : llvm::PassInfoMixin<UnlessSkipped> {
  explicit UnlessSkipped(SkipList List) : List(std::move(List)) {}
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM) {
    return List.covers(F) ? llvm::PreservedAnalyses::all() : Passes.run(F, AM);
  }
  void
  printPipeline(llvm::raw_ostream &OS,
                llvm::function_ref<llvm::StringRef(llvm::StringRef)> Names) {
    Passes.printPipeline(OS, Names);
  }
  static llvm::StringRef name() { return "svefold"; }
  static bool isRequired() { return true; }

  SkipList List;
  llvm::FunctionPassManager Passes;
};

} // namespace svefold

#endif
