#include "lowering/Sanitize.h"
#include "intrinsics/Expand.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace svefold {

PreservedAnalyses ExposeAccessesPass::run(Function &F,
                                          FunctionAnalysisManager &) {
  if (!F.hasFnAttribute(Attribute::SanitizeAddress) ||
      F.getParent()->getTargetTriple().getArch() != Triple::aarch64)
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
