// Where the host has no masked load or store, LLVM writes a branch for each
// lane, which is slow to compile and to run. Such an access becomes a test for
// all lanes, a whole access, and otherwise a call of one shared function.

#include "lowering/native/Steps.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include <map>

using namespace llvm;

namespace svefold::native {

/// `void(To, From, Bytes of the mask, Lanes)`, which copies the active lanes.
static Function *laneCopier(Function &User, Type *Lane, bool Sanitized) {
  constexpr Attribute::AttrKind Sanitizers[] = {Attribute::SanitizeAddress,
                                                Attribute::SanitizeMemory,
                                                Attribute::SanitizeThread};
  LLVMContext &Context = User.getContext();
  AttrBuilder Checks(Context);
  std::string Name =
      "svefold.copy_lanes." + std::to_string(Lane->getScalarSizeInBits());
  for (Attribute::AttrKind Kind : Sanitizers)
    if (Sanitized && User.hasFnAttribute(Kind)) {
      Checks.addAttribute(Kind);
      Name += ("." + Attribute::getNameFromAttrKind(Kind)).str();
    }
  if (Function *Made = User.getParent()->getFunction(Name))
    return Made;

  IRBuilder<> B(Context);
  Type *Pointer = B.getPtrTy(), *Count = B.getInt64Ty();
  Function *F = Function::Create(
      FunctionType::get(B.getVoidTy(), {Pointer, Pointer, Pointer, Count},
                        false),
      Function::InternalLinkage, Name, User.getParent());
  F->addFnAttrs(Checks);
  F->setDoesNotThrow();
  F->setUWTableKind(UWTableKind::Default);
  B.SetInsertPoint(BasicBlock::Create(Context, "", F));
  auto [Body, Index] = SplitBlockAndInsertSimpleForLoop(
      F->getArg(3), B.CreateRetVoid()->getIterator());
  B.SetInsertPoint(Body);
  Value *Active = B.CreateIsNotNull(
      B.CreateLoad(B.getInt8Ty(), B.CreatePtrAdd(F->getArg(2), Index)));
  B.SetInsertPoint(SplitBlockAndInsertIfThen(Active, Body, false));
  Type *Bits = B.getIntNTy(Lane->getScalarSizeInBits());
  Value *Copied = B.CreateAlignedLoad(
      Bits, B.CreateGEP(Bits, F->getArg(1), Index), Align(1));
  B.CreateAlignedStore(Copied, B.CreateGEP(Bits, F->getArg(0), Index),
                       Align(1));
  return F;
}

namespace {
struct Outliner {
  Function &F;
  /// One for each type serves the whole function.
  std::map<std::pair<Type *, bool>, AllocaInst *> Slots;

  Value *spill(IRBuilder<> &B, Value *V, bool IsMask) {
    AllocaInst *&Slot = Slots[{V->getType(), IsMask}];
    if (!Slot) {
      Slot =
          IRBuilder<>(&F.front(), F.front().begin()).CreateAlloca(V->getType());
      Slot->setAlignment(Align(16));
    }
    B.CreateAlignedStore(V, Slot, Slot->getAlign());
    return Slot;
  }

  void outline(IntrinsicInst &Access);
};
} // namespace

void Outliner::outline(IntrinsicInst &Access) {
  bool Loads = Access.getIntrinsicID() == Intrinsic::masked_load;
  Value *Address = Access.getArgOperand(Loads ? 0 : 1);
  Value *Mask = Access.getArgOperand(Loads ? 1 : 2);
  Value *Data = Access.getArgOperand(Loads ? 2 : 0);
  auto *Ty = cast<FixedVectorType>(Data->getType());

  IRBuilder<> B(&Access);
  Instruction *Whole, *Partial;
  SplitBlockAndInsertIfThenElse(B.CreateAndReduce(Mask), &Access, &Whole,
                                &Partial);
  B.SetInsertPoint(Whole);
  Instruction *Plain;
  if (Loads)
    Plain = B.CreateAlignedLoad(Ty, Address, Align(1));
  else
    Plain = B.CreateAlignedStore(Data, Address, Align(1));
  Plain->copyMetadata(Access, LLVMContext::MD_nosanitize);

  B.SetInsertPoint(Partial);
  Value *Slot = spill(B, Data, false);
  Value *Bytes =
      spill(B, B.CreateSExt(Mask, Ty->getWithNewType(B.getInt8Ty())), true);
  B.CreateCall(laneCopier(F, Ty->getElementType(),
                          !Access.hasMetadata(LLVMContext::MD_nosanitize)),
               {Loads ? Slot : Address, Loads ? Address : Slot, Bytes,
                B.getInt64(Ty->getNumElements())});
  if (Loads) {
    Value *Merged = B.CreateAlignedLoad(Ty, Slot, Align(16));
    B.SetInsertPoint(&Access);
    PHINode *Either = B.CreatePHI(Ty, 2);
    Either->addIncoming(Plain, Whole->getParent());
    Either->addIncoming(Merged, Partial->getParent());
    Access.replaceAllUsesWith(Either);
  }
  Access.eraseFromParent();
}

/// The x86 back end forgets to truncate the one lane of such a store.
static bool storesOneLane(IntrinsicInst &Access) {
  auto *Mask = dyn_cast<Constant>(Access.getArgOperand(2));
  if (Access.getIntrinsicID() != Intrinsic::masked_store || !Mask)
    return false;
  unsigned Lanes = cast<FixedVectorType>(Mask->getType())->getNumElements();
  auto Active = make_filter_range(seq(Lanes), [&](unsigned Lane) {
    Constant *Bit = Mask->getAggregateElement(Lane);
    return !Bit || !Bit->isNullValue();
  });
  return hasSingleElement(Active);
}

bool outlineMaskedAccesses(Function &F, const TargetTransformInfo &Costs) {
  // AddressSanitizer would write the branches, and ThreadSanitizer sees no
  // masked access.
  bool Always = F.hasFnAttribute(Attribute::SanitizeAddress) ||
                F.hasFnAttribute(Attribute::SanitizeThread);
  SmallVector<IntrinsicInst *> Accesses;
  for (Instruction &I : instructions(F)) {
    auto *Call = dyn_cast<IntrinsicInst>(&I);
    if (!Call || (Call->getIntrinsicID() != Intrinsic::masked_load &&
                  Call->getIntrinsicID() != Intrinsic::masked_store))
      continue;
    Type *Ty = Call->getType()->isVoidTy() ? Call->getArgOperand(0)->getType()
                                           : Call->getType();
    if (Ty->getScalarSizeInBits() >= 8 &&
        (Always || storesOneLane(*Call) ||
         !Costs.isLegalMaskedLoad(Ty, Align(1), 0)))
      Accesses.push_back(Call);
  }
  Outliner Shared{F};
  for (IntrinsicInst *Access : reverse(Accesses))
    Shared.outline(*Access);
  return !Accesses.empty();
}

} // namespace svefold::native
