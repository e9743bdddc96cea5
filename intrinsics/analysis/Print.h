// Passes that write what the analyses find to standard error, for tests and
// for debugging.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_PRINT_H
#define SVEFOLD_INTRINSICS_ANALYSIS_PRINT_H

#include "llvm/IR/PassManager.h"
#include "llvm/IR/Value.h"
#include "llvm/Support/Printable.h"

namespace svefold {

/// Prints \p V as it appears among an instruction's operands.
llvm::Printable asOperand(const llvm::Value *V);

struct PrintOperationsPass : llvm::PassInfoMixin<PrintOperationsPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
  static llvm::StringRef name() { return "print<svefold-operations>"; }
  static bool isRequired() { return true; }
};

struct PrintAccessesPass : llvm::PassInfoMixin<PrintAccessesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
  static llvm::StringRef name() { return "print<svefold-accesses>"; }
  static bool isRequired() { return true; }
};

/// Each predicate, with how it lies to the earlier ones.
struct PrintPredicatesPass : llvm::PassInfoMixin<PrintPredicatesPass> {
  llvm::PreservedAnalyses run(llvm::Function &F,
                              llvm::FunctionAnalysisManager &AM);
  static llvm::StringRef name() { return "print<svefold-predicates>"; }
  static bool isRequired() { return true; }
};

} // namespace svefold

#endif
