// Reductions that need not be taken, or not of that vector: one that is only
// compared is a test of a predicate, and one absorbs a step that pairs lanes.

#include "combine/Folds.h"
#include "combine/folds/Reduction.h"
#include "combine/idioms/Allowance.h"
#include "combine/idioms/Compare.h"
#include "combine/idioms/Cuts.h"
#include "combine/idioms/Refinement.h"
#include "intrinsics/analysis/Facts.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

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

/// A sum of lanes that are each 0 or one other value is a count.
static Value *sumOfFlags(Site &At) {
  std::optional<Reduction> R = asReduction(At.Op, At.Machine);
  if (!R || !R->isSum() || !mayBeBounded(R->Vector))
    return nullptr;
  Facts Known = factsOf(R->Vector, R->Mask);
  bool IsNegative = Known.Range.getMinSignedBits() == 1;
  APInt Set = IsNegative ? APInt::getAllOnes(Known.Bits.getBitWidth())
                         : ~Known.Bits.Zero;
  if (!IsNegative && !Set.isPowerOf2())
    return nullptr;
  Type *Ty = R->Vector->getType();
  Value *Lanes = buildGovernedCompare(
      At, {CmpInst::ICMP_NE, R->Vector, Constant::getNullValue(Ty), R->Mask});
  if (!Lanes)
    return nullptr;
  Value *Count =
      At.build(RowId::CntP, At.Inst.getType(), {maskOrAll(R->Mask, Ty), Lanes});
  return Set.isOne()
             ? Count
             : At.B.CreateMul(Count, R->ofOneLane(At.B, At.B.getInt(Set)));
}

/// The reduction that, of lanes with the bits of \p Flip flipped, gives what
/// \p R does with those bits flipped.
static const Row *mirrored(const Reduction &R, const APInt &Flip) {
  RecurKind Kind = R.recurrence();
  auto Swap = [&](RecurKind A, RecurKind B) {
    Kind = Kind == A ? B : Kind == B ? A : Kind;
  };
  if (R.isMinMax() && (Flip.isSignMask() || Flip.isMaxSignedValue())) {
    Swap(RecurKind::SMax, RecurKind::UMax);
    Swap(RecurKind::SMin, RecurKind::UMin);
  }
  if (Flip.isAllOnes() || (R.isMinMax() && Flip.isMaxSignedValue())) {
    Swap(RecurKind::SMax, RecurKind::SMin);
    Swap(RecurKind::UMax, RecurKind::UMin);
    Swap(RecurKind::And, RecurKind::Or);
  }
  const Row *Other = find_if(rows(), [&](const Row &Each) {
    return Each.Reduces && row(*Each.Reduces).Accumulates.Kind == Kind;
  });
  return Kind == R.recurrence() ? nullptr : Other;
}

/// Sets that lack a minimum or an unsigned order flip bits before and after.
static Value *reductionOfFlipped(Site &At) {
  Value *Reduced;
  const APInt *Flip;
  if (!match(&At.Inst, m_Xor(m_Value(Reduced), m_APInt(Flip))))
    return nullptr;
  std::optional<Reduction> R = soleReduction(At, Reduced);
  std::optional<Operation> Step =
      R && !R->isSum() ? matchOperation(R->Vector) : std::nullopt;
  if (!Step || !isSubset(R->Mask, Step->Predicate) ||
      !(Step->is(RowId::Not)
            ? Flip->isAllOnes()
            : Step->is(RowId::Eor) &&
                  match(Step->Operands[1], m_SpecificInt(*Flip))))
    return nullptr;
  R->Kind = mirrored(*R, *Flip);
  return R->Kind ? R->of(At, R->Mask, Step->Operands[0]) : nullptr;
}

static Value *reductionAbsorbsStep(Site &At) {
  std::optional<Reduction> R = asReduction(At.Op, At.Machine);
  auto *Vector = R ? dyn_cast<Instruction>(R->Vector) : nullptr;
  if (!Vector || At.Spare->isSpent() || !Vector->hasOneUse() ||
      !R->element()->isIntegerTy() || !isAllTrue(R->Mask))
    return nullptr;
  auto TotalOf = [](const Row &Kind) {
    return Total{row(*Kind.Reduces).Meaning->prim(), Kind.Signed};
  };
  unsigned Own = R->element()->getIntegerBitWidth();
  // A sum that is truncated may wrap on the way.
  auto *Narrowed =
      At.Inst.hasOneUse() ? dyn_cast<TruncInst>(At.Inst.user_back()) : nullptr;
  unsigned Width = R->isSum() && Narrowed && !Narrowed->getNoWrapKind()
                       ? Narrowed->getType()->getIntegerBitWidth()
                       : At.Inst.getType()->getIntegerBitWidth();
  const Row *OtherSign =
      R->isSum() ? &row(R->Kind->Signed ? RowId::UAddV : RowId::SAddV)
                 : mirrored(*R, APInt::getSignMask(Own));
  Value *Result = nullptr;
  Cuts(*Vector, nullptr, At.Machine).forEach({1, false}, [&](const Cut &Steps) {
    if (Steps.Leaves.size() != 1)
      return false;
    constexpr unsigned WorkPerCut = 2000;
    At.Spare->spend(WorkPerCut);
    unsigned Widest = std::min<unsigned>(Own, Steps.Computes[0].Ty.Bits);
    for (unsigned Bits = 8; Bits <= Widest; Bits *= 2)
      for (const Row *Made : {R->Kind, OtherSign}) {
        // The two orders agree only on lanes that were extended with zeros.
        if (!Made ||
            (Made != R->Kind && !R->isSum() && (Bits == Own || Made->Signed)) ||
            !keepsTotal(Steps.Computes, TotalOf(*R->Kind), TotalOf(*Made), Bits,
                        Width, At.Machine.VScales))
          continue;
        Type *Ty = Format::packed(Bits).in(At.B.getContext());
        Value *Lanes = At.B.CreateBitCast(Steps.Leaves[0], Ty);
        Value *Narrow = At.build(
            Made->Id, R->isSum() ? At.Inst.getType() : Ty->getScalarType(),
            {maskOrAll(nullptr, Ty), Lanes});
        Result = At.B.CreateIntCast(Narrow, At.Inst.getType(), Made->Signed);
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
      {{"sum_of_flags", "reduce",
        "addv(pg, x) -> c * cntp(x != 0) if each lane is 0 or c"},
       sumOfFlags},
      {{"reduce_flipped", "reduce",
        "~maxv(pg, not(x)) -> minv(pg, x); likewise with sign bits flipped"},
       reductionOfFlipped},
      {{"reduction_absorbs_step", "idioms",
        "reduce(lanes of x joined in groups) -> reduce(x)"},
       reductionAbsorbsStep,
       Stage::Idioms},
  };
  return Folds;
}

} // namespace svefold
