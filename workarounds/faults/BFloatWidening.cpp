// When vectors are known to be longer than 128 bits, the back end cannot select
// compares of fixed-length bfloat vectors, nor some conversions to double. A
// bfloat is the top half of the equal float, so both can start from that.
//
// Needed by: LLVM 22.1
// Reproducers: bfloat_widening_kinds.c

#include "intrinsics/Target.h"
#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

static Value *throughFloats(Instruction &I, IRBuilder<> &B) {
  if (!isa<FCmpInst, FPExtInst>(I) || I.getType()->getScalarType()->isFloatTy())
    return nullptr;
  auto *Ty = dyn_cast<FixedVectorType>(I.getOperand(0)->getType());
  if (!Ty || !Ty->getElementType()->isBFloatTy())
    return nullptr;
  auto Widened = [&](unsigned Operand) {
    Value *Bits =
        B.CreateBitCast(I.getOperand(Operand), VectorType::getInteger(Ty));
    Bits = B.CreateZExt(Bits, Ty->getWithNewType(B.getInt32Ty()));
    return B.CreateBitCast(B.CreateShl(Bits, 16),
                           Ty->getWithNewType(B.getFloatTy()));
  };
  Value *First = Widened(0);
  if (auto *Compare = dyn_cast<FCmpInst>(&I))
    return B.CreateFCmpFMF(Compare->getPredicate(), First, Widened(1), &I);
  return B.CreateFPExt(First, I.getType());
}

namespace {
struct BFloatWidening final : Workaround {
  void close(Function &F) const override {
    if (Target(F).VScales.front() > 1)
      rewriteInstructions(F, throughFloats);
  }
};
} // namespace

SVEFOLD_WORKAROUND(BFloatWidening);

} // namespace svefold
