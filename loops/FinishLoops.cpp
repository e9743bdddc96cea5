// Steers the back end's treatment of loops, once no IR pass is left to undo it.

#include "intrinsics/Changes.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Cost.h"
#include "intrinsics/analysis/Predicates.h"
#include "intrinsics/analysis/While.h"
#include "loops/Bases.h"
#include "loops/Broadcasts.h"
#include "loops/Chains.h"
#include "loops/Destinations.h"
#include "loops/Detours.h"
#include "loops/Hints.h"
#include "loops/LaneCounts.h"
#include "loops/Loops.h"
#include "loops/SteadyState.h"
#include "loops/VScaleMultiples.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/Dominators.h"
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

/// Whether \p I tests the bits between the lanes of a predicate. A `while`
/// clears them, but after a phi the back end does so again with an `and`.
static bool testsWholePredicate(Instruction &I) {
  if (calls(&I, RowId::PTestAny))
    return !widensFreely(I.getOperand(1));
  return calls(&I, RowId::PTestFirst) || calls(&I, RowId::PTestLast);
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
        auto &Reader = *cast<Instruction>(U);
        return !L.contains(&Reader) || isa<PHINode>(U) ||
               (lanesPerGranule(Found->getType()) < 16 &&
                testsWholePredicate(Reader));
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

/// Compares and `while`s clear the bits between their lanes, but the back end
/// forgets that at a phi. One of svbool_t needs no `and`.
static bool widenPredicatePhis(Function &F) {
  auto Widens = [](User *U) { return calls(U, RowId::ToSvbool); };
  auto ComesWide = [](Value *V) {
    return widensFreely(V) && !isa<InvokeInst>(V);
  };
  SmallVector<PHINode *> Narrow;
  for (BasicBlock &Block : F)
    for (PHINode &Phi : Block.phis())
      if (isPredicate(&Phi) && lanesPerGranule(Phi.getType()) < 16 &&
          !Block.isEHPad() && any_of(Phi.users(), Widens) &&
          all_of(Phi.incoming_values(), ComesWide))
        Narrow.push_back(&Phi);
  for (PHINode *Phi : Narrow) {
    IRBuilder<> B(Phi);
    PHINode *Wide =
        B.CreatePHI(vectorOf(B.getInt1Ty(), 16), Phi->getNumIncomingValues());
    for (auto [V, From] : zip(Phi->incoming_values(), Phi->blocks())) {
      auto *Made = dyn_cast<Instruction>(V);
      B.SetInsertPoint(Made ? Made->getNextNode() : From->getTerminator());
      int Seen = Wide->getBasicBlockIndex(From);
      Wide->addIncoming(Seen < 0 ? castPredicate(B, V, Wide->getType())
                                 : Wide->getIncomingValue(Seen),
                        From);
    }
    for (User *U : make_early_inc_range(Phi->users()))
      if (Widens(U)) {
        U->replaceAllUsesWith(Wide);
        cast<Instruction>(U)->eraseFromParent();
      }
    B.SetInsertPoint(Phi->getParent()->getFirstInsertionPt());
    Phi->replaceAllUsesWith(castPredicate(B, Wide, Phi->getType()));
    Phi->eraseFromParent();
  }
  return !Narrow.empty();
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
static void pinLaneCounts(Function &F) {
  for (Instruction &I : instructions(F))
    if (calls(&I, RowId::CntP) && I.hasOneUse() &&
        (isa<TruncInst>(I.user_back()) ||
         match(I.user_back(), m_Add(m_Value(), m_Value()))))
      pin(I);
}

PreservedAnalyses FinishLoopsPass::run(Function &F,
                                       FunctionAnalysisManager &AM) {
  auto &LI = AM.getResult<LoopAnalysis>(F);
  bool Changed = false, HasSplit = false;
  auto May = [&](StringRef Name, BasicBlock &Where) {
    return mayMake(
        {Change::Loop, Name, F, Where.getTerminator()->getDebugLoc()});
  };
  auto Try = [&](Transform Which, BasicBlock &Where,
                 function_ref<bool()> Apply) {
    if (!AddsIntrinsics || !Allowed.has(Which) || !May(nameOf(Which), Where) ||
        !Apply())
      return;
    Changed = true;
    OptimizationRemarkEmitter(&F, nullptr).emit([&] {
      return remarkOf(Which, Where);
    });
  };
  SmallVector<Loop *> Written;
  for (Loop *L : LI.getLoopsInPreorder())
    if (L->isInnermost() && L->getLoopLatch() &&
        (isSplitPart(*L) || !isAutoVectorised(*L)))
      Written.push_back(L);

  // This comes first, while ScalarEvolution is up to date.
  for (Loop *L : Written)
    if (!isSplitPart(*L))
      Try(Transform::SharedBases, *L->getHeader(), [&] {
        return shareBases(*L, AM.getResult<ScalarEvolutionAnalysis>(F));
      });
  for (Loop *L : Written) {
    HasSplit |= isSplitPart(*L);
    Changed |= May("shorten chains", *L->getLoopLatch()) && shortenChains(*L);
    if (isSplitPart(*L, SplitPart::Body)) {
      Try(Transform::VectorCounts, *L->getHeader(), [&] {
        return countInVectors(*L, LI, AM.getResult<DominatorTreeAnalysis>(F));
      });
      pinPointers(*L);
    }
    if (isSplitPart(*L, SplitPart::Tail))
      pinCounters(*L);
    if (AddsIntrinsics && May("exit on flags", *L->getLoopLatch()))
      Changed |= exitOnWhileFlags(*L);
  }
  for (Loop *L : LI.getLoopsInPreorder())
    if (!L->isInnermost())
      Try(Transform::ScalarDetours, *L->getHeader(), [&] {
        return discountScalarDetour(*L, LI,
                                    AM.getResult<DominatorTreeAnalysis>(F));
      });
  for (BasicBlock &Block : F) {
    Try(Transform::BroadcastLoads, Block,
        [&] { return broadcastFromMemory(Block, LI.getLoopFor(&Block)); });
    // The blocks that follow an unrolled body are in no loop of their own.
    if (!HasSplit && !LI.getLoopFor(&Block))
      continue;
    Try(Transform::LaneBroadcasts, Block,
        [&] { return broadcastFromLanes(Block); });
    Try(Transform::OwnDestinations, Block,
        [&] { return !F.hasOptSize() && chooseDestinations(Block); });
    if (AddsIntrinsics && Allowed.has(Transform::SharedBases) &&
        May(nameOf(Transform::SharedBases), Block))
      Changed |= localiseOffsets(Block);
  }
  if (AddsIntrinsics && !Written.empty() &&
      May("widen predicates", *Written[0]->getLoopLatch()))
    Changed |= widenPredicatePhis(F);
  if (HasSplit) {
    pinLaneCounts(F);
    simplifyVScaleMultiples(F, AM);
  }
  return Changed || HasSplit ? PreservedAnalyses::none()
                             : PreservedAnalyses::all();
}

} // namespace svefold
