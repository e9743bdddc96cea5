#include "workarounds/Barrier.h"
#include "intrinsics/analysis/Masks.h"
#include "workarounds/Workaround.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace svefold {

static bool isPredicate(const Type *Ty) {
  return Ty->isScalableTy() && Ty->isIntOrIntVectorTy(1);
}

bool canHide(const Type *Ty) {
  if (isPredicate(Ty))
    return is_contained({2U, 4U, 8U, 16U}, lanesPerGranule(Ty));
  return isPacked(Ty) || Ty->isPointerTy() ||
         ((Ty->isFloatingPointTy() || Ty->isIntegerTy()) &&
          is_contained({16U, 32U, 64U}, Ty->getScalarSizeInBits()));
}

CallInst *hide(IRBuilderBase &B, Value *V, StringRef Purpose, bool Ordered) {
  Type *Ty = V->getType();
  assert(canHide(Ty) && "no register holds this type");
  StringRef Constraints = isPredicate(Ty)      ? "=@3Upa,0"
                          : Ty->isIntOrPtrTy() ? "=r,0"
                                               : "=w,0";
  CallInst *Barrier =
      B.CreateCall(InlineAsm::get(FunctionType::get(Ty, Ty, /*isVarArg=*/false),
                                  "", Constraints, /*hasSideEffects=*/Ordered),
                   V);
  Barrier->setMemoryEffects(
      Ordered ? MemoryEffects::inaccessibleMemOnly(ModRefInfo::Ref)
              : MemoryEffects::none());
  Barrier->setDoesNotThrow();
  Barrier->addFnAttr(Attribute::WillReturn);
  Barrier->addFnAttr(Attribute::get(B.getContext(), Purpose));
  if (Barrier->getFunction()->hasFnAttribute(Attribute::StrictFP))
    Barrier->addFnAttr(Attribute::StrictFP);
  return Barrier;
}

bool isBarrier(const Value *V, StringRef Purpose) {
  const auto *Call = dyn_cast<CallInst>(V);
  return Call && Call->isInlineAsm() && Call->hasFnAttr(Purpose);
}

void removeBarriers(Function &F, StringRef Purpose) {
  rewriteInstructions(F, [&](Instruction &I, IRBuilder<> &) {
    return isBarrier(&I, Purpose) ? I.getOperand(0) : nullptr;
  });
}

} // namespace svefold
