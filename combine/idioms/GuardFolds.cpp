// Scalar tests that choose, in place of an instruction's result, what the
// instruction would have given.

#include "combine/Folds.h"
#include "combine/folds/Reduction.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/analysis/Masks.h"
#include "intrinsics/analysis/While.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// Whether \p Range has all the lanes of \p Ty if \p Test has \p Outcome.
static bool fillsIf(const While &Range, Type *Ty, Value *Test, bool Outcome,
                    const Target &T) {
  auto *Compare = dyn_cast<ICmpInst>(Test);
  for (unsigned Side = 0; Compare && Side < 2; ++Side) {
    Value *Left = Compare->getOperand(Side),
          *Least = Compare->getOperand(!Side);
    CmpInst::Predicate Holds =
        Side ? Compare->getSwappedPredicate() : Compare->getPredicate();
    if (!Outcome)
      Holds = CmpInst::getInversePredicate(Holds);
    auto Span = m_Sub(m_Specific(Range.High), m_Specific(Range.Low));
    bool IsSpan =
        match(Range.Low, m_Zero())
            ? Left == Range.High
            : match(Left, Span) &&
                  (Range.Signed ? cast<Instruction>(Left)->hasNoSignedWrap()
                                : cast<Instruction>(Left)->hasNoUnsignedWrap());
    if (IsSpan && (ICmpInst::isGT(Holds) || ICmpInst::isGE(Holds)) &&
        (CmpInst::isSigned(Holds) || !Range.Signed) &&
        all_of(T.VScales, [&](unsigned VScale) {
          std::optional<LaneValues> Bound = knownLanes(Least, VScale);
          return Bound && isUInt<31>(*Bound->front()) &&
                 *Bound->front() + ICmpInst::isGT(Holds) >=
                     lanesPerGranule(Ty) * VScale;
        }))
      return true;
  }
  return false;
}

static bool whileGives(Site &At, Value *Guarded, Value *Other, Value *Test,
                       bool Outcome) {
  Value *Own = At.Inst.getType() == shapeType('B', At.Inst.getType()) &&
                       matchOperation(Guarded, RowId::ToSvbool)
                   ? uncast(Guarded)
                   : Guarded;
  std::optional<While> Range = matchWhile(Own);
  if (!Range || !Range->countsUpBelow())
    return false;
  if (isNone(Other))
    return isImpliedCondition(
               Test, Range->Signed ? CmpInst::ICMP_SLE : CmpInst::ICMP_ULE,
               Range->High, Range->Low, At.Inst.getDataLayout(), Outcome)
        .value_or(false);
  unsigned Stride =
      lanesPerGranule(Other->getType()) / lanesPerGranule(Own->getType());
  return atEveryLength(Other, At.Machine,
                       [&](const SmallBitVector &Active, unsigned) {
                         return all_of(seq<unsigned>(Active.size()),
                                       [&](unsigned I) {
                                         return Active[I] == (I % Stride == 0);
                                       });
                       }) &&
         fillsIf(*Range, Own->getType(), Test, Outcome, At.Machine);
}

/// What equals \p Guarded if \p Any finds a lane, and else \p Other.
static Value *withoutTestForAny(Site &At, const Operation &Any, Value *Guarded,
                                Value *Other) {
  Value *Tested = At.B.CreateAnd(Any.Operands[0], Any.Operands[1]);
  auto IsTested = [&](Value *Mask) {
    Type *Ty = Tested->getType();
    return Mask && lanesPerGranule(Mask->getType()) <= lanesPerGranule(Ty) &&
           isSubset(At.castPredicate(Mask, Ty), Tested);
  };
  std::optional<Operation> Op = matchOperation(Guarded);
  if (std::optional<Reduction> R = asReduction(Op, At.Machine))
    return IsTested(R->Mask) && R->element()->isIntegerTy() &&
                   Other == R->ofOneLane(At.B, R->identity())
               ? Guarded
               : nullptr;
  if (!Op || !Op->is(RowId::LastB) || !Guarded->hasOneUse())
    return nullptr;
  Value *Mask = Op->Operands[0];
  return IsTested(Mask) &&
                 isSubset(Tested, At.castPredicate(Mask, Tested->getType()))
             ? At.build(RowId::ClastBN, Op->Ty, {Mask, Other, Op->Operands[1]})
             : nullptr;
}

static Value *guardIsBuiltIn(Site &At) {
  auto *Choice = dyn_cast<SelectInst>(&At.Inst);
  if (!Choice || Choice->getCondition()->getType()->isVectorTy())
    return nullptr;
  Value *Test = Choice->getCondition(), *Then = Choice->getTrueValue(),
        *Else = Choice->getFalseValue();
  if (std::optional<Operation> Any = matchOperation(Test, RowId::PTestAny))
    return withoutTestForAny(At, *Any, Then, Else);
  if (!isPredicate(Choice))
    return nullptr;
  return whileGives(At, Then, Else, Test, false)  ? Then
         : whileGives(At, Else, Then, Test, true) ? Else
                                                  : nullptr;
}

ArrayRef<Fold> guardFolds() {
  static const Fold Folds[] = {
      {{"guard_is_built_in", "predicate",
        "n < lanes ? while(0, n) : all, ptest_any(p) ? reduce(p, x) : identity "
        "... -> the one instruction"},
       guardIsBuiltIn},
  };
  return Folds;
}

} // namespace svefold
