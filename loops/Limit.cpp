#include "loops/Limit.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"

using namespace llvm;

namespace svefold {

std::optional<uint64_t> Limit::iterationsAt(unsigned VScale,
                                            VScaleRange Range) const {
  auto Wide = [](int64_t Value) { return APInt(128, Value, true); };
  auto Evaluate = [&](const SCEV *S) -> std::optional<APInt> {
    APInt Value;
    if (auto *Constant = dyn_cast<SCEVConstant>(S))
      Value = Constant->getAPInt();
    else if (std::optional<Quantity> Q = asQuantity(S, Range))
      Value = APInt(64, valueAt(*Q, VScale));
    else
      return std::nullopt;
    return Signed ? Value.sext(128) : Value.zext(128);
  };
  std::optional<APInt> From = Evaluate(Low), To = Evaluate(High);
  if (!From || !To)
    return std::nullopt;
  APInt Spare = *To - *From - Wide(valueAt(Gap, VScale));
  if (To->slt(*From) || Spare.isNegative())
    return 0;
  if (!Speed)
    return UINT64_MAX;
  return (Spare.udiv(Wide(valueAt(Speed, VScale))) + 1).getLimitedValue();
}

static ICmpInst::Predicate orderOf(const Limit &Bound) {
  return Bound.Signed ? ICmpInst::ICMP_SLE : ICmpInst::ICMP_ULE;
}

bool LimitSet::implies(const Limit &A, const Limit &B) const {
  // A range within [0, INT64_MAX] reads the same signed and unsigned.
  if (A.Signed != B.Signed &&
      !SE->isKnownNonNegative(A.Signed ? A.Low : A.High))
    return false;
  ICmpInst::Predicate AtMost = orderOf(B);
  return VScale.isAtMost(B.Speed, A.Speed) && VScale.isAtMost(B.Gap, A.Gap) &&
         SE->isKnownPredicate(AtMost, B.Low, A.Low) &&
         SE->isKnownPredicate(AtMost, A.High, B.High);
}

void LimitSet::add(ArrayRef<Limit> More) {
  for (Limit New : More) {
    if (!New.Speed && !New.Gap &&
        SE->isKnownPredicate(orderOf(New), New.Low, New.High))
      continue;
    // Constants that are in order at both ends are so at every vector length.
    if (!New.Speed && New.iterationsAt(VScale.Min, VScale) == UINT64_MAX &&
        New.iterationsAt(VScale.Max, VScale) == UINT64_MAX &&
        SE->isKnownNonNegative(New.Low) && SE->isKnownNonNegative(New.High))
      continue;
    auto Stronger =
        find_if(Members, [&](const Limit &Old) { return implies(Old, New); });
    if (Stronger != Members.end()) {
      Stronger->GuardsWrap &= New.GuardsWrap;
      continue;
    }
    erase_if(Members, [&](const Limit &Old) {
      if (!implies(New, Old))
        return false;
      New.GuardsWrap &= Old.GuardsWrap;
      return true;
    });
    Members.push_back(New);
  }
}

bool LimitSet::hasLike(const Limit &Other) const {
  return any_of(Members, [&](const Limit &Member) {
    return Member.Low == Other.Low && Member.High == Other.High &&
           Member.Speed == Other.Speed;
  });
}

const Limit *LimitSet::primary() const {
  auto Found = find_if(Members, [](const Limit &Member) {
    return Member.Speed && !Member.GuardsWrap;
  });
  return Found == Members.end() ? nullptr : &*Found;
}

std::optional<uint64_t> LimitSet::iterationsAt(unsigned AtVScale) const {
  uint64_t Least = UINT64_MAX;
  for (const Limit &Member : Members) {
    std::optional<uint64_t> Allowed = Member.iterationsAt(AtVScale, VScale);
    if (!Allowed)
      return std::nullopt;
    Least = std::min(Least, *Allowed);
  }
  return Least;
}

} // namespace svefold
