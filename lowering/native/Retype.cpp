#include "lowering/native/Retype.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace svefold::native {

Type *changedType(Type *Ty, TypeChange Change) {
  if (!Ty->isAggregateType() && !Ty->isFunctionTy())
    return Change(Ty);
  auto Parts = map_to_vector(
      Ty->subtypes(), [&](Type *Part) { return changedType(Part, Change); });
  if (ArrayRef(Parts) == Ty->subtypes())
    return Ty;
  if (Ty->isFunctionTy())
    return FunctionType::get(Parts[0], ArrayRef(Parts).drop_front(),
                             Ty->isFunctionVarArg());
  if (Ty->isArrayTy())
    return ArrayType::get(Parts[0], Ty->getArrayNumElements());
  return StructType::get(Ty->getContext(), Parts,
                         cast<StructType>(Ty)->isPacked());
}

static Constant *changedConstant(Constant *C, TypeChange Change) {
  Type *Ty = changedType(C->getType(), Change);
  if (Ty == C->getType())
    return C;
  // Unknown lanes are values like any other, and must not spread as poison.
  if (isa<UndefValue>(C) || C->isNullValue())
    return Constant::getNullValue(Ty);
  if (Ty->isAggregateType()) {
    SmallVector<Constant *> Parts;
    while (Constant *Part = C->getAggregateElement(Parts.size()))
      Parts.push_back(changedConstant(Part, Change));
    return Ty->isArrayTy() ? ConstantArray::get(cast<ArrayType>(Ty), Parts)
                           : ConstantStruct::get(cast<StructType>(Ty), Parts);
  }
  if (!C->getType()->isScalableTy())
    return ConstantExpr::getBitCast(C, Ty);
  if (Constant *Lane = C->getSplatValue())
    return ConstantVector::getSplat(cast<VectorType>(Ty)->getElementCount(),
                                    Lane);
  return cast<ConstantExpr>(C)->getWithOperands(
      map_to_vector(C->operands(),
                    [&](Value *Part) {
                      return changedConstant(cast<Constant>(Part), Change);
                    }),
      Ty);
}

static void changeInstruction(Instruction &I, TypeChange Change) {
  auto Changed = [&](Type *Ty) { return changedType(Ty, Change); };
  for (Use &Operand : I.operands())
    if (auto *C = dyn_cast<Constant>(Operand);
        C && !C->getType()->isIntOrPtrTy())
      Operand = changedConstant(C, Change);
  bool Scalable = I.getType()->isScalableTy();
  I.mutateType(Changed(I.getType()));
  if (auto *Slot = dyn_cast<AllocaInst>(&I)) {
    Slot->setAllocatedType(Changed(Slot->getAllocatedType()));
  } else if (auto *Address = dyn_cast<GetElementPtrInst>(&I);
             Address && Address->getSourceElementType()->isScalableTy()) {
    Address->setSourceElementType(Changed(Address->getSourceElementType()));
    Address->setResultElementType(Changed(Address->getResultElementType()));
  } else if (auto *Call = dyn_cast<CallBase>(&I)) {
    Call->mutateFunctionType(
        cast<FunctionType>(Changed(Call->getFunctionType())));
  } else if (auto *Splat = dyn_cast<ShuffleVectorInst>(&I); Splat && Scalable) {
    Splat->setShuffleMask(
        SmallVector<int>(cast<FixedVectorType>(I.getType())->getNumElements()));
  }
}

static void changeSignature(Function &Old, TypeChange Change) {
  auto *Ty = cast<FunctionType>(changedType(Old.getFunctionType(), Change));
  if (Ty == Old.getFunctionType())
    return;
  Function *New = Function::Create(Ty, Old.getLinkage());
  Old.getParent()->getFunctionList().insert(Old.getIterator(), New);
  New->takeName(&Old);
  New->copyAttributesFrom(&Old);
  New->setComdat(Old.getComdat());
  New->copyMetadata(&Old, 0);
  New->splice(New->end(), &Old);
  for (auto [From, To] : zip(Old.args(), New->args())) {
    From.mutateType(To.getType());
    From.replaceAllUsesWith(&To);
  }
  Old.replaceAllUsesWith(New);
  Old.eraseFromParent();
}

void retype(Module &M, TypeChange Change) {
  for (Function &F : make_early_inc_range(M)) {
    for (Instruction &I : instructions(F))
      changeInstruction(I, Change);
    if (!F.isIntrinsic())
      changeSignature(F, Change);
  }
}

static Type *fixedVector(Type *Ty, unsigned VScale) {
  auto *Vector = dyn_cast<ScalableVectorType>(Ty);
  return Vector ? FixedVectorType::get(Vector->getElementType(),
                                       Vector->getMinNumElements() * VScale)
                : Ty;
}

Type *fixedType(Type *Ty, unsigned VScale) {
  return changedType(Ty, [&](Type *Part) { return fixedVector(Part, VScale); });
}

/// Clang gives a vector's last lane as `N * VG - 1`, where the register VG
/// counts 64 bits.
static void fixDebugTypes(Module &M, unsigned VScale) {
  if (none_of(M.debug_compile_units(), [](const DICompileUnit *Unit) {
        return Unit->getEmissionKind() == DICompileUnit::FullDebug;
      }))
    return;
  DebugInfoFinder Finder;
  Finder.processModule(M);
  LLVMContext &Context = M.getContext();
  for (DIType *Ty : Finder.types()) {
    auto *Vector = dyn_cast<DICompositeType>(Ty);
    if (!Vector || !Vector->isVector())
      continue;
    auto *Last = dyn_cast_or_null<DIExpression>(
        cast<DISubrange>(Vector->getElements()[0])->getRawUpperBound());
    if (!Last)
      continue;
    Metadata *Lanes =
        DISubrange::get(Context, int64_t(Last->getElement(1) * 2 * VScale));
    Vector->getElements()->replaceOperandWith(0, Lanes);
  }
}

void fixTypes(Module &M, unsigned VScale) {
  retype(M, [&](Type *Ty) { return fixedVector(Ty, VScale); });
  fixDebugTypes(M, VScale);
}

} // namespace svefold::native
