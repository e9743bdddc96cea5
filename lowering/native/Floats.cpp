// Spells out the floating-point operations that x86-64 would round otherwise
// than AArch64, or for which it would call a routine for each lane.

#include "lowering/native/Retype.h"
#include "lowering/native/Steps.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include <cmath>

using namespace llvm;

namespace svefold::native {

static bool isBFloat(const Type *Ty) {
  return Ty->getScalarType()->isBFloatTy();
}
static bool isHalf(const Type *Ty) { return Ty->getScalarType()->isHalfTy(); }

/// Rounds towards zero to floats, and sets the lowest bit if that was inexact.
/// A second rounding to fewer bits is then as good as a single one.
static Value *roundToOdd(IRBuilder<> &B, Value *Exact) {
  Type *Floats = Exact->getType()->getWithNewType(B.getFloatTy());
  Type *Words = Floats->getWithNewType(B.getInt32Ty());
  Value *Nearest = B.CreateFPTrunc(Exact, Floats);
  Value *Size = B.CreateUnaryIntrinsic(Intrinsic::fabs, Exact);
  Value *Back = B.CreateUnaryIntrinsic(
      Intrinsic::fabs, B.CreateFPExt(Nearest, Exact->getType()));
  Value *Bits = B.CreateBitCast(Nearest, Words);
  Bits = B.CreateSub(Bits, B.CreateZExt(B.CreateFCmpOGT(Back, Size), Words));
  Bits = B.CreateOr(Bits, B.CreateZExt(B.CreateFCmpONE(Back, Size), Words));
  return B.CreateBitCast(Bits, Floats);
}

/// Rounds to half or bfloat. The host's own instruction for the latter flushes
/// denormals.
static Value *narrow(IRBuilder<> &B, Value *V, Type *Ty) {
  if (V->getType()->getScalarSizeInBits() > 32)
    V = roundToOdd(B, V);
  if (isHalf(Ty))
    return B.CreateFPTrunc(V, Ty);
  Type *Words = Ty->getWithNewType(B.getInt32Ty());
  Value *Bits = B.CreateBitCast(V, Words);
  Value *Rounded = B.CreateAdd(Bits, B.CreateAnd(B.CreateLShr(Bits, 16), 1));
  Rounded = B.CreateAdd(Rounded, ConstantInt::get(Words, 0x7fff));
  Value *Quiet = B.CreateOr(Bits, 0x400000);
  Bits = B.CreateSelect(B.CreateFCmpUNO(V, V), Quiet, Rounded);
  return B.CreateBitCast(
      B.CreateTrunc(B.CreateLShr(Bits, 16), Ty->getWithNewType(B.getInt16Ty())),
      Ty);
}

static Value *fusedMultiplyAdd(IRBuilder<> &B, IntrinsicInst &Call) {
  Type *Ty = Call.getType();
  SmallVector<Value *, 3> Args(Call.args());
  if (!isHalf(Ty))
    return B.CreateIntrinsic(Ty, Intrinsic::fma, Args, &Call);
  // Doubles hold the product exactly, and enough of the sum.
  for (Value *&Arg : Args)
    Arg = B.CreateFPExt(Arg, Ty->getWithNewType(B.getDoubleTy()));
  return narrow(B, B.CreateFAdd(B.CreateFMul(Args[0], Args[1]), Args[2]), Ty);
}

static Value *saturatingConvert(IRBuilder<> &B, Value *V, Type *Ty,
                                bool Signed) {
  if (V->getType()->getScalarSizeInBits() == 16)
    V = B.CreateFPExt(V, Ty->getWithNewType(B.getFloatTy()));
  int Bits = int(Ty->getScalarSizeInBits());
  auto Real = [&](double X) { return ConstantFP::get(V->getType(), X); };
  double Limit = std::ldexp(1.0, Bits - Signed);
  Value *Result = Signed ? B.CreateFPToSI(V, Ty) : B.CreateFPToUI(V, Ty);
  Result = B.CreateSelect(
      B.CreateFCmpOGE(V, Real(Limit)),
      ConstantInt::get(Ty, Signed ? APInt::getSignedMaxValue(Bits)
                                  : APInt::getMaxValue(Bits)),
      Result);
  if (Signed)
    Result =
        B.CreateSelect(B.CreateFCmpOLT(V, Real(-Limit)),
                       ConstantInt::get(Ty, APInt::getSignMask(Bits)), Result);
  Value *IsZero = Signed ? B.CreateFCmpUNO(V, V) : B.CreateFCmpULT(V, Real(0));
  return B.CreateSelect(IsZero, Constant::getNullValue(Ty), Result);
}

static Value *exactForm(Instruction &I) {
  Type *Ty = I.getType();
  IRBuilder<> B(&I);
  if (isa<FPTruncInst>(I)) {
    unsigned From = I.getOperand(0)->getType()->getScalarSizeInBits();
    if (isBFloat(Ty) ? From <= 64 : isHalf(Ty) && From == 64)
      return narrow(B, I.getOperand(0), Ty);
  }
  switch (auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::fma:
    return isHalf(Ty) ? fusedMultiplyAdd(B, *Call) : nullptr;
  case Intrinsic::fmuladd:
    // AArch64 fuses wherever it has the instruction. LLVM fuses constants too.
    if (!Ty->isFP128Ty())
      return fusedMultiplyAdd(B, *Call);
    return B.CreateFAddFMF(
        B.CreateFMulFMF(I.getOperand(0), I.getOperand(1), &I), I.getOperand(2),
        &I);
  case Intrinsic::experimental_constrained_fmuladd:
    if (!Ty->isFP128Ty())
      Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
          I.getModule(), Intrinsic::experimental_constrained_fma, Ty));
    return nullptr;
  case Intrinsic::fptosi_sat:
  case Intrinsic::fptoui_sat:
    return Ty->isVectorTy() ? saturatingConvert(B, I.getOperand(0), Ty,
                                                Call->getIntrinsicID() ==
                                                    Intrinsic::fptosi_sat)
                            : nullptr;
  default:
    return nullptr;
  }
}

static bool touchesBFloat(const Instruction &I) {
  return isBFloat(I.getType()) || any_of(I.operands(), [](const Value *V) {
           return isBFloat(V->getType());
         });
}

/// Does arithmetic on bfloats as floats, which is what AArch64 does.
static Value *widenBFloats(Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (Call ? !isTriviallyVectorizable(Call->getIntrinsicID())
           : !isa<UnaryOperator, BinaryOperator, CmpInst, CastInst>(I) ||
                 isa<BitCastInst, FPTruncInst>(I))
    return nullptr;
  IRBuilder<> B(&I);
  auto Wide = [&](Type *Ty) {
    return isBFloat(Ty) ? Ty->getWithNewType(B.getFloatTy()) : Ty;
  };
  SmallVector<Value *, 3> Args(Call ? Call->args() : I.operands());
  for (Value *&Arg : Args)
    if (Type *Ty = Arg->getType(); isBFloat(Ty)) {
      Value *Bits = B.CreateBitCast(Arg, Ty->getWithNewType(B.getInt16Ty()));
      Bits = B.CreateShl(B.CreateZExt(Bits, Ty->getWithNewType(B.getInt32Ty())),
                         16);
      Arg = B.CreateBitCast(Bits, Wide(Ty));
    }
  Type *Ty = Wide(I.getType());
  // A float would round an integer twice.
  if (isa<SIToFPInst, UIToFPInst>(I))
    Ty = Ty->getWithNewType(Args[0]->getType()->getScalarSizeInBits() > 32
                                ? Type::getFP128Ty(B.getContext())
                                : B.getDoubleTy());
  Value *Result;
  if (Call)
    Result = B.CreateIntrinsic(Ty, Call->getIntrinsicID(), Args);
  else if (auto *Compare = dyn_cast<CmpInst>(&I))
    Result = B.CreateCmp(Compare->getPredicate(), Args[0], Args[1]);
  else if (auto *Cast = dyn_cast<CastInst>(&I))
    Result = B.CreateCast(Cast->getOpcode(), Args[0], Ty);
  else
    Result = B.CreateNAryOp(I.getOpcode(), Args);
  return Ty == I.getType() ? Result : narrow(B, Result, I.getType());
}

/// The back end would move bfloats through floats, which changes some of them.
static void makeBFloatsIntegers(Build &Job) {
  SmallVector<std::pair<CallInst *, Intrinsic::ID>> Moves;
  auto DropFloatClasses = [](auto &Callable) {
    Callable.removeRetAttr(Attribute::NoFPClass);
    for (unsigned Index = 0; Index < Callable.arg_size(); ++Index)
      Callable.removeParamAttr(Index, Attribute::NoFPClass);
  };
  for (Function &F : Job.M) {
    DropFloatClasses(F);
    for (Instruction &I : instructions(F)) {
      if (auto *Call = dyn_cast<CallBase>(&I))
        DropFloatClasses(*Call);
      if (!touchesBFloat(I))
        continue;
      if (isa<FPMathOperator>(I))
        I.copyFastMathFlags(FastMathFlags());
      if (isa<ConstrainedFPIntrinsic, AtomicRMWInst, FPTruncInst>(I))
        return Job.refuse(&I, "this operation on a bfloat");
      if (auto *Call = dyn_cast<IntrinsicInst>(&I))
        Moves.emplace_back(Call, Call->getIntrinsicID());
    }
  }
  retype(Job.M, [](Type *Ty) {
    return isBFloat(Ty) ? Ty->getWithNewType(Type::getInt16Ty(Ty->getContext()))
                        : Ty;
  });
  for (auto [Call, Id] : Moves) {
    SmallVector<Type *> Overloads;
    Intrinsic::getIntrinsicSignature(Id, Call->getFunctionType(), Overloads);
    Call->setCalledFunction(
        Intrinsic::getOrInsertDeclaration(&Job.M, Id, Overloads));
  }
}

void makeFloatsExact(Build &Job) {
  bool HasBFloats = false;
  for (Function &F : Job.M)
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      Value *Exact = nullptr;
      if (touchesBFloat(I)) {
        HasBFloats = true;
        Exact = widenBFloats(I);
      }
      if (!Exact && isa<FPTruncInst, CallInst>(I))
        Exact = exactForm(I);
      if (Exact) {
        I.replaceAllUsesWith(Exact);
        I.eraseFromParent();
      }
    }
  if (HasBFloats)
    makeBFloatsIntegers(Job);
}

} // namespace svefold::native
