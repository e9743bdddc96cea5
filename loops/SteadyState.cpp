// The phis, predicates and conditions of SteadyState.

#include "loops/SteadyState.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Predicates.h"
#include "intrinsics/analysis/While.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static constexpr unsigned MaxConditionDepth = 8;

static unsigned lanesOf(const Value *V) {
  return lanesPerGranule(V->getType());
}

/// The `i` of `svindex(i, 1)`, or null.
static Value *indexStart(Value *V) {
  if (std::optional<Operation> Series = matchOperation(V, RowId::Index))
    return match(Series->Operands[1], m_One()) ? Series->Operands[0] : nullptr;
  Value *Start;
  if (match(V, m_c_Add(m_Intrinsic<Intrinsic::stepvector>(), m_Value(Start))))
    return getSplatValue(Start);
  return nullptr;
}

/// `svindex(i, 1) < n` is `svwhilelt(i, n)` for as long as no lane wraps, and
/// none does while it is full.
static std::optional<While> matchIndexCompare(Value *V) {
  std::optional<Comparison> Compare =
      isPredicate(V) ? matchComparison(V) : std::nullopt;
  if (!Compare || !isAllTrue(Compare->Predicate) ||
      Compare->Left->getType() != Compare->Right->getType())
    return std::nullopt;
  if (ICmpInst::isGT(Compare->Test) || ICmpInst::isGE(Compare->Test))
    Compare = {CmpInst::getSwappedPredicate(Compare->Test), Compare->Right,
               Compare->Left};
  if (!ICmpInst::isLT(Compare->Test) && !ICmpInst::isLE(Compare->Test))
    return std::nullopt;
  Value *Low = indexStart(Compare->Left), *High = getSplatValue(Compare->Right);
  if (!Low || !High)
    return std::nullopt;
  return While{Low, High, ICmpInst::isSigned(Compare->Test),
               ICmpInst::isLE(Compare->Test), /*FillsFromTop=*/false};
}

/// A `while`, or what equals one in the full iterations.
static std::optional<While> matchLoopWhile(Value *V) {
  std::optional<While> Compare = matchIndexCompare(V);
  return Compare ? Compare : matchWhile(V);
}

bool isWhile(Value *V) { return matchLoopWhile(V).has_value(); }

SteadyState::SteadyState(Loop &L, ScalarEvolution &SE,
                         std::optional<Guess> Given)
    : L(L), SE(SE), VScale(*L.getHeader()->getParent()), Given(Given) {
  assert(L.getLoopPreheader() && L.getLoopLatch() && "loop is not simplified");
  guessPhis();
  guessTrailingInductions();
  while (!confirmPhis())
    ;
}

bool SteadyState::isSame(const SCEV *A, const SCEV *B) const {
  return asQuantity(SE.getMinusSCEV(A, B), VScale) == Quantity();
}

/// Finds each phi's step by evaluating one iteration with the phis as unknowns.
void SteadyState::guessPhis() {
  SaveAndRestore Optimistic(Guessing, true);
  for (PHINode &Phi : L.getHeader()->phis()) {
    Value *Next = withoutCasts(Phi.getIncomingValueForBlock(L.getLoopLatch()));
    if (isWhile(Next))
      FullPhis[&Phi] = std::min(lanesOf(Next), lanesOf(&Phi));
    else if (SE.isSCEVable(Phi.getType()))
      Inductions.insert({&Phi, invariant(SE.getUnknown(&Phi))});
  }
  decltype(Inductions) Stepping;
  for (auto &[Phi, Unknown] : Inductions) {
    std::optional<Affine> Next =
        affine(Phi->getIncomingValueForBlock(L.getLoopLatch()));
    if (!Next)
      continue;
    const SCEV *Step = SE.getMinusSCEV(Next->Start, Unknown.Start);
    if (isa<SCEVCouldNotCompute>(Step) || !SE.isLoopInvariant(Step, &L))
      continue;
    Value *First = Phi->getIncomingValueForBlock(L.getLoopPreheader());
    Stepping.insert({Phi, {affine(First)->Start, Step, {}}});
  }
  Inductions = std::move(Stepping);
  Known.clear();
}

/// Rotating `for (; i + vl <= n; i += vl)` leaves `i` as a phi that only copies
/// another induction's last value.
void SteadyState::guessTrailingInductions() {
  for (PHINode &Phi : L.getHeader()->phis()) {
    if (Inductions.contains(&Phi))
      continue;
    std::optional<Affine> Next =
        affine(Phi.getIncomingValueForBlock(L.getLoopLatch()));
    if (!Next)
      continue;
    Value *First = Phi.getIncomingValueForBlock(L.getLoopPreheader());
    Affine Guessed{affine(First)->Start, Next->Step, {}};
    // A bound that is loaded before the loop, and again after each iteration,
    // is constant if the two loads agree.
    Value *Again = Phi.getIncomingValueForBlock(L.getLoopLatch());
    if (isa<LoadInst>(Again) && L.isLoopInvariant(Again)) {
      Type *Ty = Type::getInt64Ty(SE.getContext());
      const SCEV *Change = SE.getMinusSCEV(resize(Next->Start, Ty, false),
                                           resize(Guessed.Start, Ty, false));
      EntryNeeds.push_back({Change, SE.getZero(Ty), /*Signed=*/false, {}, {}});
      Guessed.Start = Next->Start;
    }
    Inductions.insert({&Phi, Guessed});
    Known.clear();
  }
}

/// Checks by induction what was guessed. Drops the guesses that fail, which may
/// undermine others, and returns whether all held.
bool SteadyState::confirmPhis() {
  Known.clear();
  PhiNeeds = EntryNeeds;
  SmallPtrSet<PHINode *, 4> Wrong;
  for (auto &[Phi, Lanes] : FullPhis) {
    std::optional<FullPredicate> First = full(Phi->getIncomingValueForBlock(
                                     L.getLoopPreheader())),
                                 Next = full(Phi->getIncomingValueForBlock(
                                     L.getLoopLatch()));
    if (!First || !Next || First->Lanes != Lanes || Next->Lanes != Lanes) {
      Wrong.insert(Phi);
      continue;
    }
    for (const Limit &Need : Next->Needs)
      PhiNeeds.push_back(Need.exceptLast());
    append_range(PhiNeeds, First->Needs);
  }
  for (auto &[Phi, Guessed] : Inductions) {
    std::optional<Affine> Next =
        affine(Phi->getIncomingValueForBlock(L.getLoopLatch()));
    if (Next && isSame(Next->Step, Guessed.Step) &&
        isSame(Next->Start, SE.getAddExpr(Guessed.Start, Guessed.Step)))
      append_range(PhiNeeds, Next->Needs);
    else
      Wrong.insert(Phi);
  }
  auto IsWrong = [&](auto &Entry) { return Wrong.contains(Entry.first); };
  FullPhis.remove_if(IsWrong);
  Inductions.remove_if(IsWrong);
  return Wrong.empty();
}

std::optional<FullPredicate> SteadyState::full(Value *V) {
  if (!isPredicate(V))
    return std::nullopt;
  unsigned Lanes = lanesOf(V);
  if (match(V, m_AllOnes()) ||
      (calls(V, RowId::PTrue) &&
       match(cast<CallBase>(V)->getArgOperand(0), m_SpecificInt(PatternAll))))
    return FullPredicate{Lanes, {}};
  if (Value *Source = uncast(V)) {
    std::optional<FullPredicate> Result = full(Source);
    if (Result)
      Result->Lanes = std::min(Result->Lanes, Lanes);
    return Result;
  }
  if (auto Found = FullPhis.find(dyn_cast<PHINode>(V)); Found != FullPhis.end())
    return FullPredicate{Found->second, {}};

  std::optional<While> W = matchLoopWhile(V);
  if (!W)
    return std::nullopt;
  std::optional<Affine> Low = affine(W->Low), High = affine(W->High);
  if (!Low || !High)
    return std::nullopt;
  Limits Needs;
  if (!requireOrder(Needs, *Low, *High,
                    VScale.scaled(Lanes) - Quantity::getFixed(W->Inclusive),
                    W->Signed))
    return std::nullopt;
  // A predicate that does not shrink has no tail to split off: it has to be
  // full already, as `whilelt(i, i + vl)` is.
  if (!Guessing && !L.isLoopInvariant(V) && !Needs.back().Speed) {
    std::optional<Quantity> Distance =
        asQuantity(SE.getMinusSCEV(High->Start, Low->Start), VScale);
    if (!Distance ||
        !VScale.isAtMost(VScale.scaled(Lanes),
                         *Distance + Quantity::getFixed(W->Inclusive)))
      return std::nullopt;
  }
  append_range(Needs, Low->Needs);
  append_range(Needs, High->Needs);
  return FullPredicate{Lanes, Needs};
}

/// The limits within which \p Predicate has an active lane, which may be the
/// highest if \p AtTop and the lowest if \p AtBottom.
std::optional<Limits> SteadyState::someActive(Value *Predicate, bool AtTop,
                                              bool AtBottom) {
  // Every cast keeps the lowest lane, but not the highest.
  Value *Uncast = withoutCasts(Predicate);
  std::optional<While> W = matchLoopWhile(Uncast);
  if (!W || !(W->FillsFromTop ? AtTop && Uncast == Predicate : AtBottom)) {
    std::optional<FullPredicate> Full = full(Predicate);
    if (!Full || (!AtBottom && Full->Lanes != lanesOf(Predicate)))
      return std::nullopt;
    return Full->Needs;
  }
  std::optional<Affine> Low = affine(W->Low), High = affine(W->High);
  if (!Low || !High)
    return std::nullopt;
  Limits Needs = Low->Needs;
  append_range(Needs, High->Needs);
  if (!requireOrder(Needs, *Low, *High, Quantity::getFixed(!W->Inclusive),
                    W->Signed))
    return std::nullopt;
  return Needs;
}

std::optional<Limits> SteadyState::decide(Value *Condition, bool Outcome) {
  SaveAndRestore Deeper(ConditionDepth, ConditionDepth + 1);
  if (ConditionDepth > MaxConditionDepth)
    return std::nullopt;
  auto Both = [](std::optional<Limits> A, std::optional<Limits> B) {
    if (A && B)
      append_range(*A, *B);
    return B ? A : B;
  };
  Value *A, *B;
  if (match(Condition, m_Not(m_Value(A))))
    return decide(A, !Outcome);
  if (Outcome ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
              : match(Condition, m_LogicalOr(m_Value(A), m_Value(B))))
    return Both(decide(A, Outcome), decide(B, Outcome));
  if (auto *Compare = dyn_cast<ICmpInst>(Condition))
    return decideCompare(*Compare, Outcome);
  if (!Outcome)
    return std::nullopt;

  if (match(Condition, m_ExtractElt(m_Value(A), m_Zero())))
    return someActive(A, /*AtTop=*/false, /*AtBottom=*/true);
  if (match(Condition, m_Intrinsic<Intrinsic::vector_reduce_or>(m_Value(A))))
    return someActive(A, /*AtTop=*/true, /*AtBottom=*/true);
  bool First = calls(Condition, RowId::PTestFirst),
       Last = calls(Condition, RowId::PTestLast);
  if (!First && !Last && !calls(Condition, RowId::PTestAny))
    return std::nullopt;
  auto *Test = cast<IntrinsicInst>(Condition);
  Value *Mask = Test->getArgOperand(0), *Tested = Test->getArgOperand(1);
  if (Mask == Tested)
    return someActive(Tested, /*AtTop=*/true, /*AtBottom=*/true);
  // An all-true predicate that came by way of memory, or of a caller.
  if (Value *Given = withoutCasts(Mask);
      !Last && L.isLoopInvariant(Given) && isa<LoadInst, Argument>(Given)) {
    std::optional<Limits> Needs =
        someActive(Tested, /*AtTop=*/false, /*AtBottom=*/true);
    if (Needs)
      TrustedMasks.insert(Given);
    return Needs;
  }
  std::optional<FullPredicate> FullMask = full(Mask);
  if (!FullMask)
    return std::nullopt;
  bool AtTop = !First && FullMask->Lanes == lanesOf(Mask);
  return Both(someActive(Tested, AtTop, /*AtBottom=*/!Last), FullMask->Needs);
}

std::optional<Limits> SteadyState::decideCompare(ICmpInst &Compare,
                                                 bool Outcome) {
  std::optional<Affine> A = affine(Compare.getOperand(0)),
                        B = affine(Compare.getOperand(1));
  if (!A || !B)
    return std::nullopt;
  Limits Needs = A->Needs;
  append_range(Needs, B->Needs);
  ICmpInst::Predicate Order =
      Outcome ? Compare.getPredicate() : Compare.getInversePredicate();
  if (Order == ICmpInst::ICMP_EQ)
    return isSame(A->Start, B->Start) && isSame(A->Step, B->Step)
               ? std::optional(Needs)
               : std::nullopt;
  if (Order == ICmpInst::ICMP_NE) {
    if (Guessing)
      return Needs;
    // Unequal while one has yet to reach the other.
    std::optional<Quantity> Closing =
        asQuantity(SE.getMinusSCEV(A->Step, B->Step), VScale);
    if (!Closing)
      return std::nullopt;
    if (!VScale.isPositive(*Closing))
      std::swap(A, B);
    bool FromBelowZero =
        B->Start->isZero() ||
        (A->Start->getType()->isIntegerTy() && SE.isKnownNegative(A->Start));
    Order = FromBelowZero ? ICmpInst::ICMP_SLT : ICmpInst::ICMP_ULT;
  } else if (ICmpInst::isGT(Order) || ICmpInst::isGE(Order)) {
    std::swap(A, B);
  }
  if (!requireOrder(Needs, *A, *B,
                    Quantity::getFixed(ICmpInst::isStrictPredicate(Order)),
                    ICmpInst::isSigned(Order)))
    return std::nullopt;
  return Needs;
}

bool SteadyState::requireOrder(Limits &Needs, const Affine &Low,
                               const Affine &High, Quantity Gap,
                               bool Signed) const {
  if (Guessing)
    return true;
  std::optional<Quantity> Rise = asQuantity(Low.Step, VScale),
                          Fall = asQuantity(High.Step, VScale);
  if (!Rise || !Fall)
    return false;
  Fall = -*Fall;
  // Values that approach each other stay between their starts. One that
  // retreats needs a limit of its own.
  if ((*Rise && !VScale.isPositive(*Rise) &&
       !requireNoWrap(Needs, Low, Signed)) ||
      (*Fall && !VScale.isPositive(*Fall) &&
       !requireNoWrap(Needs, High, Signed)))
    return false;
  Quantity Speed = *Rise + *Fall;
  if (VScale.isAtMost(Speed, {}))
    Speed = {};
  else if (!VScale.isPositive(Speed))
    return false;

  // `i + vl <= n` becomes a gap between `i` and `n`. That is no weaker, and it
  // lets limits on the same counter be compared.
  Quantity Lead = positivePart(quantityTerms(Low.Start, VScale));
  Quantity Lag = positivePart(-quantityTerms(High.Start, VScale));
  if (asQuantity(High.Start, VScale))
    Lag = Quantity::getScalable(Lag.getScalable());
  auto Moved = [&](const SCEV *S, Quantity By) {
    return resize(SE.getAddExpr(S, asSCEV(By, S->getType(), SE)),
                  Type::getInt64Ty(SE.getContext()), Signed);
  };
  Limit Result{Moved(Low.Start, -Lead), Moved(High.Start, Lag), Signed, Speed,
               Gap + Lead + Lag};
  if (!Speed && Result.iterationsAt(VScale.Min, VScale) == 0u &&
      Result.iterationsAt(VScale.Max, VScale) == 0u)
    return false;
  Needs.push_back(Result);
  return true;
}

bool SteadyState::requireRange(Limits &Needs, const Affine &Low,
                               const Affine &High, Quantity Gap,
                               bool Signed) const {
  size_t Before = Needs.size();
  if (!requireOrder(Needs, Low, High, Gap, Signed))
    return false;
  for (Limit &Need : drop_begin(Needs, Before))
    Need.GuardsWrap = true;
  return true;
}

bool SteadyState::requireNoWrap(Limits &Needs, const Affine &A,
                                bool Signed) const {
  std::optional<Quantity> Step = asQuantity(A.Step, VScale);
  if (!Step || (!VScale.isPositive(*Step) && !VScale.isPositive(-*Step)))
    return false;
  bool Rises = VScale.isPositive(*Step);
  Affine End = extreme(A.Start->getType(), Signed, Rises);
  return requireRange(Needs, Rises ? A : End, Rises ? End : A, {}, Signed);
}

} // namespace svefold
