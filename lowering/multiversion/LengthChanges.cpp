#include "lowering/multiversion/LengthChanges.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace svefold {

static bool keepsLength(const CallBase &Call, const TargetLibraryInfo &TLI) {
  if (auto *Asm = dyn_cast<InlineAsm>(Call.getCalledOperand()))
    return !Asm->getAsmString().contains_insensitive("svc");
  if (isa<IntrinsicInst>(Call) || Call.doesNotReturn() ||
      Call.onlyReadsMemory() || Call.onlyAccessesArgMemory())
    return true;
  const Function *Callee = Call.getCalledFunction();
  LibFunc Known;
  return Callee && (TLI.getLibFunc(*Callee, Known) ||
                    Callee->getName().starts_with("__cxa_") ||
                    Callee->getName().starts_with("llvm."));
}

SetVector<const Function *> findLengthChangers(Module &M,
                                               FunctionAnalysisManager &FAM) {
  SetVector<const Function *> Changers;
  DenseMap<const Function *, SmallVector<const Function *>> Callers;
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    const TargetLibraryInfo &TLI = FAM.getResult<TargetLibraryAnalysis>(F);
    for (const Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (!Call || keepsLength(*Call, TLI))
        continue;
      const Function *Callee = Call->getCalledFunction();
      if (!Callee || Callee->isDeclaration() || Callee->isInterposable())
        Changers.insert(&F);
      else
        Callers[Callee].push_back(&F);
    }
  }
  for (size_t I = 0; I < Changers.size(); ++I)
    Changers.insert_range(Callers.lookup(Changers[I]));
  return Changers;
}

} // namespace svefold
