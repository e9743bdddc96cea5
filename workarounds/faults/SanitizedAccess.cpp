// The type and dataflow sanitizers, and coverage of loads and stores, crash on
// a plain access of scalable size; the first also on such a local variable.
// They pass over masked accesses, as they do over SVE's own.
//
// Needed by: LLVM 22.1
// Reproducers: type_sanitizer.c dataflow_sanitizer.c coverage_of_loads.c

#include "intrinsics/analysis/Masks.h"
#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

static Value *withoutScalableSize(Instruction &I, IRBuilder<> &B) {
  constexpr unsigned MostGranules = 16;
  if (auto *Local = dyn_cast<AllocaInst>(&I);
      Local && Local->getAllocatedType()->isScalableTy()) {
    TypeSize Size =
        I.getDataLayout().getTypeAllocSize(Local->getAllocatedType());
    Local->setAllocatedType(
        ArrayType::get(B.getInt8Ty(), MostGranules * Size.getKnownMinValue()));
  }
  if (!isa<LoadInst, StoreInst>(I) || !getLoadStoreType(&I)->isScalableTy())
    return nullptr;
  Type *Ty = getLoadStoreType(&I);
  if (!Ty->isVectorTy() || Ty->isIntOrIntVectorTy(1) || I.isVolatile()) {
    I.setNoSanitizeMetadata();
    return nullptr;
  }
  Value *Address = getLoadStorePointerOperand(&I),
        *All = maskOrAll(nullptr, Ty);
  Align Alignment = getLoadStoreAlignment(&I);
  return isa<LoadInst>(I)
             ? B.CreateMaskedLoad(Ty, Address, Alignment, All)
             : B.CreateMaskedStore(I.getOperand(0), Address, Alignment, All);
}

namespace {
struct SanitizedAccess final : Workaround {
  ArrayRef<StringLiteral> guardedPasses() const override {
    static constexpr StringLiteral Passes[] = {
        "TypeSanitizerPass", "DataFlowSanitizerPass", "SanitizerCoveragePass"};
    return Passes;
  }

  Afterwards beforePass(Function &F) const override {
    rewriteInstructions(F, withoutScalableSize);
    return nullptr;
  }
};
} // namespace

SVEFOLD_WORKAROUND(SanitizedAccess);

} // namespace svefold
