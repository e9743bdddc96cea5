// A va_list holds the host's format in AArch64's larger struct, so it can pass
// between any two functions. Both formats have an area of 8-byte integer
// registers, one of 16-byte vector registers, and the stack: clang's code for
// va_arg stays, and only its view of the fields is translated.

#include "lowering/native/Steps.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;

namespace svefold::native {

static constexpr unsigned IntegerRegisters = 6, VectorRegisters = 8;

bool isVaList(const Type *Ty) {
  const auto *Struct = dyn_cast<StructType>(Ty);
  return Struct && Struct->hasName() &&
         is_contained({"struct.__va_list", "struct.std::__va_list"},
                      Struct->getName());
}

static bool holdsVaList(const Type *Ty) {
  return isVaList(Ty) || any_of(Ty->subtypes(), holdsVaList);
}

static void translateField(GetElementPtrInst &Field) {
  // AArch64 counts back from the end of each area; the host counts from the
  // start of the first.
  constexpr int IntegersEnd = 8 * IntegerRegisters,
                VectorsEnd = IntegersEnd + 16 * VectorRegisters;
  constexpr struct {
    unsigned HostOffset;
    int Bias;
  } Fields[] = {/*stack*/ {8, 0},
                /*gr_top*/ {16, IntegersEnd},
                /*vr_top*/ {16, VectorsEnd},
                /*gr_offs*/ {0, -IntegersEnd},
                /*vr_offs*/ {4, -VectorsEnd}};
  auto [HostOffset, Bias] =
      Fields[cast<ConstantInt>(Field.getOperand(2))->getZExtValue()];
  IRBuilder<> B(&Field);
  Value *Address = B.CreatePtrAdd(Field.getOperand(0), B.getInt64(HostOffset));
  auto Biased = [&](Value *V, int By) {
    Value *Amount = ConstantInt::getSigned(B.getInt32Ty(), By);
    return V->getType()->isPointerTy() ? B.CreatePtrAdd(V, Amount)
                                       : B.CreateAdd(V, Amount);
  };
  for (User *U : make_early_inc_range(Field.users())) {
    auto *Access = cast<Instruction>(U);
    B.SetInsertPoint(Access);
    if (isa<StoreInst>(Access))
      B.CreateStore(Biased(Access->getOperand(0), -Bias), Address);
    else
      Access->replaceAllUsesWith(
          Biased(B.CreateLoad(Access->getType(), Address), Bias));
    Access->eraseFromParent();
  }
  Field.eraseFromParent();
}

/// Places the aggregates among the variadic arguments where va_arg looks: whole
/// in registers, or whole on the stack with no register left.
static void placeArguments(Build &Job, CallBase &Call) {
  unsigned Named = Call.getFunctionType()->getNumParams();
  if (all_of(drop_begin(Call.args(), Named), [](const Use &Arg) {
        Type *Ty = Arg->getType();
        return Ty->isPointerTy() || Ty->isDoubleTy() || Ty->isIntegerTy(32) ||
               Ty->isIntegerTy(64);
      }))
    return;
  IRBuilder<> B(&Call);
  SmallVector<Value *> Args;
  SmallVector<AttributeSet> Attributes;
  unsigned Integers = 0, Vectors = 0;
  auto Pad = [&](Type *Ty) {
    Args.push_back(Constant::getNullValue(Ty));
    Attributes.emplace_back();
  };
  for (unsigned Index = 0; Index < Call.arg_size(); ++Index) {
    Value *Arg = Call.getArgOperand(Index);
    AttributeSet Own = Call.getAttributes().getParamAttrs(Index);
    Type *Ty = Arg->getType();
    Type *Part = Ty->isArrayTy() ? Ty->getArrayElementType() : Ty;
    unsigned Parts = Ty->isArrayTy() ? Ty->getArrayNumElements() : 1;
    bool Variadic = Index >= Named;
    // It could reach printf through a va_list.
    if (Part->isFP128Ty() && Variadic)
      return Job.refuse(&Call, "a long double as a variadic argument");
    if (Ty->isScalableTy() || Part->isBFloatTy() || Part->isAggregateType() ||
        Part->getPrimitiveSizeInBits() > 128)
      return Job.refuse(&Call, "a variadic call with this mix of arguments");
    if (Part->isIntOrPtrTy()) {
      bool Aligned = Part->isIntegerTy(128);
      if (Variadic && Integers < IntegerRegisters &&
          (Aligned ? Integers % 2 : Integers + Parts > IntegerRegisters)) {
        Pad(B.getInt64Ty());
        ++Integers;
      }
      Integers += Aligned ? 2 : Parts;
    } else if (Variadic && Vectors + Parts > VectorRegisters) {
      for (; Vectors < VectorRegisters; ++Vectors)
        Pad(B.getDoubleTy());
      BasicBlock &Entry = Call.getFunction()->front();
      AllocaInst *Copy = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Ty);
      Copy->setAlignment(std::max(Copy->getAlign(),
                                  Own.getStackAlignment().value_or(Align(8))));
      B.CreateStore(std::exchange(Arg, Copy), Copy);
      Own = AttributeSet::get(B.getContext(),
                              AttrBuilder(B.getContext())
                                  .addByValAttr(Ty)
                                  .addAlignmentAttr(Copy->getAlign()));
    } else {
      Vectors += Parts;
    }
    Args.push_back(Arg);
    Attributes.push_back(Own);
  }

  FunctionCallee Callee(Call.getFunctionType(), Call.getCalledOperand());
  CallBase *Placed;
  if (auto *Invoke = dyn_cast<InvokeInst>(&Call))
    Placed = B.CreateInvoke(Callee, Invoke->getNormalDest(),
                            Invoke->getUnwindDest(), Args);
  else
    Placed = B.CreateCall(Callee, Args);
  Placed->setAttributes(
      AttributeList::get(B.getContext(), Call.getAttributes().getFnAttrs(),
                         Call.getAttributes().getRetAttrs(), Attributes));
  Call.replaceAllUsesWith(Placed);
  Call.eraseFromParent();
}

void adaptVariadics(Build &Job) {
  // The address of a field of one is a constant, which has lost its type.
  for (GlobalVariable &Global : Job.M.globals())
    if (holdsVaList(Global.getValueType()))
      Job.refuse(&Global, "a va_list with static storage");

  SmallVector<GetElementPtrInst *> Fields;
  SmallVector<CallBase *> Calls;
  for (Function &F : Job.M)
    for (Instruction &I : instructions(F)) {
      if (auto *Field = dyn_cast<GetElementPtrInst>(&I);
          Field && isVaList(Field->getSourceElementType()) &&
          Field->getNumIndices() == 2)
        Fields.push_back(Field);
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && Call->getFunctionType()->isVarArg())
        Calls.push_back(Call);
    }
  for (GetElementPtrInst *Field : Fields)
    if (all_of(Field->users(), [&](const User *U) {
          return getLoadStorePointerOperand(U) == Field;
        }))
      translateField(*Field);
    else
      Job.refuse(Field, "the address of a field of a va_list");
  for (CallBase *Call : Calls)
    placeArguments(Job, *Call);
}

} // namespace svefold::native
