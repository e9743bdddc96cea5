// Reductions of few lanes, of equal lanes and of lanes that were only moved.

#include "combine/Folds.h"
#include "combine/folds/Reduction.h"
#include "combine/permute/Network.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// The scalar that \p V holds in each lane of \p Mask.
static Value *scalarIn(Value *V, Value *Mask) {
  V = insideOf(V, Mask);
  if (auto *C = dyn_cast<Constant>(V))
    return splatBits(C) ? C->getSplatValue() : nullptr;
  std::optional<Operation> Splat = matchOperation(V, RowId::Dup);
  return Splat && isSubset(Mask, Splat->Predicate) ? Splat->Operands[0]
                                                   : nullptr;
}

static Value *within(IRBuilderBase &B, Value *Mask, Value *Chosen) {
  return isSubset(Chosen, Mask) ? Chosen : B.CreateAnd(Mask, Chosen);
}

/// \p Then if a lane of \p Mask is one of \p Chosen, and otherwise \p Else.
static Value *ifAny(Site &At, Value *Mask, Value *Chosen, Value *Then,
                    Value *Else) {
  // Floating-point constants take longer to make than the reduction does.
  if (!Then->getType()->isIntegerTy())
    return nullptr;
  Value *Any = At.build(RowId::PTestAny, At.B.getInt1Ty(),
                        {maskOrAll(Mask, Chosen->getType()), Chosen});
  return At.B.CreateSelect(Any, Then, Else);
}

static Value *countLanes(Site &At, const Reduction &R) {
  if (R.Mask)
    return At.build(RowId::CntP, At.B.getInt64Ty(), {R.Mask, R.Mask});
  return At.B.CreateElementCount(
      At.B.getInt64Ty(),
      cast<VectorType>(R.Vector->getType())->getElementCount());
}

static Value *reduceSplat(Site &At) {
  std::optional<Reduction> R = asReduction(At.Op, At.Machine);
  Value *Scalar = R ? scalarIn(R->Vector, R->Mask) : nullptr;
  // The rules of reduce_nothing take the cases in which no lane counts.
  if (!Scalar || R->Start || Scalar == R->identity() || isNone(R->Mask))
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
  if (R->recurrence() == RecurKind::Xor) {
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
  int Index = -1;
  if (!R || !R->Mask ||
      !atEveryLength(R->Mask, At.Machine, [&](const auto &Active, unsigned) {
        int Last = std::exchange(Index, Active.find_first());
        return Active.count() == 1 && (Last < 0 || Last == Index);
      }))
    return nullptr;
  return R->ofOneLane(At.B,
                      At.B.CreateExtractElement(R->Vector, uint64_t(Index)));
}

namespace {
/// A vector that is Inside in the lanes of Choice and Outside in the rest.
struct Blend {
  Value *Choice, *Inside, *Outside;
};
} // namespace

static std::optional<Blend> matchBlend(Value *V) {
  Type *Ty = V->getType();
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
      evaluate(Program::forTerm(*row(R->step()).Meaning, Ty, {Ty, Ty}),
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
    Value *Mask = S->Kind == MoveKind::Reverse
                      ? Network({S->Kind, S->Size, {R->Mask}},
                                R->Mask->getType(), At.Machine)
                            .findValue()
                      : nullptr;
    return Mask ? R->of(At, castBytes(At.B, Mask, R->Mask->getType()),
                        S->Inputs[0])
                : nullptr;
  }
  if (S->Kind == MoveKind::Compact && R->identity()->isNullValue())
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

ArrayRef<Fold> reduceFolds() {
  static const Fold Folds[] = {
      {{"reduce_splat", "reduce",
        "reduce(pg, splat(s)) -> s, by cntp(pg) or ptest(pg)"},
       reduceSplat},
      {{"reduce_one_lane", "reduce", "reduce(lane k alone, x) -> x[k]"},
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
  };
  return Folds;
}

} // namespace svefold
