// When vectors are known to be longer than 128 bits, the back end cannot select
// most conversions to fixed-length bfloat vectors.
//
// Needed by: LLVM 22.1
// Reproducers: versions_bfloat.c bfloat_narrowing_kinds.c

#include "intrinsics/Target.h"
#include "workarounds/Pieces.h"
#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

static Value *narrowAnotherWay(Instruction &I, IRBuilder<> &B) {
  auto *Ty = dyn_cast<FixedVectorType>(I.getType());
  if (!isa<FPTruncInst, SIToFPInst, UIToFPInst>(I) || !Ty ||
      !Ty->getElementType()->isBFloatTy())
    return nullptr;
  Value *Wide = I.getOperand(0);
  if (Wide->getType()->getScalarType()->isFloatTy()) {
    // Neon takes four.
    if (Ty->getNumElements() <= 4)
      return nullptr;
    // Only as integers can the lanes leave a vector that has gaps.
    Value *Bits = inScalablePieces(B, Wide, 4, [&](ArrayRef<Value *> Piece) {
      Value *Narrow = B.CreateFPTrunc(Piece[0], vectorOf(B.getBFloatTy(), 4));
      return B.CreateZExt(B.CreateBitCast(Narrow, vectorOf(B.getInt16Ty(), 4)),
                          vectorOf(B.getInt32Ty(), 4));
    });
    return B.CreateBitCast(B.CreateTrunc(Bits, VectorType::getInteger(Ty)), Ty);
  }
  // Going through float would round twice.
  Value *Bits = PoisonValue::get(VectorType::getInteger(Ty));
  for (unsigned Index = 0; Index < Ty->getNumElements(); ++Index) {
    Value *One =
        B.CreateCast(cast<CastInst>(I).getOpcode(),
                     B.CreateExtractElement(Wide, Index), B.getBFloatTy());
    Bits = B.CreateInsertElement(Bits, B.CreateBitCast(One, B.getInt16Ty()),
                                 Index);
  }
  return B.CreateBitCast(Bits, Ty);
}

namespace {
struct BFloatNarrowing final : Workaround {
  void close(Function &F) const override {
    if (Target(F).VScales.front() > 1)
      rewriteInstructions(F, narrowAnotherWay);
  }
};
} // namespace

SVEFOLD_WORKAROUND(BFloatNarrowing);

} // namespace svefold
