// Counts of lanes and vectors of lane numbers that stand for predicates.

#include "combine/Folds.h"
#include "combine/idioms/Compare.h"
#include "intrinsics/analysis/Masks.h"
#include "intrinsics/analysis/While.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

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

/// The `brka` or `brkb` that \p P is, at some element size.
static std::optional<Operation> matchBreak(Value *P) {
  std::optional<Operation> Op = matchOperation(P);
  if (Op && Op->is(RowId::FromSvbool))
    Op = matchOperation(Op->Operands[0]);
  return Op && (Op->is(RowId::BrkA) || Op->is(RowId::BrkB)) ? Op : std::nullopt;
}

/// Whether the svbool_t \p Bytes has just the lanes of \p P.
static bool isSame(Site &At, Value *Bytes, Value *P) {
  Value *Widened = At.castPredicate(P, Bytes->getType());
  return isSubset(Bytes, Widened) && isSubset(Widened, Bytes);
}

/// A predicate that has a lane in \p Within just if \p P lacks one there.
static Value *missingFrom(Site &At, Value *P, Value *Within) {
  if (std::optional<Operation> Break = matchBreak(P);
      Break && Break->is(RowId::BrkB) && isSame(At, Break->Operands[0], Within))
    return At.castPredicate(Break->Operands[1], P->getType());
  // The inverse of an integer compare is as cheap as the compare.
  std::optional<Comparison> Tested = matchComparison(P);
  if (!Tested || !CmpInst::isIntPredicate(Tested->Test) ||
      !isSubset(Within, Tested->Predicate))
    return At.B.CreateNot(P);
  return buildGovernedCompare(At, {CmpInst::getInversePredicate(Tested->Test),
                                   Tested->Left, Tested->Right,
                                   splatBits(Within) == 1U ? nullptr : Within});
}

/// The lanes that \p Most counts, if \p Count counts some of them.
static Value *wholeOf(Site &At, const Operation &Count, Value *Most) {
  Type *Ty = Count.Operands[0]->getType();
  if (std::optional<Operation> Other = matchOperation(Most, RowId::CntP)) {
    for (unsigned Kept : {1, 0})
      if (Value *Mask = Other->Operands[Kept];
          Mask->getType() == Ty && isSubset(Mask, Other->Operands[!Kept]) &&
          (isSubset(Count.Operands[0], Mask) ||
           isSubset(Count.Operands[1], Mask)))
        return Mask;
    return nullptr;
  }
  return isAlways(Most, At.Machine,
                  [&](auto &Lanes, unsigned VScale) {
                    return Lanes[0] == lanesPerGranule(Ty) * VScale;
                  })
             ? Constant::getAllOnesValue(Ty)
             : nullptr;
}

/// A predicate that has the lanes of \p Within that \p Count counts.
static Value *countedIn(Site &At, const Operation &Count, Value *Within) {
  Value *First = Count.Operands[0], *Second = Count.Operands[1];
  if (First == Second || isSubset(Within, First))
    return Second;
  return isSubset(Within, Second) ? First : At.B.CreateAnd(First, Second);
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

    Value *Within = wholeOf(At, *Op, Most);
    Value *Missing =
        Within ? missingFrom(At, countedIn(At, *Op, Within), Within) : nullptr;
    if (!Missing)
      continue;
    Value *Any =
        At.build(RowId::PTestAny, At.Inst.getType(), {Within, Missing});
    return All ? At.B.CreateNot(Any) : Any;
  }
  return nullptr;
}

static Value *countOfTheRest(Site &At) {
  Value *Most, *Count;
  if (!match(&At.Inst, m_Sub(m_Value(Most), m_OneUse(m_Value(Count)))))
    return nullptr;
  std::optional<Operation> Op = matchOperation(Count, RowId::CntP);
  Value *Within = Op ? wholeOf(At, *Op, Most) : nullptr;
  Value *Counted = Within ? countedIn(At, *Op, Within) : nullptr;
  Value *Rest = Counted && matchComparison(Counted)
                    ? missingFrom(At, Counted, Within)
                    : nullptr;
  return Rest ? At.build(RowId::CntP, Op->Ty, {Within, Rest}) : nullptr;
}

/// Whether no true lane of \p P comes after a false one.
static bool isPrefix(Site &At, Value *P) {
  if (std::optional<Operation> Break = matchBreak(P))
    P = At.castPredicate(Break->Operands[0], P->getType());
  if (isAllTrue(P))
    return true;
  std::optional<While> Range = withoutCasts(P)->getType() == P->getType()
                                   ? matchWhile(withoutCasts(P))
                                   : std::nullopt;
  return Range && !Range->FillsFromTop && isSubset(withoutCasts(P), P);
}

static Value *whileOfCount(Site &At) {
  std::optional<While> Range =
      isPredicate(&At.Inst) ? matchWhile(&At.Inst) : std::nullopt;
  if (!Range || !Range->countsUpBelow() || !match(Range->Low, m_Zero()) ||
      Range->High->getType()->getIntegerBitWidth() < 32)
    return nullptr;
  Value *Count = Range->High;
  match(Count, m_Trunc(m_Value(Count)));
  std::optional<Operation> Op = matchOperation(Count, RowId::CntP);
  for (unsigned Side = 0; Op && Side < 2; ++Side)
    if (Value *P = Op->Operands[Side]; P->getType() == At.Inst.getType() &&
                                       isSubset(P, Op->Operands[!Side]) &&
                                       isPrefix(At, P))
      return P;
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

/// The first lane of \p V, if each other is one more than the last and none
/// wraps.
static Value *startOfCount(Value *V, bool Signed, const Target &T) {
  Type *Ty = V->getType();
  if (isLaneNumbers(V, Signed, T))
    return Constant::getNullValue(Ty->getScalarType());
  std::optional<Operation> Series = matchOperation(V, RowId::Index);
  if (!Series || !match(Series->Operands[1], m_One()))
    return nullptr;
  Value *Start = Series->Operands[0];
  ConstantRange Range = ConstantRange::fromKnownBits(
      computeKnownBits(Start, Series->Inst->getDataLayout()), Signed);
  APInt Room = Signed ? APInt::getSignedMaxValue(Range.getBitWidth()) -
                            Range.getSignedMax()
                      : ~Range.getUnsignedMax();
  return Room.uge(lanesPerGranule(Ty) * T.VScales.back() - 1) ? Start : nullptr;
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
  Value *Start = Splat && !Splat->Predicate
                     ? startOfCount(C->Left, Signed, At.Machine)
                     : nullptr;
  if (!Start)
    return nullptr;
  Value *Bound = Splat->Operands[0];
  if (Bound->getType()->getIntegerBitWidth() < 32)
    for (Value **End : {&Start, &Bound})
      *End = At.B.CreateIntCast(*End, At.B.getInt32Ty(), Signed);
  bool Above = ICmpInst::isGT(C->Test) || ICmpInst::isGE(C->Test);
  bool Inclusive = ICmpInst::isLE(C->Test) || ICmpInst::isGT(C->Test);
  Value *Below =
      buildWhile(At, At.Inst.getType(),
                 {Start, Bound, Signed, Inclusive, /*FillsFromTop=*/false});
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
      {{"count_of_the_rest", "predicate",
        "the lanes of g - cntp(g, compare) -> cntp(g, its inverse)"},
       countOfTheRest},
      {{"while_of_count", "predicate",
        "while(0, cntp(p)) -> p if that is a break or a while"},
       whileOfCount},
      {{"test_at_own_size", "predicate",
        "ptest_any or cntp of p at a finer element size -> at its own"},
       testAtOwnSize},
      {{"while_needs_no_clamp", "predicate",
        "while(0, min(n, lanes) or max(n, 0)) -> while(0, n)"},
       whileNeedsNoClamp},
      {{"lane_numbers_compared", "predicate",
        "index(i, 1) < splat(n) -> while(i, n) if no lane wraps"},
       laneNumbersCompared},
      {{"first_true_by_minimum", "reduce",
        "minv(sel(p, index(0, 1), lanes)) -> cntp(brkb(p))"},
       firstTrueByMinimum},
  };
  return Folds;
}

} // namespace svefold
