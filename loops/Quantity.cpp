#include "loops/Quantity.h"
#include "intrinsics/Target.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/Function.h"

using namespace llvm;

namespace svefold {

/// Keeps products of two quantities, and their sums, far from overflow.
static constexpr unsigned QuantityBits = 25;

std::optional<int64_t> ratio(Quantity Q, Quantity Unit) {
  if (!Unit)
    return std::nullopt;
  int64_t Factor = Unit.getScalable() ? Q.getScalable() / Unit.getScalable()
                                      : Q.getFixed() / Unit.getFixed();
  if (times(Unit, Factor) != Q)
    return std::nullopt;
  return Factor;
}

VScaleRange::VScaleRange(const Function &F) {
  Target Machine(F);
  Min = Machine.VScales.front();
  Max = Machine.VScales.back();
}

bool VScaleRange::fits(Quantity Q, unsigned Bits, bool Signed) const {
  return all_of(ArrayRef{valueAt(Q, Min), valueAt(Q, Max)}, [&](int64_t Value) {
    return Signed ? isIntN(Bits, Value) : Value >= 0 && isUIntN(Bits, Value);
  });
}

static std::optional<Quantity> ifSmall(Quantity Q) {
  if (isIntN(QuantityBits, Q.getFixed()) &&
      isIntN(QuantityBits, Q.getScalable()))
    return Q;
  return std::nullopt;
}

static std::optional<Quantity> product(Quantity A, Quantity B) {
  if (A.getScalable() && B.getScalable())
    return std::nullopt;
  return ifSmall(A.getScalable() ? times(A, B.getFixed())
                                 : times(B, A.getFixed()));
}

std::optional<Quantity> asQuantity(const SCEV *S, VScaleRange VScale) {
  if (auto *Constant = dyn_cast<SCEVConstant>(S)) {
    if (!Constant->getAPInt().isSignedIntN(QuantityBits))
      return std::nullopt;
    return Quantity::getFixed(Constant->getAPInt().getSExtValue());
  }
  if (isa<SCEVVScale>(S))
    return VScale.scaled(1);
  if (auto *Cast = dyn_cast<SCEVIntegralCastExpr>(S)) {
    const SCEV *Source = Cast->getOperand();
    std::optional<Quantity> Q = asQuantity(Source, VScale);
    if (Q && (isa<SCEVTruncateExpr>(S) ||
              VScale.fits(*Q, Source->getType()->getIntegerBitWidth(),
                          isa<SCEVSignExtendExpr>(S))))
      return Q;
    return std::nullopt;
  }
  if (!isa<SCEVAddExpr, SCEVMulExpr>(S))
    return std::nullopt;
  bool IsSum = isa<SCEVAddExpr>(S);
  std::optional<Quantity> Result = Quantity::getFixed(IsSum ? 0 : 1);
  for (const SCEV *Operand : S->operands()) {
    std::optional<Quantity> Q = asQuantity(Operand, VScale);
    if (!Q || !Result)
      return std::nullopt;
    Result = IsSum ? ifSmall(*Result + *Q) : product(*Result, *Q);
  }
  return Result;
}

Quantity quantityTerms(const SCEV *S, VScaleRange VScale) {
  Quantity Sum;
  for (const SCEV *Term : isa<SCEVAddExpr>(S) ? S->operands() : ArrayRef(S))
    Sum += asQuantity(Term, VScale).value_or(Quantity());
  return Sum;
}

const SCEV *asSCEV(Quantity Q, Type *Ty, ScalarEvolution &SE) {
  Ty = SE.getEffectiveSCEVType(Ty);
  auto Constant = [&](int64_t Value) {
    return SE.getConstant(
        APInt(64, Value).sextOrTrunc(Ty->getIntegerBitWidth()));
  };
  return SE.getAddExpr(
      Constant(Q.getFixed()),
      SE.getMulExpr(Constant(Q.getScalable()), SE.getVScale(Ty)));
}

} // namespace svefold
