// -svefold-search: compiles and models the candidates for a loop.

#ifndef SVEFOLD_LOOPS_SEARCH_H
#define SVEFOLD_LOOPS_SEARCH_H

#include "loops/Plan.h"
#include "llvm/IR/PassManager.h"
#include <map>

namespace llvm {
class OptimizationRemarkEmitter;
} // namespace llvm

namespace svefold {

constexpr unsigned MaxTrialsPerLoop = 8, MaxTrialsPerFunction = 48,
                   MaxSearchedInstructions = 2000;

/// Modelled cycles for each iteration of the source loop.
using Measurements = std::map<Candidate, double>;

/// Measures the loop as written and the most promising of \p Candidates, each
/// on a throw-away copy of the function that \p Optimise readies for code
/// generation. Gives nothing, and says why in a remark, if it cannot.
std::optional<Measurements>
measureCandidates(const Plan &P, llvm::ArrayRef<Candidate> Candidates,
                  unsigned &TrialsLeft, llvm::FunctionAnalysisManager &AM,
                  llvm::function_ref<void(llvm::Function &)> Optimise,
                  llvm::OptimizationRemarkEmitter &ORE);

} // namespace svefold

#endif
