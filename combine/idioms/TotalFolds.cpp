// Reductions that need not be taken, or not of that vector: one that is only
// compared is a test of a predicate, and one absorbs a step that pairs lanes.

#include "combine/Folds.h"
#include "combine/folds/Reduction.h"
#include "combine/idioms/Allowance.h"
#include "combine/idioms/Compare.h"
#include "combine/idioms/Cuts.h"
#include "combine/idioms/Refinement.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace svefold {

/// The integer reduction that nothing needs but the one user of \p V.
static std::optional<Reduction> soleReduction(Site &At, Value *V) {
  auto *Call = dyn_cast<CallInst>(V);
  std::optional<Reduction> R =
      Call && Call->hasOneUse() && Call->getParent() == At.Inst.getParent()
          ? asReduction(matchOperation(Call), At.Machine)
          : std::nullopt;
  return R && R->element()->isIntegerTy() ? R : std::nullopt;
}

/// Whether a reduction of \p Kind is in \p Set just if one of its lanes is.
static bool anyLaneDecides(RecurKind Kind, const ConstantRange &Set) {
  const APInt &From = Set.getLower(), &To = Set.getUpper();
  if (Set.isFullSet() || Set.isEmptySet())
    return false;
  switch (Kind) {
  case RecurKind::UMax:
    return To.isZero();
  case RecurKind::UMin:
    return From.isZero();
  case RecurKind::SMax:
    return To.isMinSignedValue();
  case RecurKind::SMin:
    return From.isMinSignedValue();
  // Some bit from one place up is set, or is clear.
  case RecurKind::Or:
    return To.isZero() && From.isPowerOf2();
  case RecurKind::And:
    return From.isZero() && To.isNegatedPowerOf2();
  default:
    return false;
  }
}

/// Whether any lane of \p R passes \p Test against \p Bound, or else none does.
static Value *testLanes(Site &At, const Reduction &R, CmpInst::Predicate Test,
                        Value *Bound, bool None) {
  Type *Ty = R.Vector->getType();
  Value *Lanes = buildGovernedCompare(
      At, {Test, R.Vector, At.build(RowId::Dup, Ty, Bound), R.Mask});
  if (!Lanes)
    return nullptr;
  Value *Any = At.build(RowId::PTestAny, At.Inst.getType(),
                        {maskOrAll(nullptr, Ty), Lanes});
  return None ? At.B.CreateNot(Any) : Any;
}

static Value *testOfConstant(Site &At, const Reduction &R, ConstantRange Set) {
  RecurKind Kind = R.recurrence();
  // A sum of narrow unsigned lanes is 0 just if their greatest is.
  if (R.isSum()) {
    unsigned Bits = R.element()->getIntegerBitWidth();
    ConstantRange Zero(APInt::getZero(64));
    if (R.Kind->Signed || Bits == 64 || (Set != Zero && Set != Zero.inverse()))
      return nullptr;
    ConstantRange Lanes(APInt::getZero(Bits));
    Set = Set == Zero ? Lanes : Lanes.inverse();
    Kind = RecurKind::UMax;
  }
  bool None = !anyLaneDecides(Kind, Set);
  if (None)
    Set = Set.inverse();
  CmpInst::Predicate Test;
  APInt Bound;
  if (!anyLaneDecides(Kind, Set) || !Set.getEquivalentICmp(Test, Bound))
    return nullptr;
  return testLanes(At, R, Test, At.B.getInt(Bound), None);
}

static Value *comparedReduction(Site &At) {
  auto *Compare = dyn_cast<ICmpInst>(&At.Inst);
  if (!Compare || Compare->getType()->isVectorTy())
    return nullptr;
  for (unsigned Side : {0, 1}) {
    std::optional<Reduction> R = soleReduction(At, Compare->getOperand(Side));
    if (!R)
      continue;
    CmpInst::Predicate Test =
        Side ? Compare->getSwappedPredicate() : Compare->getPredicate();
    Value *Bound = Compare->getOperand(1 - Side);
    if (auto *Fixed = dyn_cast<ConstantInt>(Bound))
      return testOfConstant(
          At, *R, ConstantRange::makeExactICmpRegion(Test, Fixed->getValue()));
    if (!R->isMinMax())
      continue;
    // The identity passes no strict test in the direction of the reduction.
    CmpInst::Predicate Beyond = getMinMaxReductionPredicate(R->recurrence());
    for (bool None : {false, true}) {
      CmpInst::Predicate Lanes =
          None ? CmpInst::getInversePredicate(Test) : Test;
      if (Lanes == Beyond || (CmpInst::getStrictPredicate(Lanes) == Beyond &&
                              hasActiveLane(R->Mask, At.Machine)))
        return testLanes(At, *R, Lanes, Bound, None);
    }
  }
  return nullptr;
}

static Value *reductionAbsorbsStep(Site &At) {
  std::optional<Reduction> R = asReduction(At.Op, At.Machine);
  auto *Vector = R ? dyn_cast<Instruction>(R->Vector) : nullptr;
  if (!Vector || At.Spare->isSpent() || !Vector->hasOneUse() ||
      !R->element()->isIntegerTy() || !isAllTrue(R->Mask))
    return nullptr;
  Prim Step = row(R->step()).Meaning->prim();
  unsigned Own = R->element()->getIntegerBitWidth();
  Value *Result = nullptr;
  Cuts(*Vector, nullptr, At.Machine).forEach({1, false}, [&](const Cut &Steps) {
    if (Steps.Leaves.size() != 1)
      return false;
    constexpr unsigned WorkPerCut = 2000;
    At.Spare->spend(WorkPerCut);
    // Only sums take lanes of another size or sign.
    unsigned Widest = std::min<unsigned>(Own, Steps.Computes[0].Ty.Bits);
    for (unsigned Bits = R->isSum() ? 8 : Own; Bits <= Widest; Bits *= 2)
      for (const Row &Other : {row(RowId::UAddV), row(RowId::SAddV)}) {
        const Row &Made = R->isSum() ? Other : *R->Kind;
        if (!keepsTotal(Steps.Computes, {Step, R->Kind->Signed},
                        {Step, Made.Signed}, Bits, At.Machine.VScales))
          continue;
        Type *Ty = Format::packed(Bits).in(At.B.getContext());
        Value *Lanes = At.B.CreateBitCast(Steps.Leaves[0], Ty);
        Result = At.build(Made.Id, At.Inst.getType(),
                          {maskOrAll(nullptr, Ty), Lanes});
        return true;
      }
    return false;
  });
  return Result;
}

ArrayRef<Fold> totalFolds() {
  static const Fold Folds[] = {
      {{"compared_reduction", "reduce",
        "maxv(pg, x) > c, orv(pg, x) != 0 ... -> ptest_any of a compare"},
       comparedReduction},
      {{"reduction_absorbs_step", "idioms",
        "reduce(lanes of x joined in groups) -> reduce(x)"},
       reductionAbsorbsStep,
       Stage::Idioms},
  };
  return Folds;
}

} // namespace svefold
