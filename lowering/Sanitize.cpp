#include "lowering/Sanitize.h"
#include "intrinsics/Expand.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace svefold {

PreservedAnalyses ExposeAccessesPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  if (!F.hasFnAttribute(Attribute::SanitizeAddress))
    return PreservedAnalyses::all();
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !Call->mayReadOrWriteMemory())
      continue;
    if (Value *Generic = expandCall(*Call)) {
      Call->replaceAllUsesWith(Generic);
      Call->eraseFromParent();
    }
  }
  return PreservedAnalyses::allInSet<CFGAnalyses>();
}

} // namespace svefold
