// Division by any constant, as a multiply-high. The magic numbers need wider
// arithmetic than the table's language has.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/analysis/Facts.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/Support/DivisionByConstantInfo.h"

using namespace llvm;

namespace svefold {

namespace {
/// Builds lane-wise operations under the division's predicate.
struct Sequence {
  Site &At;
  /// Whether each step overwrites the dividend, and so can keep its lanes.
  bool Merges;

  Value *apply(RowId Id, Value *A, Value *B) const {
    Operation Step{&row(Id),
                   At.Op->Ty,
                   {A, B},
                   At.Op->Predicate,
                   Merges ? At.Op->Inactive : nullptr};
    if (!hasDirectForm(Step))
      Step.Inactive = nullptr;
    return buildOperation(At.B, Step);
  }
  Value *apply(RowId Id, Value *A, const APInt &B) const {
    return apply(Id, A, ConstantInt::get(At.Op->Ty, B));
  }
  Value *shift(RowId Id, Value *A, unsigned Amount) const {
    return Amount ? apply(Id, A, constantOf(At.Op->Ty, Amount)) : A;
  }
};
} // namespace

/// The divisor, unless other rules have something better for it.
static std::optional<APInt> divisorOf(Site &At, RowId Division) {
  Lane Bits = At.is(Division) ? splatBits(At.Op->Operands[1]) : Lane();
  if (!Bits)
    return std::nullopt;
  APInt Divisor(At.Op->Ty->getScalarSizeInBits(), *Bits);
  APInt Magnitude = Division == RowId::SDiv ? Divisor.abs() : Divisor;
  return Magnitude.popcount() > 1 ? std::optional(Divisor) : std::nullopt;
}

static Value *unsignedByMultiply(Site &At) {
  std::optional<APInt> Divisor = divisorOf(At, RowId::UDiv);
  if (!Divisor)
    return nullptr;
  Value *X = At.Op->Operands[0];
  unsigned Zeros = factsOf(X, At.Op->Predicate).Bits.countMinLeadingZeros();
  auto Magic = UnsignedDivisionByConstantInfo::get(
      *Divisor, std::min(Zeros, Divisor->countl_zero()));
  Sequence Do{At, !Magic.IsAdd};
  Value *Q = Do.apply(RowId::UMulH, Do.shift(RowId::Lsr, X, Magic.PreShift),
                      Magic.Magic);
  if (Magic.IsAdd)
    Q = At.Machine.HasSVE2
            ? Do.apply(RowId::UHAdd, Q, X)
            : Do.apply(RowId::Add,
                       Do.shift(RowId::Lsr, Do.apply(RowId::Sub, X, Q), 1), Q);
  return At.merged(Do.shift(RowId::Lsr, Q, Magic.PostShift));
}

static Value *signedByMultiply(Site &At) {
  std::optional<APInt> Divisor = divisorOf(At, RowId::SDiv);
  if (!Divisor)
    return nullptr;
  Value *X = At.Op->Operands[0];
  auto Magic = SignedDivisionByConstantInfo::get(*Divisor);
  bool AddsDividend = Divisor->isNegative() != Magic.Magic.isNegative();
  Sequence Do{At, !AddsDividend}, Aside{At, false};
  Value *Q = Do.apply(RowId::SMulH, X, Magic.Magic);
  if (AddsDividend)
    Q = Do.apply(Divisor->isNegative() ? RowId::Sub : RowId::Add, Q, X);
  Q = Do.shift(RowId::Asr, Q, Magic.ShiftAmount);
  // Negative quotients were rounded down, not towards zero.
  return At.merged(Do.apply(
      RowId::Add, Q, Aside.shift(RowId::Lsr, Q, Divisor->getBitWidth() - 1)));
}

static Value *byVariablePowerOfTwo(Site &At) {
  Value *Divisor =
      At.is(RowId::UDiv) ? getSplatValue(At.Op->Operands[1]) : nullptr;
  if (!Divisor || isa<Constant>(Divisor) ||
      !isKnownToBeAPowerOfTwo(Divisor, At.Inst.getDataLayout()))
    return nullptr;
  Value *Amount =
      At.B.CreateBinaryIntrinsic(Intrinsic::cttz, Divisor, At.B.getFalse());
  return At.build(RowId::Lsr, At.Op->Ty,
                  {At.Op->Operands[0], At.build(RowId::Dup, At.Op->Ty, Amount)},
                  At.Op->Predicate, At.Op->Inactive);
}

ArrayRef<Fold> divideFolds() {
  static const Fold Folds[] = {
      {{"udiv_by_multiply", "strength", "udiv(x, c) -> umulh and shifts", true},
       unsignedByMultiply},
      {{"sdiv_by_multiply", "strength", "sdiv(x, c) -> smulh and shifts", true},
       signedByMultiply},
      {{"udiv_scalar_pow2", "strength",
        "udiv(x, splat(1 << n)) -> lsr(x, splat(n))"},
       byVariablePowerOfTwo},
  };
  return Folds;
}

} // namespace svefold
