#include "loops/LaneCounts.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/CoreModel.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// A byte must hold an iteration's count for its lane.
static constexpr unsigned MaxCounts = 255;
/// The reduction after the loop has to be repaid within this many counts.
static constexpr double TypicalCounts = 32, MinGain = 1.1;

namespace {
/// A scalar that each iteration adds only counts of lanes to.
struct Tally {
  PHINode *Phi;
  Instruction *Sum;
  /// Of one type, in program order.
  SmallVector<CallInst *> Counts;

  Value *counted(unsigned Index) const {
    return Counts[Index]->getArgOperand(1);
  }
};

/// How the lanes of a predicate are added to a vector.
enum class Method {
  Merging,   ///< Add 1 under the predicate.
  Differing, ///< Of `x != y`: add `min(x ^ y, 1)`, with no compare at all.
};
} // namespace

static std::optional<Tally> matchTally(PHINode &Phi, BasicBlock &Body) {
  auto *Sum = dyn_cast<Instruction>(Phi.getIncomingValueForBlock(&Body));
  if (!Phi.getType()->isIntegerTy() || !Phi.hasOneUse() || !Sum ||
      Phi.getType()->getIntegerBitWidth() > 64 ||
      any_of(Sum->users(), [&](User *U) {
        return U != &Phi && cast<Instruction>(U)->getParent() == &Body;
      }))
    return std::nullopt;
  Tally Found{&Phi, Sum, {}};
  bool HasPhi = false;
  for (SmallVector<Value *> Terms{Sum}; !Terms.empty();) {
    auto *Term = dyn_cast<Instruction>(Terms.pop_back_val());
    if (!Term || Term->getParent() != &Body ||
        (Term != Sum && !Term->hasOneUse()))
      return std::nullopt;
    if (Term == &Phi)
      HasPhi = true;
    else if (Term->getOpcode() == Instruction::Add || isa<TruncInst>(Term))
      append_range(Terms, Term->operands());
    else if (calls(Term, RowId::CntP) &&
             isSubset(Term->getOperand(1), Term->getOperand(0)))
      Found.Counts.push_back(cast<CallInst>(Term));
    else
      return std::nullopt;
  }
  if (!HasPhi || Found.Counts.size() < MinCounts ||
      Found.Counts.size() > MaxCounts ||
      !all_equal(map_range(Found.Counts, [](CallInst *Count) {
        return Count->getFunctionType();
      })))
    return std::nullopt;
  sort(Found.Counts,
       [](CallInst *A, CallInst *B) { return A->comesBefore(B); });
  return Found;
}

static std::optional<Comparison> matchDifference(Value *Predicate) {
  std::optional<Comparison> Test = matchComparison(Predicate);
  if (!Test || Test->Test != CmpInst::ICMP_NE || !Predicate->hasOneUser() ||
      !isAllTrue(Test->Predicate) ||
      Test->Left->getType() != Test->Right->getType() ||
      Test->Left->getType()->getPrimitiveSizeInBits().getKnownMinValue() != 128)
    return std::nullopt;
  return Test;
}

static std::optional<Method> bestMethod(const Tally &T, BasicBlock &Body) {
  const CoreModel &Machine = CoreModel::of(*Body.getParent());
  double Count = T.Counts.size();
  Mix Scalar;
  for (Instruction &I : Body)
    if (!isa<GetElementPtrInst>(I) || any_of(I.users(), IsaPred<PHINode>))
      Scalar.add(I);
  Mix Merging = Scalar;
  Merging[Work::Count] -= Count;
  Merging[Work::Scalar] -= Count;
  Merging[Work::Simple] += Count + 1;
  Mix Differing = Merging;
  Differing[Work::Compare] -= Count;
  Differing[Work::Simple] += 2 * Count;

  bool Differs = all_of(seq<unsigned>(T.Counts.size()),
                        [&](unsigned Index) {
                          return matchDifference(T.counted(Index)).has_value();
                        }) &&
                 Machine.cycles(Differing) < Machine.cycles(Merging);
  double Before = Machine.cycles(Scalar),
         After = Machine.cycles(Differs ? Differing : Merging);
  if (After * MinGain > Before ||
      (Before - After) * TypicalCounts / Count < Machine.latency(Work::Total))
    return std::nullopt;
  return Differs ? Method::Differing : Method::Merging;
}

static Value *build(IRBuilderBase &B, RowId Id, Type *Ty,
                    ArrayRef<Value *> Operands, Value *Predicate = nullptr) {
  return buildOperation(B, {&row(Id), Ty, SmallVector<Value *, 4>(Operands),
                            Predicate, Predicate ? Operands[0] : nullptr});
}

/// The count of one iteration, in lanes as wide as the predicates'.
static Value *countIteration(IRBuilderBase &B, const Tally &T, Method How) {
  unsigned Lanes = lanesPerGranule(T.counted(0)->getType());
  Type *Ty = vectorOf(B.getIntNTy(128 / Lanes), Lanes);
  Value *One = ConstantInt::get(Ty, 1), *Sum = nullptr;
  for (auto [Index, Count] : enumerate(T.Counts)) {
    B.SetInsertPoint(Count);
    Value *Predicate = T.counted(Index);
    if (How == Method::Merging) {
      Sum = Sum ? build(B, RowId::Add, Ty, {Sum, One}, Predicate)
                : B.CreateZExt(Predicate, Ty);
      continue;
    }
    Comparison Test = *matchDifference(Predicate);
    Value *Term =
        build(B, RowId::UMin, Ty, {B.CreateXor(Test.Left, Test.Right), One});
    Sum = Sum ? B.CreateAdd(Sum, Term) : Term;
  }
  return Sum;
}

/// Adds all the lanes of \p Small to 64-bit lanes, which cannot overflow before
/// the scalar would.
static Value *widenInto(IRBuilderBase &B, Value *Total, Value *Small) {
  if (Small->getType() == Total->getType())
    return B.CreateAdd(Total, Small);
  auto Dot = [&](Value *Onto, Value *Quarters) {
    return build(B, RowId::UDot, Onto->getType(),
                 {Onto, Quarters, ConstantInt::get(Quarters->getType(), 1)});
  };
  if (Small->getType()->isIntOrIntVectorTy(8))
    Small = Dot(Constant::getNullValue(vectorOf(B.getInt32Ty(), 4)), Small);
  return Dot(Total, B.CreateBitCast(Small, vectorOf(B.getInt16Ty(), 8)));
}

static void rewrite(const Tally &T, Method How, BasicBlock &Entry,
                    BasicBlock &Exit) {
  BasicBlock *Body = T.Phi->getParent();
  IRBuilder<> B(T.Phi);
  PHINode *Total = B.CreatePHI(vectorOf(B.getInt64Ty(), 2), 2, "counts");
  Total->addIncoming(Constant::getNullValue(Total->getType()), &Entry);
  Value *Small = countIteration(B, T, How);
  Value *Next = widenInto(B, Total, Small);
  Total->addIncoming(Next, Body);

  B.SetInsertPoint(&Exit, Exit.getFirstInsertionPt());
  Value *Added = B.CreateTrunc(B.CreateAddReduce(Next), T.Phi->getType());
  Value *Result = B.CreateAdd(T.Phi->getIncomingValueForBlock(&Entry), Added);
  T.Sum->replaceUsesOutsideBlock(Result, Body);
  RecursivelyDeleteDeadPHINode(T.Phi);
}

bool countInVectors(Loop &L, LoopInfo &LI, DominatorTree &DT) {
  BasicBlock *Body = L.getHeader(), *Entry = L.getLoopPredecessor();
  if (L.getNumBlocks() != 1 || !Entry || !L.getExitBlock() ||
      !Body->hasNPredecessors(2) || !isa<BranchInst>(Body->getTerminator()))
    return false;
  SmallVector<Tally, 1> Tallies;
  for (PHINode &Phi : Body->phis())
    if (std::optional<Tally> Found = matchTally(Phi, *Body))
      Tallies.push_back(std::move(*Found));
  bool Changed = false;
  for (const Tally &T : Tallies)
    if (std::optional<Method> How = bestMethod(T, *Body)) {
      BasicBlock *Exit = L.getExitBlock();
      if (!Exit->getSinglePredecessor())
        Exit = SplitEdge(Body, Exit, &DT, &LI);
      FoldSingleEntryPHINodes(Exit);
      rewrite(T, *How, *Entry, *Exit);
      Changed = true;
    }
  return Changed;
}

} // namespace svefold
