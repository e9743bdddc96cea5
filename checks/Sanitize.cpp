#include "checks/Sanitize.h"
#include "intrinsics/Expand.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace svefold {

static bool exposeAccesses(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || !Call->mayReadOrWriteMemory())
      continue;
    if (Value *Generic = expandCall(*Call)) {
      Call->replaceAllUsesWith(Generic);
      Call->eraseFromParent();
      Changed = true;
    }
  }
  return Changed;
}

PreservedAnalyses ExposeAccessesPass::run(Module &M, ModuleAnalysisManager &) {
  bool Changed = false;
  if (M.getTargetTriple().getArch() == Triple::aarch64)
    for (Function &F : M)
      if (F.hasFnAttribute(Attribute::SanitizeAddress))
        Changed |= exposeAccesses(F);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace svefold
