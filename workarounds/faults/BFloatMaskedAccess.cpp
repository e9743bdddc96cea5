// The back end cannot select masked accesses of fixed-length bfloat vectors,
// which the vectoriser makes. Those of 16-bit integers do the same.
//
// Needed by: LLVM 22.1 (upstream issue 208744)
// Reproducers: bf16_store_eight_lanes.c

#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

static Value *asIntegers(Instruction &I, IRBuilder<> &B) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call ||
      !is_contained({Intrinsic::masked_load, Intrinsic::masked_store,
                     Intrinsic::masked_gather, Intrinsic::masked_scatter},
                    Call->getIntrinsicID()))
    return nullptr;
  bool Stores = I.getType()->isVoidTy();
  unsigned Data = Stores ? 0 : 2;
  auto *Ty = dyn_cast<FixedVectorType>(Call->getArgOperand(Data)->getType());
  if (!Ty || !Ty->getElementType()->isBFloatTy())
    return nullptr;
  Type *Bits = VectorType::getInteger(Ty);
  SmallVector<Value *, 3> Arguments(Call->args());
  Arguments[Data] = B.CreateBitCast(Arguments[Data], Bits);
  CallInst *Access = B.CreateIntrinsic(Stores ? B.getVoidTy() : Bits,
                                       Call->getIntrinsicID(), Arguments);
  unsigned Address = Stores ? 1 : 0;
  Access->addParamAttr(
      Address, Attribute::getWithAlignment(
                   I.getContext(), Call->getParamAlign(Address).valueOrOne()));
  Access->setAAMetadata(I.getAAMetadata());
  return Stores ? Access : B.CreateBitCast(Access, Ty);
}

namespace {
struct BFloatMaskedAccess final : Workaround {
  void close(Function &F) const override { rewriteInstructions(F, asIntegers); }
};
} // namespace

SVEFOLD_WORKAROUND(BFloatMaskedAccess);

} // namespace svefold
