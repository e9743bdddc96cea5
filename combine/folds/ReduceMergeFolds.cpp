// Two reductions whose results are combined, as one reduction.

#include "combine/Folds.h"
#include "combine/folds/Reduction.h"
#include "combine/permute/Shuffle.h"
#include "intrinsics/analysis/Facts.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// How many low bits of the integer \p I its users see.
static unsigned bitsSeen(const Instruction &I) {
  unsigned Bits = 0;
  for (const User *U : I.users()) {
    const APInt *Kept;
    Bits = std::max(
        Bits, match(U, m_And(m_Value(), m_APInt(Kept))) ? Kept->getActiveBits()
              : isa<TruncInst>(U) && !cast<TruncInst>(U)->getNoWrapKind()
                  ? U->getType()->getScalarSizeInBits()
                  : I.getType()->getScalarSizeInBits());
  }
  return Bits;
}

/// Whether the lanes of two sums can be added or subtracted first.
static bool sumsMerge(const Instruction &Join, const Reduction &A,
                      const Reduction &B) {
  if (bitsSeen(Join) <= A.element()->getScalarSizeInBits())
    return true;
  ConstantRange X = factsOf(A.Vector, A.Mask).Range,
                Y = factsOf(B.Vector, B.Mask).Range;
  return Join.getOpcode() == Instruction::Add && A.Kind == B.Kind &&
         (A.Kind->Signed ? X.signedAddMayOverflow(Y)
                         : X.unsignedAddMayOverflow(Y)) ==
             ConstantRange::OverflowResult::NeverOverflows;
}

/// Whether the vector of \p R can stay in a register until \p Join.
static bool isCloseTo(const Reduction &R, const Instruction &Join) {
  constexpr unsigned MaxDistance = 32;
  const Instruction *I = R.Inst;
  for (unsigned Step = 0; I && I != &Join && Step < MaxDistance; ++Step) {
    if (isa<CallBase>(I) && !isa<IntrinsicInst>(I))
      return false;
    I = I->getNextNode();
  }
  return I == &Join;
}

/// Whether \p V is the step of \p R, on scalars.
static bool combinesLike(const Value *V, const Reduction &R) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(V))
    return R.isMinMax() && Call->getIntrinsicID() ==
                               getMinMaxReductionIntrinsicOp(R.recurrence());
  const auto *I = dyn_cast<BinaryOperator>(V);
  return I &&
         I->getOpcode() == RecurrenceDescriptor::getOpcode(R.recurrence()) &&
         (!R.isFloatSum() || I->hasAllowReassoc());
}

/// The reduction that only \p Join uses as \p V, perhaps truncated if a sum.
static std::optional<Reduction> joined(Site &At, Value *V) {
  Value *Whole = V;
  match(V, m_Trunc(m_Value(Whole)));
  std::optional<Reduction> R = asReduction(matchOperation(Whole), At.Machine);
  return R && !R->Start && R->ignoresOrder() && (V == Whole || R->isSum()) &&
                 V->hasOneUse() && Whole->hasOneUse() && isCloseTo(*R, At.Inst)
             ? R
             : std::nullopt;
}

/// One reduction for the site's operation on \p A and \p B.
static Value *merged(Site &At, const Reduction &A, const Reduction &B) {
  bool Subtracts = A.isSum() && At.Inst.getOpcode() == Instruction::Sub;
  if (A.step() != B.step() || A.Vector->getType() != B.Vector->getType() ||
      !(Subtracts || combinesLike(&At.Inst, A)))
    return nullptr;
  if (isa<FPMathOperator>(At.Inst))
    At.B.setFastMathFlags(At.Inst.getFastMathFlags() &
                          A.Inst->getFastMathFlags() &
                          B.Inst->getFastMathFlags());
  if (A.Vector == B.Vector && A.Kind == B.Kind && A.Mask && B.Mask &&
      !Subtracts && (A.isIdempotent() || areDisjoint(A.Mask, B.Mask)))
    return A.of(At, At.B.CreateOr(A.Mask, B.Mask), A.Vector);
  if (!isSubset(A.Mask, B.Mask) || !isSubset(B.Mask, A.Mask))
    return nullptr;

  // Both halves of one vector, widened as the sum would widen them.
  std::optional<Shuffle> X = matchShuffle(A.Vector), Y = matchShuffle(B.Vector);
  if (X && Y && X->Kind == MoveKind::Unpack && Y->Kind == MoveKind::Unpack &&
      X->Inputs == Y->Inputs && X->Amount != Y->Amount && !A.Mask &&
      A.isSum() && !Subtracts && A.Kind == B.Kind && X->Signed == Y->Signed &&
      X->Signed == A.Kind->Signed)
    return A.of(At, nullptr, X->Inputs[0]);
  if (A.isSum() && !sumsMerge(At.Inst, A, B))
    return nullptr;
  return A.of(At, A.Mask,
              At.build(Subtracts ? RowId::Sub : A.step(), A.Vector->getType(),
                       {A.Vector, B.Vector}, A.Mask));
}

static Value *reduceTogether(Site &At) {
  Instruction &Join = At.Inst;
  if (Join.getType()->isVectorTy() ||
      !(isa<BinaryOperator>(Join) ||
        (isa<IntrinsicInst>(Join) &&
         cast<IntrinsicInst>(Join).arg_size() == 2)))
    return nullptr;
  auto Merge = [&](const Reduction &A, Value *Other) -> Value * {
    std::optional<Reduction> B = joined(At, Other);
    Value *Both = B ? merged(At, A, *B) : nullptr;
    return Both ? At.B.CreateTrunc(Both, Join.getType()) : nullptr;
  };
  for (unsigned Side : {0, 1}) {
    std::optional<Reduction> A = joined(At, Join.getOperand(Side));
    if (!A)
      continue;
    Value *Other = Join.getOperand(1 - Side);
    if (Value *Both = Side == 0 ? Merge(*A, Other) : nullptr)
      return Both;
    // In a longer chain, the other reduction lies one link down.
    if (!combinesLike(&Join, *A) || !combinesLike(Other, *A) ||
        !Other->hasOneUse())
      continue;
    auto *Link = cast<Instruction>(Other);
    for (unsigned Inner : {0, 1})
      if (Value *Both = Merge(*A, Link->getOperand(Inner))) {
        Value *Rest = Link->getOperand(1 - Inner);
        return A->isMinMax()
                   ? At.B.CreateBinaryIntrinsic(
                         cast<IntrinsicInst>(Join).getIntrinsicID(), Rest, Both)
                   : At.B.CreateBinOp(cast<BinaryOperator>(Join).getOpcode(),
                                      Rest, Both);
      }
  }
  return nullptr;
}

ArrayRef<Fold> reduceMergeFolds() {
  static const Fold Folds[] = {
      {{"reduce_together", "reduce",
        "op(reduce(pg, x), reduce(pg, y)) -> reduce(pg, op(x, y))"},
       reduceTogether},
  };
  return Folds;
}

} // namespace svefold
