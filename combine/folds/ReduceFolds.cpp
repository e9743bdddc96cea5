// Reductions of few lanes, of equal lanes and of lanes that were only moved.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "combine/permute/Network.h"
#include "intrinsics/analysis/Facts.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

namespace {
struct ReductionKind {
  RowId Across;
  /// The same operation on two vectors, and on two scalars as either an
  /// instruction or an intrinsic.
  RowId LaneWise;
  unsigned Opcode;
  Intrinsic::ID Callee = Intrinsic::not_intrinsic;
};

constexpr ReductionKind Kinds[] = {
    {RowId::SAddV, RowId::Add, Instruction::Add},
    {RowId::UAddV, RowId::Add, Instruction::Add},
    {RowId::AndV, RowId::And, Instruction::And},
    {RowId::OrV, RowId::Orr, Instruction::Or},
    {RowId::EorV, RowId::Eor, Instruction::Xor},
    {RowId::SMaxV, RowId::SMax, 0, Intrinsic::smax},
    {RowId::SMinV, RowId::SMin, 0, Intrinsic::smin},
    {RowId::UMaxV, RowId::UMax, 0, Intrinsic::umax},
    {RowId::UMinV, RowId::UMin, 0, Intrinsic::umin},
    {RowId::FAddV, RowId::FAdd, Instruction::FAdd},
    {RowId::FAddA, RowId::FAdd, Instruction::FAdd},
    {RowId::FMaxV, RowId::FMax, 0, Intrinsic::maximum},
    {RowId::FMinV, RowId::FMin, 0, Intrinsic::minimum},
    {RowId::FMaxNmV, RowId::FMaxNm, 0, Intrinsic::maxnum},
    {RowId::FMinNmV, RowId::FMinNm, 0, Intrinsic::minnum},
};

struct Reduction : ReductionKind {
  Instruction *Inst;
  /// Null for all lanes.
  Value *Mask;
  Value *Vector;
  /// What `fadda` adds its lanes to; null for the others.
  Value *Start;

  Type *element() const { return Vector->getType()->getScalarType(); }
  bool isSum() const { return LaneWise == RowId::Add; }
  /// A lane that is there twice counts once.
  bool isIdempotent() const {
    return Callee || LaneWise == RowId::And || LaneWise == RowId::Orr;
  }
  bool ignoresOrder() const {
    return LaneWise != RowId::FAdd || Inst->hasAllowReassoc();
  }
  /// What an inactive lane counts as.
  Constant *identity() const;
  /// The result if \p Lane is the only one that counts.
  Value *ofOneLane(IRBuilderBase &B, Value *Lane) const;
  /// Emits the same reduction of \p Other in \p Lanes.
  Value *of(Site &At, Value *Lanes, Value *Other) const;
};
} // namespace

Constant *Reduction::identity() const {
  switch (Across) {
  case RowId::FAddA:
    return ConstantFP::getNegativeZero(element());
  case RowId::FMaxV:
  case RowId::FMinV:
    return ConstantFP::getInfinity(element(), Across == RowId::FMaxV);
  case RowId::FMaxNmV:
  case RowId::FMinNmV:
    return ConstantFP::getQNaN(element());
  case RowId::AndV:
    return Constant::getAllOnesValue(element());
  default:
    return Callee ? ConstantExpr::getIntrinsicIdentity(Callee, element())
                  : Constant::getNullValue(element());
  }
}

Value *Reduction::ofOneLane(IRBuilderBase &B, Value *Lane) const {
  if (isSum())
    return B.CreateIntCast(Lane, Inst->getType(), Across == RowId::SAddV);
  if (LaneWise == RowId::FAdd)
    return B.CreateFAdd(Start ? Start : identity(), Lane);
  return Lane;
}

Value *Reduction::of(Site &At, Value *Lanes, Value *Other) const {
  SmallVector<Value *, 3> Operands{maskOrAll(Lanes, Other->getType()), Other};
  if (Start)
    Operands.insert(Operands.begin() + 1, Start);
  return At.build(Across, Inst->getType(), Operands);
}

static std::optional<Reduction> asReduction(const std::optional<Operation> &Op,
                                            const Target &T) {
  if (!Op || Op->Ty->isVectorTy())
    return std::nullopt;
  const ReductionKind *Kind =
      find_if(Kinds, [&](const ReductionKind &K) { return Op->is(K.Across); });
  if (Kind == std::end(Kinds) || (Op->isFloatArithmetic() && !T.DefaultFloat))
    return std::nullopt;
  Value *Mask = Op->Operands.front();
  return Reduction{*Kind, Op->Inst, splatBits(Mask) == 1U ? nullptr : Mask,
                   Op->Operands.back(),
                   Op->is(RowId::FAddA) ? Op->Operands[1] : nullptr};
}

/// The scalar that \p V holds in each lane of \p Mask.
static Value *scalarIn(Value *V, Value *Mask) {
  V = insideOf(V, Mask);
  if (auto *C = dyn_cast<Constant>(V))
    return splatBits(C) ? C->getSplatValue() : nullptr;
  std::optional<Operation> Splat = matchOperation(V, RowId::Dup);
  return Splat && isSubset(Mask, Splat->Predicate) ? Splat->Operands[0]
                                                   : nullptr;
}

static Value *within(IRBuilderBase &B, Value *Mask, Value *Lanes) {
  return isSubset(Lanes, Mask) ? Lanes : B.CreateAnd(Mask, Lanes);
}

/// \p Then if a lane of \p Mask is one of \p Lanes, and otherwise \p Else.
static Value *ifAny(Site &At, Value *Mask, Value *Lanes, Value *Then,
                    Value *Else) {
  // Floating-point constants take longer to make than the reduction does.
  if (!Then->getType()->isIntegerTy())
    return nullptr;
  Value *Any = At.build(RowId::PTestAny, At.B.getInt1Ty(),
                        {maskOrAll(Mask, Lanes->getType()), Lanes});
  return At.B.CreateSelect(Any, Then, Else);
}

static Value *countLanes(Site &At, const Reduction &R) {
  if (R.Mask)
    return At.build(RowId::CntP, At.B.getInt64Ty(), {R.Mask, R.Mask});
  return At.B.CreateElementCount(
      At.B.getInt64Ty(),
      cast<VectorType>(R.Vector->getType())->getElementCount());
}

static Value *reduceNothing(Site &At) {
  std::optional<Reduction> R = asReduction(At.Op, At.Machine);
  if (!R || (!isNone(R->Mask) && scalarIn(R->Vector, R->Mask) != R->identity()))
    return nullptr;
  return R->Start ? R->Start : R->ofOneLane(At.B, R->identity());
}

static Value *reduceSplat(Site &At) {
  std::optional<Reduction> R = asReduction(At.Op, At.Machine);
  Value *Scalar = R ? scalarIn(R->Vector, R->Mask) : nullptr;
  if (!Scalar || R->Start)
    return nullptr;
  IRBuilderBase &B = At.B;
  if (R->isIdempotent())
    return hasActiveLane(R->Mask, At.Machine)
               ? Scalar
               : ifAny(At, nullptr, R->Mask, Scalar, R->identity());
  if (R->isSum()) {
    Value *Each = R->ofOneLane(B, Scalar), *Count = countLanes(At, *R);
    return match(Each, m_One()) ? Count : B.CreateMul(Count, Each);
  }
  Type *Ty = R->element();
  if (R->Across == RowId::EorV) {
    if (!R->Mask)
      return R->identity();
    return B.CreateSelect(B.CreateTrunc(countLanes(At, *R), B.getInt1Ty()),
                          Scalar, R->identity());
  }
  // Each level of the tree doubles exactly, or overflows as the product does.
  return R->Mask ? nullptr
                 : B.CreateFMul(Scalar, B.CreateUIToFP(countLanes(At, *R), Ty));
}

static Value *reduceOneLane(Site &At) {
  std::optional<Reduction> R = asReduction(At.Op, At.Machine);
  if (!R || !R->Mask ||
      !atEveryLength(R->Mask, At.Machine, [](const auto &Active, unsigned) {
        return Active.count() == 1 && Active[0];
      }))
    return nullptr;
  return R->ofOneLane(At.B, At.B.CreateExtractElement(R->Vector, uint64_t(0)));
}

namespace {
/// A vector that is Inside in the lanes of Choice and Outside in the rest.
struct Blend {
  Value *Choice, *Inside, *Outside;
};
} // namespace

static std::optional<Blend> matchBlend(Value *V) {
  Value *Choice;
  Type *Ty = V->getType();
  if (match(V, m_ZExtOrSExt(m_Value(Choice))) &&
      Choice->getType()->isIntOrIntVectorTy(1))
    return Blend{Choice, ConstantInt::getSigned(Ty, isa<SExtInst>(V) ? -1 : 1),
                 Constant::getNullValue(Ty)};
  std::optional<Operation> Op = matchOperation(V);
  if (Op && Op->is(RowId::Sel))
    return Blend{Op->Operands[0], Op->Operands[1], Op->Operands[2]};
  if (!Op || !Op->Predicate || !Op->Inactive ||
      lanesPerGranule(Op->Predicate->getType()) != lanesPerGranule(Ty))
    return std::nullopt;
  Value *Outside = outsideOf(Op->Inactive, Op->Predicate);
  return Outside ? std::optional(Blend{Op->Predicate, V, Outside})
                 : std::nullopt;
}

/// Lanes that hold the identity may as well be inactive.
static Value *reduceBlend(Site &At) {
  std::optional<Reduction> R = asReduction(At.Op, At.Machine);
  if (!R)
    return nullptr;
  if (Value *Inside = insideOf(R->Vector, R->Mask); Inside != R->Vector)
    return R->of(At, R->Mask, Inside);
  std::optional<Blend> Mix = matchBlend(R->Vector);
  if (!Mix || !R->Vector->hasOneUse() || isSubset(R->Mask, Mix->Choice))
    return nullptr;
  if (scalarIn(Mix->Outside, nullptr) == R->identity())
    return R->of(At, within(At.B, R->Mask, Mix->Choice), Mix->Inside);
  if (scalarIn(Mix->Inside, Mix->Choice) == R->identity())
    return R->of(At, within(At.B, R->Mask, At.B.CreateNot(Mix->Choice)),
                 Mix->Outside);
  return nullptr;
}

/// Of two constants, one wins if any lane holds it.
static Value *reduceFlags(Site &At) {
  std::optional<Reduction> R = asReduction(At.Op, At.Machine);
  std::optional<Blend> Mix = R ? matchBlend(R->Vector) : std::nullopt;
  if (!Mix || !R->isIdempotent() || !hasActiveLane(R->Mask, At.Machine))
    return nullptr;
  auto *Inside = dyn_cast_or_null<Constant>(scalarIn(Mix->Inside, Mix->Choice));
  auto *Outside = dyn_cast_or_null<Constant>(scalarIn(Mix->Outside, nullptr));
  if (!Inside || !Outside || !splatBits(Inside))
    return nullptr;
  Type *Ty = R->Vector->getType();
  Lane Winner =
      evaluate(Program::forTerm(*row(R->LaneWise).Meaning, Ty, {Ty, Ty}),
               {LaneValues{splatBits(Inside)}, LaneValues{splatBits(Outside)}},
               1)
          ->front();
  if (Winner == splatBits(Inside))
    return ifAny(At, R->Mask, Mix->Choice, Inside, Outside);
  if (Winner == splatBits(Outside))
    return ifAny(At, R->Mask, At.B.CreateNot(Mix->Choice), Outside, Inside);
  return nullptr;
}

static Value *reducePermute(Site &At) {
  std::optional<Reduction> R = asReduction(At.Op, At.Machine);
  std::optional<Shuffle> S = R ? matchShuffle(R->Vector) : std::nullopt;
  if (!S || !R->ignoresOrder())
    return nullptr;
  Type *Ty = R->Vector->getType();
  if (R->Mask) {
    // The lanes that count may have been reversed along with their mask.
    Value *Mask = S->Kind == Shuffle::Reverse
                      ? Network({S->Kind, S->Size, {R->Mask}},
                                R->Mask->getType(), At.Machine)
                            .findValue()
                      : nullptr;
    return Mask ? R->of(At, castBytes(At.B, Mask, R->Mask->getType()),
                        S->Inputs[0])
                : nullptr;
  }
  if (S->Kind == Shuffle::Compact && R->identity()->isNullValue())
    return R->of(At, S->Control, S->Inputs[0]);
  Value *Source = Network(*S, Ty, At.Machine).findUnordered();
  return Source && sourceOfBytes(Source) != sourceOfBytes(R->Vector)
             ? R->of(At, nullptr, At.B.CreateBitCast(Source, Ty))
             : nullptr;
}

/// Counts, and tests for any lane, are reductions of a predicate.
static Value *countOfPermute(Site &At) {
  if (!At.is(RowId::CntP) && !At.is(RowId::PTestAny))
    return nullptr;
  Value *First = At.Op->Operands[0], *Second = At.Op->Operands[1];
  Type *Ty = First->getType();
  if (splatBits(Second) == 1U)
    std::swap(First, Second);
  bool IsAll = splatBits(First) == 1U;
  std::optional<Shuffle> S = matchShuffle(Second);
  if (!S || (!IsAll && First != Second) ||
      !(isPermute(Second) || isPermute(sourceOfBytes(S->Inputs[0]))))
    return nullptr;
  Value *Source = Network(*S, Ty, At.Machine).findUnordered();
  if (!Source || (!isPermute(Second) &&
                  sourceOfBytes(Source) == sourceOfBytes(S->Inputs[0])))
    return nullptr;
  Source = castBytes(At.B, Source, Ty);
  return At.build(At.Op->Kind->Id, At.Op->Ty, {IsAll ? First : Source, Source});
}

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
  return Join.getOpcode() == Instruction::Add && A.Across == B.Across &&
         (A.Across == RowId::SAddV ? X.signedAddMayOverflow(Y)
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

static bool combinesLike(const Value *V, const ReductionKind &Kind) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(V))
    return Call->getIntrinsicID() == Kind.Callee;
  const auto *I = dyn_cast<BinaryOperator>(V);
  return I && I->getOpcode() == Kind.Opcode &&
         (Kind.LaneWise != RowId::FAdd || I->hasAllowReassoc());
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
  if (A.LaneWise != B.LaneWise || A.Vector->getType() != B.Vector->getType() ||
      !(Subtracts || combinesLike(&At.Inst, A)))
    return nullptr;
  if (isa<FPMathOperator>(At.Inst))
    At.B.setFastMathFlags(At.Inst.getFastMathFlags() &
                          A.Inst->getFastMathFlags() &
                          B.Inst->getFastMathFlags());
  if (A.Vector == B.Vector && A.Across == B.Across && A.Mask && B.Mask &&
      !Subtracts && (A.isIdempotent() || areDisjoint(A.Mask, B.Mask)))
    return A.of(At, At.B.CreateOr(A.Mask, B.Mask), A.Vector);
  if (!isSubset(A.Mask, B.Mask) || !isSubset(B.Mask, A.Mask))
    return nullptr;

  // Both halves of one vector, widened as the sum would widen them.
  std::optional<Shuffle> X = matchShuffle(A.Vector), Y = matchShuffle(B.Vector);
  if (X && Y && X->Kind == Shuffle::Unpack && Y->Kind == Shuffle::Unpack &&
      X->Inputs == Y->Inputs && X->Amount != Y->Amount && !A.Mask &&
      A.isSum() && !Subtracts && A.Across == B.Across &&
      X->Signed == Y->Signed && X->Signed == (A.Across == RowId::SAddV))
    return A.of(At, nullptr, X->Inputs[0]);
  if (A.isSum() && !sumsMerge(At.Inst, A, B))
    return nullptr;
  return A.of(At, A.Mask,
              At.build(Subtracts ? RowId::Sub : A.LaneWise, A.Vector->getType(),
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
        return A->Callee ? At.B.CreateBinaryIntrinsic(A->Callee, Rest, Both)
                         : At.B.CreateBinOp(Instruction::BinaryOps(A->Opcode),
                                            Rest, Both);
      }
  }
  return nullptr;
}

ArrayRef<Fold> reduceFolds() {
  static const Fold Folds[] = {
      {{"reduce_nothing", "reduce",
        "reduce(none, x) or reduce(pg, identity) -> identity"},
       reduceNothing},
      {{"reduce_splat", "reduce",
        "reduce(pg, splat(s)) -> s, by cntp(pg) or ptest(pg)"},
       reduceSplat},
      {{"reduce_one_lane", "reduce", "reduce(first lane, x) -> x[0]"},
       reduceOneLane},
      {{"reduce_flags", "reduce", "reduce(sel(p, c, d)) -> ptest(p) ? c : d"},
       reduceFlags},
      {{"reduce_blend", "reduce",
        "reduce(pg, sel(p, x, identity)) -> reduce(pg & p, x)"},
       reduceBlend},
      {{"reduce_permute", "reduce", "reduce(permute(x)) -> reduce(x)"},
       reducePermute},
      {{"count_of_permute", "reduce",
        "cntp or ptest_any(permute(p)) -> the same of p"},
       countOfPermute},
      {{"reduce_together", "reduce",
        "op(reduce(pg, x), reduce(pg, y)) -> reduce(pg, op(x, y))"},
       reduceTogether},
  };
  return Folds;
}

} // namespace svefold
