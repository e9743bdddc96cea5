// In a function that may stream, the back end can crash on a scalar saturating
// convert, or give a wrong value. It is spelt with compares there.
//
// Needed by: LLVM 22.1
// Reproducers: convert_in_streaming_mode.c

#include "intrinsics/Target.h"
#include "workarounds/Workaround.h"
#include <cmath>

using namespace llvm;

namespace svefold {

static Value *withCompares(Instruction &I, IRBuilder<> &B) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  Intrinsic::ID Callee =
      Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
  bool Signed = Callee == Intrinsic::fptosi_sat;
  if ((!Signed && Callee != Intrinsic::fptoui_sat) || I.getType()->isVectorTy())
    return nullptr;
  Type *Ty = I.getType();
  unsigned Bits = Ty->getIntegerBitWidth();
  // A half cannot hold the bounds.
  Value *X = I.getOperand(0);
  if (X->getType()->getPrimitiveSizeInBits() < 32)
    X = B.CreateFPExt(X, B.getFloatTy());
  auto Bound = [&](double Value) {
    return ConstantFP::get(X->getType(), Value);
  };
  double Past = std::ldexp(1.0, int(Bits - Signed));
  Value *Result = Signed ? B.CreateFPToSI(X, Ty) : B.CreateFPToUI(X, Ty);
  Result = B.CreateSelect(B.CreateFCmpOGE(X, Bound(Past)),
                          B.getInt(Signed ? APInt::getSignedMaxValue(Bits)
                                          : APInt::getMaxValue(Bits)),
                          Result);
  Result = B.CreateSelect(
      B.CreateFCmpOLE(X, Bound(Signed ? -Past : 0)),
      B.getInt(Signed ? APInt::getSignedMinValue(Bits) : APInt::getZero(Bits)),
      Result);
  return B.CreateSelect(B.CreateFCmpUNO(X, X), Constant::getNullValue(Ty),
                        Result);
}

namespace {
struct StreamingConvert final : Workaround {
  void close(Function &F) const override {
    if (Target(F).MayStream && !F.hasFnAttribute(Attribute::StrictFP))
      rewriteInstructions(F, withCompares);
  }
};
} // namespace

SVEFOLD_WORKAROUND(StreamingConvert);

} // namespace svefold
