#include "loops/Cases.h"
#include "loops/Hints.h"
#include "loops/Nest.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace svefold {

/// Instructions in the loop, and in all the further copies of its shared part.
static constexpr unsigned MaxSize = 1000, MaxGrowth = 600;
static constexpr unsigned MaxCases = 20;

Instruction *invariantChoice(const Loop &L, const DominatorTree &DT) {
  if (!L.isLoopSimplifyForm() || !L.isSafeToClone() ||
      hasDisableAllTransformsHint(&L))
    return nullptr;
  Instruction *Choice = nullptr;
  for (BasicBlock *Block : L.blocks()) {
    Instruction *End = Block->getTerminator();
    if (!isa<BranchInst, SwitchInst>(End) || any_of(*Block, [](Instruction &I) {
          auto *Call = dyn_cast<CallBase>(&I);
          return I.getType()->isTokenTy() || (Call && Call->isConvergent());
        }))
      return nullptr;
    if (End->getNumSuccessors() > 1 && End->getNumSuccessors() <= MaxCases &&
        L.isLoopInvariant(End->getOperand(0)) &&
        !isa<Constant>(End->getOperand(0)) &&
        DT.dominates(Block, L.getLoopLatch()) &&
        (!Choice || End->getNumSuccessors() > Choice->getNumSuccessors()))
      Choice = End;
  }
  if (!Choice)
    return nullptr;
  unsigned Size = 0, Shared = 0;
  for (BasicBlock *Block : L.blocks()) {
    Size += Block->size();
    if (none_of(successors(Choice), [&](BasicBlock *Case) {
          return Case->getUniquePredecessor() && DT.dominates(Case, Block);
        }))
      Shared += Block->size();
  }
  return Size <= MaxSize &&
                 Shared * (Choice->getNumSuccessors() - 1) <= MaxGrowth
             ? Choice
             : nullptr;
}

/// A condition that takes \p Choice to its successor \p Index. Null for the
/// default of a switch that has a case for every value.
static ConstantInt *conditionFor(Instruction &Choice, unsigned Index) {
  auto *Ty = cast<IntegerType>(Choice.getOperand(0)->getType());
  auto *Switch = dyn_cast<SwitchInst>(&Choice);
  if (!Switch)
    return ConstantInt::get(Ty, !Index);
  if (Index)
    return SwitchInst::CaseIt::fromSuccessorIndex(Switch, Index)
        ->getCaseValue();
  for (uint64_t Value = 0; isUIntN(Ty->getBitWidth(), Value); ++Value)
    if (Switch->findCaseValue(ConstantInt::get(Ty, Value)) ==
        Switch->case_default())
      return ConstantInt::get(Ty, Value);
  return nullptr;
}

void versionByCase(Loop &L, Instruction &Choice, LoopInfo &LI,
                   DominatorTree &DT) {
  BasicBlock *Test = L.getLoopPreheader();
  BasicBlock *Entry = SplitBlock(Test, Test->getTerminator(), &DT, &LI);
  markAsCase(L, Choice.getNumSuccessors());
  Instruction *Dispatch = Choice.clone();
  Dispatch->setMetadata(LLVMContext::MD_loop, nullptr);
  // The loop itself serves the first successor.
  SmallDenseMap<BasicBlock *, BasicBlock *> Entries{
      {Choice.getSuccessor(0), Entry}};
  ConstantInt *First = conditionFor(Choice, 0);
  for (unsigned Index : seq(Choice.getNumSuccessors())) {
    BasicBlock *&Version = Entries[Choice.getSuccessor(Index)];
    if (!Version) {
      ValueToValueMapTy Map;
      Version = cloneVersion(L, ".case", Map, LI, DT);
      cast<Instruction>(Map[&Choice])
          ->setOperand(0, conditionFor(Choice, Index));
    }
    Dispatch->setSuccessor(Index, Version);
  }
  // The loop may leave before it looks at the condition.
  Dispatch->setOperand(
      0, IRBuilder<>(Test->getTerminator()).CreateFreeze(Choice.getOperand(0)));
  ReplaceInstWithInst(Test->getTerminator(), Dispatch);
  if (First)
    Choice.setOperand(0, First);
  DT.recalculate(*Test->getParent());
}

} // namespace svefold
