// What an analysis may ask about the function around an instruction.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_SURROUNDINGS_H
#define SVEFOLD_INTRINSICS_ANALYSIS_SURROUNDINGS_H

#include "intrinsics/Target.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PassManager.h"

namespace svefold {

struct Surroundings {
  const Target &Machine;
  const llvm::DominatorTree &Dominators;
  llvm::FunctionAnalysisManager &Analyses;
};

} // namespace svefold

#endif
