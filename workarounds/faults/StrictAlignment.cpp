// Where accesses have to be aligned, the back end crashes on a scalable load or
// store with less alignment than its elements. InstCombine makes such accesses
// when it folds a reinterpret into one.
//
// Needed by: LLVM 22.1
// Reproducers: strict_align_reinterpret.c

#include "intrinsics/Target.h"
#include "intrinsics/analysis/Masks.h"
#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

static Value *alignOrUseBytes(Instruction &I, IRBuilder<> &B) {
  if (!isa<LoadInst, StoreInst>(I))
    return nullptr;
  Type *Ty = getLoadStoreType(&I);
  if (!isa<ScalableVectorType>(Ty))
    return nullptr;
  Align Given = getLoadStoreAlignment(&I),
        Needed = accessAlignment(*I.getFunction(), Ty);
  if (Given >= Needed)
    return nullptr;
  // Only an extending load or a truncating store has this type, and the
  // source's own instruction needs as much.
  if (!isPacked(Ty)) {
    setLoadStoreAlignment(&I, Needed);
    return nullptr;
  }
  Type *Bytes = vectorOf(B.getInt8Ty(), 16);
  Value *Address = getLoadStorePointerOperand(&I);
  if (isa<StoreInst>(I))
    return B.CreateAlignedStore(B.CreateBitCast(I.getOperand(0), Bytes),
                                Address, Given, I.isVolatile());
  return B.CreateBitCast(
      B.CreateAlignedLoad(Bytes, Address, Given, I.isVolatile()), Ty);
}

namespace {
struct StrictAlignment final : Workaround {
  void close(Function &F) const override {
    if (hasFeature(F, "+strict-align"))
      rewriteInstructions(F, alignOrUseBytes);
  }
};
} // namespace

SVEFOLD_WORKAROUND(StrictAlignment);

} // namespace svefold
