#include "intrinsics/Operation.h"
#include "loops/Hints.h"
#include "loops/Loops.h"
#include "loops/SteadyState.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

namespace {
struct Leaf {
  Value *V;
  bool Negated;
};
} // namespace

/// The opcode of the associative operation that \p V is part of, or 0.
static unsigned chainOpcode(Value *V) {
  auto *Op = dyn_cast<BinaryOperator>(V);
  if (!Op || !isa<ScalableVectorType>(Op->getType()) ||
      Op->getType()->isIntOrIntVectorTy(1))
    return 0;
  if (Op->getOpcode() == Instruction::Sub)
    return Instruction::Add;
  if (Op->getOpcode() == Instruction::FSub)
    return Op->hasAllowReassoc() && Op->hasNoSignedZeros() ? Instruction::FAdd
                                                           : 0;
  return Op->isAssociative() ? Op->getOpcode() : 0;
}

/// Whether \p V is only a step towards the result of its one user.
static bool isInnerNode(Value *V) {
  if (!chainOpcode(V) || !V->hasOneUse())
    return false;
  auto *Next = cast<Instruction>(V->user_back());
  return chainOpcode(Next) == chainOpcode(V) &&
         Next->getParent() == cast<Instruction>(V)->getParent();
}

/// Whether the back end merges \p V into an add: `mla` or `usra`.
static bool mergesIntoAdd(Value *V) {
  std::optional<Operation> Op = matchOperation(V);
  return Op && V->hasOneUse() &&
         is_contained({RowId::Mul, RowId::FMul, RowId::Lsr, RowId::Asr},
                      Op->Kind->Id);
}

/// The vectors that depend on a vector from an earlier iteration, unless it
/// only counts.
static SmallSetVector<Value *, 16> carriedValues(const Loop &L) {
  SmallSetVector<Value *, 16> Carried;
  for (PHINode &Phi : L.getHeader()->phis()) {
    Value *Step;
    bool Counts = match(Phi.getIncomingValueForBlock(L.getLoopLatch()),
                        m_c_Add(m_Specific(&Phi), m_Value(Step))) &&
                  L.isLoopInvariant(Step);
    if (Phi.getType()->isVectorTy() && !Phi.getType()->isIntOrIntVectorTy(1) &&
        !Counts)
      Carried.insert(&Phi);
  }
  for (size_t Next = 0; Next < Carried.size(); ++Next)
    for (User *U : Carried[Next]->users())
      if (L.contains(cast<Instruction>(U)))
        Carried.insert(U);
  return Carried;
}

/// Reassociate adds a loop's running value first, which puts every other term,
/// and any multiply merged with one, on the chain. This adds it last.
static Value *addCarriedLast(Instruction &Root,
                             function_ref<bool(Value *)> IsCarried) {
  SmallVector<Leaf> Terms, Carried;
  FastMathFlags Flags = FastMathFlags::getFast();
  for (SmallVector<Leaf> Work{{&Root, false}}; !Work.empty();) {
    Leaf T = Work.pop_back_val();
    if (T.V != &Root && !isInnerNode(T.V)) {
      (IsCarried(T.V) ? Carried : Terms).push_back(T);
      continue;
    }
    auto *Node = cast<Instruction>(T.V);
    if (isa<FPMathOperator>(Node))
      Flags &= Node->getFastMathFlags();
    bool Subtracts = Node->getOpcode() != chainOpcode(Node);
    Work.push_back({Node->getOperand(1), T.Negated != Subtracts});
    Work.push_back({Node->getOperand(0), T.Negated});
  }
  if (Carried.size() != 1 || Carried[0].Negated ||
      is_contained(Root.operands(), Carried[0].V))
    return nullptr;

  // Terms join in the order they are computed, to keep few of them live.
  auto Position = [&](const Leaf &T) {
    auto *I = dyn_cast<Instruction>(T.V);
    return I && I->getParent() == Root.getParent() && !isa<PHINode>(I)
               ? I
               : nullptr;
  };
  llvm::stable_sort(Terms, [&](const Leaf &A, const Leaf &B) {
    return Position(B) &&
           (!Position(A) || Position(A)->comesBefore(Position(B)));
  });
  // A run of multiply-adds is as short as it gets: the first term of a separate
  // sum would cost an instruction, and the hardware forwards their results.
  auto Opcode = Instruction::BinaryOps(chainOpcode(&Root));
  bool IsSum = Opcode == Instruction::Add || Opcode == Instruction::FAdd;
  auto Seed = find_if(
      Terms, [&](const Leaf &T) { return !IsSum || !mergesIntoAdd(T.V); });
  if (Seed == Terms.end())
    return nullptr;
  std::rotate(Terms.begin(), Seed, Seed + 1);

  IRBuilder<> B(&Root);
  B.setFastMathFlags(Flags);
  auto Join = [&](Value *Left, Value *Right, bool Subtract) {
    auto Inverse =
        Opcode == Instruction::Add ? Instruction::Sub : Instruction::FSub;
    return B.CreateBinOp(Subtract ? Inverse : Opcode, Left, Right);
  };
  Leaf Sum = Terms.front();
  for (const Leaf &T : drop_begin(Terms)) {
    Instruction *After = Position(T), *Previous = Position(Sum);
    if (!After || (Previous && After->comesBefore(Previous)))
      After = Previous;
    B.SetInsertPoint(Root.getParent(),
                     After ? std::next(After->getIterator())
                           : Root.getParent()->getFirstInsertionPt());
    Sum.V = Join(Sum.V, T.V, T.Negated != Sum.Negated);
  }
  B.SetInsertPoint(&Root);
  return Join(Carried[0].V, Sum.V, Sum.Negated);
}

static bool shortenChains(Loop &L) {
  SmallSetVector<Value *, 16> Carried = carriedValues(L);
  SmallVector<WeakTrackingVH> Dead;
  for (Value *V : filter_to_vector(Carried, [](Value *V) {
         return chainOpcode(V) && !isInnerNode(V);
       })) {
    if (Value *Shorter = addCarriedLast(*cast<Instruction>(V), [&](Value *V) {
          return Carried.contains(V);
        })) {
      V->replaceAllUsesWith(Shorter);
      Carried.insert(Shorter);
      Dead.push_back(V);
    }
  }
  bool Changed = !Dead.empty();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(Dead);
  return Changed;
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

/// In a tail of several vectors an iteration, it would set up a base for each
/// vector of each array, which so few iterations do not repay.
static void pinCounters(Loop &L) {
  if (count_if(*L.getHeader(), [](Instruction &I) { return isWhile(&I); }) < 2)
    return;
  for (PHINode &Phi : L.getHeader()->phis())
    if (auto *Step = dyn_cast<BinaryOperator>(
            Phi.getIncomingValueForBlock(L.getLoopLatch())))
      if (Phi.getType()->isIntegerTy(64))
        pin(*Step);
}

/// Under an all-true predicate, `count += svcntp(...)` would become `incp`,
/// whose latency, up to 7 cycles, is then on the chain in place of an add's.
static void pinLaneCounts(Loop &L) {
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block)
      if (sveMnemonic(&I) == "cntp" && I.hasOneUse() &&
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
    if (isSplitPart(*L) || !isAutoVectorised(*L))
      Changed |= shortenChains(*L);
    if (isSplitPart(*L, SplitPart::Body)) {
      pinPointers(*L);
      pinLaneCounts(*L);
    }
    if (isSplitPart(*L, SplitPart::Tail))
      pinCounters(*L);
  }
  if (HasSplit)
    localiseVScale(F);
  if (!Changed && !HasSplit)
    return PreservedAnalyses::all();
  return PreservedAnalyses().preserveSet<CFGAnalyses>();
}

} // namespace svefold
