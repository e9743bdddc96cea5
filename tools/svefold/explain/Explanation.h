// What `svefold explain` found, and its two output formats.

#ifndef SVEFOLD_TOOLS_SVEFOLD_EXPLAIN_EXPLANATION_H
#define SVEFOLD_TOOLS_SVEFOLD_EXPLAIN_EXPLANATION_H

#include "tools/svefold/Remarks.h"
#include "tools/svefold/explain/Verdict.h"
#include "llvm/Support/JSON.h"

namespace svefold {

struct FunctionExplanation {
  std::string Symbol;
  std::set<Remark> Remarks;
  /// What turned folding off.
  std::vector<std::string> Obstacles;
  /// Either is empty if only the other compiler emitted the function.
  AssemblyFunction Stock, Folded;
};

struct FileExplanation {
  std::string File;
  CommandLine Flags;
  /// The processor that the cycles are modelled for.
  std::string CPU;
  std::vector<FunctionExplanation> Functions;
};

/// Remarks name their sources relative to the compile's folder, which must be
/// the current one for both of these.
void print(const FileExplanation &File, bool AllRemarks, llvm::raw_ostream &OS);
llvm::json::Value toJSON(const FileExplanation &File);

} // namespace svefold

#endif
