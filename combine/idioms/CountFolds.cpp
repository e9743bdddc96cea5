// Counts of lanes and vectors of lane numbers that stand for predicates.

#include "combine/Folds.h"
#include "combine/idioms/Compare.h"
#include "intrinsics/analysis/Masks.h"
#include "intrinsics/analysis/While.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// Whether \p V is known, and \p Test(Lanes, VScale) holds, at every length.
template <class Callback>
static bool isAlways(Value *V, const Target &T, Callback Test) {
  return all_of(T.VScales, [&](unsigned VScale) {
    std::optional<LaneValues> Lanes = knownLanes(V, VScale);
    return Lanes && Test(*Lanes, VScale);
  });
}

/// Whether each lane of \p V holds its own number.
static bool isLaneNumbers(Value *V, bool Signed, const Target &T) {
  Type *Ty = V->getType();
  return isAlways(V, T, [&](ArrayRef<Lane> Lanes, unsigned VScale) {
    unsigned Count = lanesPerGranule(Ty) * VScale;
    return Count - 1 <= maxUIntN(Ty->getScalarSizeInBits() - Signed) &&
           all_of(seq(Count),
                  [&](unsigned I) { return laneAt(Lanes, I) == I; });
  });
}

/// A count that is compared with the most that it can be asks about all lanes.
static Value *countIsFull(Site &At) {
  auto *Compare = dyn_cast<ICmpInst>(&At.Inst);
  for (unsigned Side = 0; Compare && Side < 2; ++Side) {
    Value *Count = Compare->getOperand(Side),
          *Most = Compare->getOperand(!Side);
    std::optional<Operation> Op = matchOperation(Count, RowId::CntP);
    if (!Op || !Count->hasOneUse())
      continue;
    CmpInst::Predicate Test = ICmpInst::getUnsignedPredicate(
        Side ? Compare->getSwappedPredicate() : Compare->getPredicate());
    bool All = Test == CmpInst::ICMP_EQ || Test == CmpInst::ICMP_UGE;
    if (!All && Test != CmpInst::ICMP_NE && Test != CmpInst::ICMP_ULT)
      continue;

    Type *Ty = Op->Operands[0]->getType();
    Value *Within = nullptr;
    if (std::optional<Operation> Other = matchOperation(Most, RowId::CntP)) {
      for (unsigned Kept : {0, 1})
        if (Value *Mask = Other->Operands[Kept];
            Mask->getType() == Ty && isSubset(Mask, Other->Operands[!Kept]) &&
            (isSubset(Op->Operands[0], Mask) ||
             isSubset(Op->Operands[1], Mask)))
          Within = Mask;
    } else if (isAlways(Most, At.Machine, [&](auto &Lanes, unsigned VScale) {
                 return Lanes[0] == lanesPerGranule(Ty) * VScale;
               })) {
      Within = Constant::getAllOnesValue(Ty);
    }
    if (!Within)
      continue;
    auto Covers = [&](Value *P, Value *Other) {
      return isSubset(Within, P) || P == Other;
    };
    Value *First = Op->Operands[0], *Second = Op->Operands[1];
    Value *Counted = Covers(First, Second)   ? Second
                     : Covers(Second, First) ? First
                                             : At.B.CreateAnd(First, Second);
    // The inverse of an integer compare is as cheap as the compare.
    std::optional<Comparison> Tested = matchComparison(Counted);
    Value *Missing = Tested && CmpInst::isIntPredicate(Tested->Test) &&
                             isSubset(Within, Tested->Predicate)
                         ? buildGovernedCompare(
                               At, {CmpInst::getInversePredicate(Tested->Test),
                                    Tested->Left, Tested->Right,
                                    splatBits(Within) == 1U ? nullptr : Within})
                         : At.B.CreateNot(Counted);
    if (!Missing)
      continue;
    Value *Any =
        At.build(RowId::PTestAny, At.Inst.getType(), {Within, Missing});
    return All ? At.B.CreateNot(Any) : Any;
  }
  return nullptr;
}

/// A predicate has as many true lanes at any finer element size.
static Value *testAtOwnSize(Site &At) {
  if (!At.is(RowId::PTestAny) && !At.is(RowId::CntP))
    return nullptr;
  Value *Mask = At.Op->Operands[0], *Tested = At.Op->Operands[1];
  std::optional<Operation> From = matchOperation(Tested, RowId::FromSvbool);
  std::optional<Operation> To =
      From ? matchOperation(From->Operands[0], RowId::ToSvbool) : std::nullopt;
  if (!To || !isSubset(Tested, Mask))
    return nullptr;
  Value *Own = To->Operands[0];
  if (lanesPerGranule(Own->getType()) >= lanesPerGranule(Tested->getType()))
    return nullptr;
  return At.build(At.Op->Kind->Id, At.Op->Ty, {Own, Own});
}

static Value *buildWhile(Site &At, Type *Ty, const While &Range) {
  RowId Kind = Range.Signed ? Range.Inclusive ? RowId::WhileLe : RowId::WhileLt
               : Range.Inclusive ? RowId::WhileLs
                                 : RowId::WhileLo;
  return At.build(Kind, Ty, {Range.Low, Range.High});
}

/// A `while` from 0 keeps its count between none and all of the lanes itself.
static Value *whileNeedsNoClamp(Site &At) {
  Type *Ty = At.Inst.getType();
  std::optional<While> Range =
      isPredicate(&At.Inst) ? matchWhile(&At.Inst) : std::nullopt;
  if (!Range || !Range->countsUpBelow() || !match(Range->Low, m_Zero()))
    return nullptr;
  auto *Clamp = dyn_cast<IntrinsicInst>(Range->High);
  if (!Clamp || !Clamp->hasOneUse() || Clamp->arg_size() != 2 ||
      !is_contained({32U, 64U}, Clamp->getType()->getIntegerBitWidth()))
    return nullptr;
  Value *First = Clamp->getArgOperand(0), *Second = Clamp->getArgOperand(1);
  auto IsEnough = [&](Value *Limit) {
    return isAlways(Limit, At.Machine, [&](auto &Lanes, unsigned VScale) {
      return *Lanes[0] >= lanesPerGranule(Ty) * VScale && isUInt<31>(*Lanes[0]);
    });
  };
  Intrinsic::ID Callee = Clamp->getIntrinsicID();
  if (Callee == (Range->Signed ? Intrinsic::smin : Intrinsic::umin) &&
      (IsEnough(First) || IsEnough(Second))) {
    Range->High = IsEnough(First) ? Second : First;
  } else if (Callee == Intrinsic::smax && match(Second, m_Zero())) {
    Range->High = First;
    Range->Signed = true;
  } else if (Callee == Intrinsic::usub_sat && !Range->Signed) {
    Range->Low = Second;
    Range->High = First;
  } else {
    return nullptr;
  }
  return buildWhile(At, Ty, *Range);
}

static Value *laneNumbersCompared(Site &At) {
  std::optional<Comparison> C =
      At.Op && isPredicate(&At.Inst) ? matchComparison(&At.Inst) : std::nullopt;
  if (!C || !CmpInst::isIntPredicate(C->Test) || ICmpInst::isEquality(C->Test))
    return nullptr;
  if (matchOperation(C->Left, RowId::Dup))
    C = C->swapped();
  std::optional<Operation> Splat = matchOperation(C->Right, RowId::Dup);
  bool Signed = CmpInst::isSigned(C->Test);
  if (!Splat || Splat->Predicate || !isLaneNumbers(C->Left, Signed, At.Machine))
    return nullptr;
  Value *Bound = Splat->Operands[0];
  if (Bound->getType()->getIntegerBitWidth() < 32)
    Bound = At.B.CreateIntCast(Bound, At.B.getInt32Ty(), Signed);
  bool Above = ICmpInst::isGT(C->Test) || ICmpInst::isGE(C->Test);
  bool Inclusive = ICmpInst::isLE(C->Test) || ICmpInst::isGT(C->Test);
  Value *Below = buildWhile(At, At.Inst.getType(),
                            {Constant::getNullValue(Bound->getType()), Bound,
                             Signed, Inclusive, /*FillsFromTop=*/false});
  return At.merged(Above ? At.B.CreateNot(Below) : Below);
}

/// The least of the true lanes' numbers and the count of all lanes.
static Value *firstTrueByMinimum(Site &At) {
  if ((!At.is(RowId::UMinV) && !At.is(RowId::SMinV)) ||
      !isAllTrue(At.Op->Operands[0]))
    return nullptr;
  std::optional<Operation> Choice =
      matchOperation(At.Op->Operands[1], RowId::Sel);
  if (!Choice)
    return nullptr;
  bool Signed = At.Op->Kind->Signed;
  auto IsCount = [&](Value *V) {
    return isAlways(V, At.Machine, [&](auto &Lanes, unsigned VScale) {
      unsigned Count = lanesPerGranule(Choice->Ty) * VScale;
      return Lanes.size() == 1 && Lanes[0] == Count &&
             Count <= maxUIntN(Choice->Ty->getScalarSizeInBits() - Signed);
    });
  };
  for (unsigned Side : {1, 2}) {
    if (!isLaneNumbers(Choice->Operands[Side], Signed, At.Machine) ||
        !IsCount(Choice->Operands[3 - Side]))
      continue;
    Value *Found = Choice->Operands[0];
    Type *Ty = Found->getType(), *Svbool = shapeType('B', Ty);
    Value *All = Constant::getAllOnesValue(Ty);
    Value *Bytes[] = {
        At.castPredicate(All, Svbool),
        At.castPredicate(Side == 1 ? Found : At.B.CreateNot(Found), Svbool)};
    Value *Before = At.castPredicate(At.build(RowId::BrkB, Svbool, Bytes), Ty);
    return At.B.CreateTrunc(
        At.build(RowId::CntP, At.B.getInt64Ty(), {All, Before}),
        At.Inst.getType());
  }
  return nullptr;
}

ArrayRef<Fold> countFolds() {
  static const Fold Folds[] = {
      {{"count_is_full", "predicate",
        "cntp(g, p) == the lanes of g -> not ptest_any(g, not p)"},
       countIsFull},
      {{"test_at_own_size", "predicate",
        "ptest_any or cntp of p at a finer element size -> at its own"},
       testAtOwnSize},
      {{"while_needs_no_clamp", "predicate",
        "while(0, min(n, lanes) or max(n, 0)) -> while(0, n)"},
       whileNeedsNoClamp},
      {{"lane_numbers_compared", "predicate",
        "index(0, 1) < splat(n) -> while(0, n)"},
       laneNumbersCompared},
      {{"first_true_by_minimum", "reduce",
        "minv(sel(p, index(0, 1), lanes)) -> cntp(brkb(p))"},
       firstTrueByMinimum},
  };
  return Folds;
}

} // namespace svefold
