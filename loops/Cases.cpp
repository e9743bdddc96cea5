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
/// A select saves an instruction or two, which a large loop does not notice.
static constexpr unsigned MaxSizeForSelect = 150;

/// A choice between vectors, at least one of which is computed only for it.
static Instruction *invariantSelect(const Loop &L) {
  auto IsOwnWork = [&](Value *V) {
    return !L.isLoopInvariant(V) && !isa<PHINode>(V) && V->hasOneUse();
  };
  Instruction *Found = nullptr;
  unsigned Size = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      ++Size;
      if (!Found && isa<SelectInst>(I) && I.getType()->isScalableTy() &&
          I.getOperand(0)->getType()->isIntegerTy(1) &&
          L.isLoopInvariant(I.getOperand(0)) &&
          !isa<Constant>(I.getOperand(0)) &&
          any_of(drop_begin(I.operand_values()), IsOwnWork))
        Found = &I;
    }
  return Size <= MaxSizeForSelect ? Found : nullptr;
}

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
    return invariantSelect(L);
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

/// Settles \p Choice in \p L and, if no other value of its condition leads
/// there, all else that reads it: an unrolled body has the choice in each copy.
static void settle(Instruction &Choice, ConstantInt *Known, bool IsOnlyValue,
                   const Loop &L) {
  if (!IsOnlyValue)
    return Choice.setOperand(0, Known);
  Choice.getOperand(0)->replaceUsesWithIf(Known, [&](Use &Read) {
    return L.contains(cast<Instruction>(Read.getUser()));
  });
}

void versionByCase(Loop &L, Instruction &Choice, LoopInfo &LI,
                   DominatorTree &DT) {
  BasicBlock *Test = L.getLoopPreheader();
  BasicBlock *Entry = SplitBlock(Test, Test->getTerminator(), &DT, &LI);
  auto *Switch = dyn_cast<SwitchInst>(&Choice);
  Value *Condition = Choice.getOperand(0);
  Instruction *Dispatch = isa<SelectInst>(Choice)
                              ? BranchInst::Create(Entry, Test, Condition)
                              : Choice.clone();
  Dispatch->setMetadata(LLVMContext::MD_loop, nullptr);
  markAsCase(L, Dispatch->getNumSuccessors());
  // The loop itself serves the first successor.
  SmallDenseMap<BasicBlock *, BasicBlock *> Entries{
      {Dispatch->getSuccessor(0), Entry}};
  for (unsigned Index : seq(Dispatch->getNumSuccessors())) {
    BasicBlock *Case = Dispatch->getSuccessor(Index);
    BasicBlock *&Version = Entries[Case];
    if (!Version) {
      ValueToValueMapTy Map;
      Version = cloneVersion(L, ".case", Map, LI, DT);
      settle(*cast<Instruction>(Map[&Choice]), conditionFor(Choice, Index),
             !Switch || Switch->findCaseDest(Case),
             *LI.getLoopFor(cast<BasicBlock>(Map[L.getHeader()])));
    }
    Dispatch->setSuccessor(Index, Version);
  }
  // The loop may leave before it looks at the condition.
  Dispatch->setOperand(
      0, IRBuilder<>(Test->getTerminator()).CreateFreeze(Condition));
  bool IsTwoWay = !Switch && Entries.size() == 2;
  ReplaceInstWithInst(Test->getTerminator(), Dispatch);
  if (ConstantInt *First = conditionFor(Choice, 0))
    settle(Choice, First, IsTwoWay, L);
  DT.recalculate(*Test->getParent());
}

} // namespace svefold
