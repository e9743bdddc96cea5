#include "loops/Chains.h"
#include "intrinsics/Operation.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"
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

bool shortenChains(Loop &L) {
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

} // namespace svefold
