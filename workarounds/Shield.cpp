#include "workarounds/Shield.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/Names.h"
#include "intrinsics/StandIns.h"
#include "intrinsics/Target.h"
#include "workarounds/BackEndFaults.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAArch64.h"

using namespace llvm;

namespace svefold {

static bool isSVEIntrinsic(const Function &F) { return !sveName(&F).empty(); }

/// Applies \p Redirect to each call of an SVE intrinsic, and drops the
/// declarations that this leaves unused.
static bool redirectCalls(Module &M, function_ref<bool(CallBase &)> Redirect) {
  bool Changed = false;
  for (Function &Callee : make_early_inc_range(M)) {
    if (!isSVEIntrinsic(Callee))
      continue;
    bool Moved = Callee.getIntrinsicID() != realIntrinsic(Callee);
    for (User *U : make_early_inc_range(Callee.users()))
      Moved |= Redirect(*cast<CallBase>(U));
    if (Moved && Callee.use_empty())
      Callee.eraseFromParent();
    Changed |= Moved;
  }
  return Changed;
}

PreservedAnalyses ShieldPass::run(Module &M, ModuleAnalysisManager &) {
  if (!M.getTargetTriple().isAArch64() || none_of(M, isSVEIntrinsic))
    return PreservedAnalyses::all();
  setShielded(M, true);
  bool Changed = redirectCalls(M, [](CallBase &Call) {
    return !Call.getFunction()->hasOptNone() && useStandIn(Call);
  });
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

static bool restore(CallBase &Call) {
  if (!useRealIntrinsic(Call))
    return false;
  // The code generator still runs InstSimplify, which takes an `eorv` under a
  // constant all-true predicate for zero.
  Value *Predicate = Call.getArgOperand(0);
  if (Call.getIntrinsicID() == Intrinsic::aarch64_sve_eorv &&
      splatBits(Predicate) == 1U) {
    IRBuilder<> B(&Call);
    constexpr unsigned AllLanes = 31;
    Call.setArgOperand(0, B.CreateIntrinsic(Predicate->getType(),
                                            Intrinsic::aarch64_sve_ptrue,
                                            B.getInt32(AllLanes)));
  }
  return true;
}

void unshield(Function &F) {
  avoidBackEndFaults(F);
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      restore(*Call);
}

PreservedAnalyses UnshieldPass::run(Module &M, ModuleAnalysisManager &) {
  if (!isShielded(M))
    return PreservedAnalyses::all();
  setShielded(M, false);
  for (Function &F : M)
    if (usesSVE(F))
      avoidBackEndFaults(F);
  redirectCalls(M, restore);
  return PreservedAnalyses::none();
}

} // namespace svefold
