#include "loops/Hoist.h"
#include "intrinsics/Names.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace svefold {

/// An operation at least this dear is worth trading for a select.
static constexpr unsigned DearerThanSelect = 2;

/// No SVE instruction traps but for memory, or because it is illegal in
/// streaming mode, which the condition around it may have ruled out.
static bool isHarmless(Instruction &I) {
  if (!callsSVE(I))
    return isa<ScalableVectorType>(I.getType()) && !isa<PHINode>(I) &&
           !I.mayReadOrWriteMemory() && isSafeToSpeculativelyExecute(&I);
  std::optional<Operation> Op = matchOperation(&I);
  return Op &&
         !I.getFunction()->hasFnAttribute("aarch64_pstate_sm_compatible") &&
         !I.mayReadOrWriteMemory() && !I.mayHaveSideEffects();
}

/// Computes \p I for all lanes before the loop, if only its predicate changes.
static bool hoistFromUnderPredicate(Instruction &I, Loop &L, bool KeepSmall) {
  std::optional<Operation> Op = matchOperation(&I);
  if (!Op || !Op->IsCall || !Op->Kind->LaneWise || !Op->Predicate ||
      isPredicate(&I) ||
      !all_of(Op->Operands, [&](Value *V) { return L.isLoopInvariant(V); }) ||
      (Op->Inactive && (KeepSmall || Op->Kind->Cost < DearerThanSelect)))
    return false;
  Operation Whole = *Op;
  Whole.Predicate = Whole.Inactive = nullptr;
  IRBuilder<> B(L.getLoopPreheader()->getTerminator());
  if (isa<FPMathOperator>(I))
    B.setFastMathFlags(I.getFastMathFlags());
  Value *Hoisted = buildOperation(B, Whole);
  B.SetInsertPoint(&I);
  I.replaceAllUsesWith(mergeLanes(B, Op->Predicate, Hoisted, Op->Inactive));
  I.eraseFromParent();
  return true;
}

bool hoistInvariants(Loop &L, LoopInfo &LI, bool KeepSmall) {
  BasicBlock *Preheader = L.getLoopPreheader();
  if (!Preheader)
    return false;
  LoopBlocksRPO Order(&L);
  Order.perform(&LI);
  bool Changed = false;
  for (BasicBlock *Block : Order) {
    // Inner loops have been through this already.
    if (LI.getLoopFor(Block) != &L)
      continue;
    for (Instruction &I : make_early_inc_range(*Block)) {
      if (!isHarmless(I))
        continue;
      if (!L.hasLoopInvariantOperands(&I)) {
        Changed |= hoistFromUnderPredicate(I, L, KeepSmall);
        continue;
      }
      I.moveBefore(Preheader->getTerminator()->getIterator());
      I.dropUBImplyingAttrsAndMetadata();
      I.updateLocationAfterHoist();
      Changed = true;
    }
  }
  return Changed;
}

} // namespace svefold
