// Steers the back end's treatment of loops, once no IR pass is left to undo it.

#include "intrinsics/Operation.h"
#include "intrinsics/analysis/While.h"
#include "loops/Chains.h"
#include "loops/Hints.h"
#include "loops/Loops.h"
#include "loops/SteadyState.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// Whether the first lane of \p Predicate is the compare \p Order of its
/// operands.
static bool startsWith(Instruction &Predicate, CmpPredicate Order) {
  std::optional<While> W = matchWhile(&Predicate);
  return W && W->countsUpBelow() &&
         CmpPredicate::getMatching(Order, W->Signed ? ICmpInst::ICMP_SLT
                                                    : ICmpInst::ICMP_ULT);
}

/// Makes the next iteration's predicate at the bottom of a `for` loop, where
/// its flags do the work of the compare.
static bool exitOnWhileFlags(Loop &L) {
  BasicBlock *Header = L.getHeader(), *Latch = L.getLoopLatch(),
             *Entry = L.getLoopPredecessor();
  auto *Branch = dyn_cast<BranchInst>(Latch->getTerminator());
  CmpPredicate Order;
  Value *Next, *End;
  if (!Entry || Header->hasNPredecessorsOrMore(3) || !Branch ||
      !Branch->isConditional() || !isa<BranchInst>(Entry->getTerminator()) ||
      !L.isLoopExiting(Latch) ||
      !match(Branch->getCondition(),
             m_OneUse(m_ICmp(Order, m_Value(Next), m_Value(End)))))
    return false;
  bool Inverted = Branch->getSuccessor(0) != Header;
  if (Inverted)
    Order = ICmpInst::getInverseCmpPredicate(Order);
  if (L.isLoopInvariant(Next)) {
    std::swap(Next, End);
    Order = CmpPredicate::getSwapped(Order);
  }
  auto Found = find_if(*Header, [&](Instruction &I) {
    auto *Counter =
        startsWith(I, Order) ? dyn_cast<PHINode>(I.getOperand(0)) : nullptr;
    return Counter && Counter->getParent() == Header &&
           Counter->getIncomingValueForBlock(Latch) == Next &&
           I.getOperand(1) == End && L.isLoopInvariant(End);
  });
  // A predicate that outlives the loop would have to be copied.
  if (Found == Header->end() ||
      !is_contained({2U, 4U, 8U, 16U}, lanesPerGranule(Found->getType())) ||
      any_of(Found->users(), [&](User *U) {
        return !L.contains(cast<Instruction>(U)) || isa<PHINode>(U);
      }))
    return false;

  auto *Counter = cast<PHINode>(Found->getOperand(0));
  PHINode *Predicate =
      PHINode::Create(Found->getType(), 2, "", Header->begin());
  for (BasicBlock *From : {Entry, Latch}) {
    Instruction *Copy = Found->clone();
    Copy->setOperand(0, Counter->getIncomingValueForBlock(From));
    Copy->insertBefore(From->getTerminator()->getIterator());
    Predicate->addIncoming(Copy, From);
  }
  Found->replaceAllUsesWith(Predicate);
  Found->eraseFromParent();
  auto *Compare = cast<Instruction>(Branch->getCondition());
  IRBuilder<> B(Branch);
  Branch->setCondition(
      buildOperation(B, {&row(RowId::PTestFirst),
                         B.getInt1Ty(),
                         {ConstantInt::getTrue(Predicate->getType()),
                          Predicate->getIncomingValueForBlock(Latch)}}));
  if (Inverted)
    Branch->swapSuccessors();
  Compare->eraseFromParent();
  return true;
}

/// Hides a value from strength reduction and instruction selection, which do
/// not see through a freeze. That costs no instruction.
static void pin(Instruction &Step) {
  auto *Pinned = new FreezeInst(&Step, "", std::next(Step.getIterator()));
  Pinned->setDebugLoc(Step.getDebugLoc());
  Step.replaceUsesWithIf(Pinned, [&](Use &U) { return U.getUser() != Pinned; });
}

/// Strength reduction would rewrite an unrolled body's pointers as a base and
/// an index, and then pay an add for each to reach the other copies.
static void pinPointers(Loop &L) {
  SmallVector<Instruction *> Steps;
  bool HasOffsets = false;
  for (PHINode &Phi : L.getHeader()->phis()) {
    auto *Step = dyn_cast<GetElementPtrInst>(
        Phi.getIncomingValueForBlock(L.getLoopLatch()));
    if (!Step || Step->getPointerOperand() != &Phi)
      continue;
    Steps.push_back(Step);
    HasOffsets |= any_of(Phi.users(), [&](User *U) {
      return U != Step && isa<GetElementPtrInst>(U);
    });
  }
  if (HasOffsets)
    for (Instruction *Step : Steps)
      pin(*Step);
}

/// In a tail of several vectors an iteration, or one that multiplies its
/// counter, it would set up new bases, which so few iterations do not repay.
static void pinCounters(Loop &L) {
  auto ScalesCounter = [](Instruction &I) {
    return I.getType()->isIntegerTy() && I.getOpcode() == Instruction::Mul &&
           !isa<Constant>(I.getOperand(1));
  };
  if (count_if(*L.getHeader(), [](Instruction &I) { return isWhile(&I); }) <
          2 &&
      none_of(*L.getHeader(), ScalesCounter))
    return;
  for (PHINode &Phi : L.getHeader()->phis())
    if (auto *Step = dyn_cast<BinaryOperator>(
            Phi.getIncomingValueForBlock(L.getLoopLatch())))
      if (Phi.getType()->isIntegerTy() && L.contains(Step))
        pin(*Step);
}

/// Under an all-true predicate, `count += svcntp(...)` would become `incp`,
/// whose latency, up to 7 cycles, is then on the chain in place of an add's.
static void pinLaneCounts(Loop &L) {
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (calls(&I, RowId::CntP) && I.hasOneUse() &&
          match(I.user_back(), m_Add(m_Value(), m_Value())))
        pin(I);
}

/// Instruction selection makes one `rdvl` or `cntw` of a multiple of vscale
/// only if it is all in one block. Machine CSE merges the copies again.
static void localiseVScale(Function &F) {
  auto IsMultiple = [](Value *V) {
    return match(V, m_CombineOr(m_Shl(m_VScale(), m_ConstantInt()),
                                m_Mul(m_VScale(), m_ConstantInt())));
  };
  auto CopyOperand = [](Instruction &I, unsigned Index) {
    Instruction *Copy = cast<Instruction>(I.getOperand(Index))->clone();
    Copy->insertBefore(I.getIterator());
    Copy->setDebugLoc(I.getDebugLoc());
    I.setOperand(Index, Copy);
    return Copy;
  };
  auto IsElsewhere = [](Instruction &I, unsigned Index) {
    auto *Operand = dyn_cast<Instruction>(I.getOperand(Index));
    return Operand && Operand->getParent() != I.getParent();
  };
  for (Instruction &I : instructions(F)) {
    if (IsMultiple(&I) && IsElsewhere(I, 0))
      CopyOperand(I, 0);
    else if (match(&I, m_Neg(m_Value())) && IsMultiple(I.getOperand(1)) &&
             IsElsewhere(I, 1))
      CopyOperand(*CopyOperand(I, 1), 0);
  }
}

PreservedAnalyses FinishLoopsPass::run(Function &F,
                                       FunctionAnalysisManager &AM) {
  bool Changed = false, HasSplit = false;
  for (Loop *L : AM.getResult<LoopAnalysis>(F).getLoopsInPreorder()) {
    if (!L->isInnermost() || !L->getLoopLatch())
      continue;
    HasSplit |= isSplitPart(*L);
    if (!isSplitPart(*L) && isAutoVectorised(*L))
      continue;
    Changed |= shortenChains(*L);
    if (isSplitPart(*L, SplitPart::Body)) {
      pinPointers(*L);
      pinLaneCounts(*L);
    }
    if (isSplitPart(*L, SplitPart::Tail))
      pinCounters(*L);
    if (AddsIntrinsics)
      Changed |= exitOnWhileFlags(*L);
  }
  if (HasSplit)
    localiseVScale(F);
  if (!Changed && !HasSplit)
    return PreservedAnalyses::all();
  return PreservedAnalyses().preserveSet<CFGAnalyses>();
}

} // namespace svefold
