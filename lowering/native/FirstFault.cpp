// First-faulting loads, and the register FFR that tells how far they came. The
// architecture lets such a load stop at any lane after its first active one;
// these stop where the lanes leave that one's page.

#include "lowering/native/Emitter.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicsAArch64.h"

using namespace llvm;

namespace svefold::native {

static constexpr unsigned PageBits = 12;

/// The address of this thread's FFR, which is laid out like an svbool_t.
static Value *firstFaultRegister(Emitter &E) {
  Module &M = E.Job.M;
  constexpr StringLiteral Name = "svefold.ffr";
  GlobalVariable *FFR = M.getNamedGlobal(Name);
  if (!FFR) {
    Type *Ty = E.getIntNTy(16 * E.VScale);
    FFR = new GlobalVariable(M, Ty, false, GlobalValue::LinkOnceODRLinkage,
                             Constant::getNullValue(Ty), Name, nullptr,
                             GlobalValue::GeneralDynamicTLSModel);
    FFR->setComdat(M.getOrInsertComdat(Name));
  }
  return E.CreateThreadLocalAddress(FFR);
}

static Type *svbool(Emitter &E) {
  return FixedVectorType::get(E.getInt1Ty(), 16 * E.VScale);
}
static Value *readFFR(Emitter &E) {
  return E.CreateAlignedLoad(svbool(E), firstFaultRegister(E), Align(2));
}
static Value *writeFFR(Emitter &E, Value *Bits) {
  return E.CreateAlignedStore(Bits, firstFaultRegister(E), Align(2));
}

/// The number of the first true lane of \p Mask, or its count of lanes.
static Value *firstTrue(Emitter &E, Value *Mask) {
  Value *Bits = E.CreateBitCast(Mask, E.getIntNTy(laneCount(Mask)));
  return E.CreateZExtOrTrunc(
      E.CreateBinaryIntrinsic(Intrinsic::cttz, Bits, E.getFalse()),
      E.getInt16Ty());
}

static Value *lanesBelow(Emitter &E, Value *Count, unsigned Lanes) {
  Value *Numbers =
      E.CreateStepVector(FixedVectorType::get(E.getInt16Ty(), Lanes));
  return E.CreateICmpULT(Numbers, E.CreateVectorSplat(Lanes, Count));
}

/// Asks the kernel: rt_sigprocmask reads eight bytes before it rejects its
/// first argument.
static Value *isReadable(Emitter &E, Value *Address) {
  constexpr int64_t SigProcMask = 14, Invalid = -22;
  Type *Word = E.getInt64Ty();
  Value *Aligned = E.CreateAnd(Address, ~uint64_t(7));
  Value *Answer = E.CreateCall(
      InlineAsm::get(
          FunctionType::get(Word, SmallVector<Type *>(5, Word), false),
          "syscall", "={ax},{ax},{di},{si},{dx},{r10},~{cx},~{r11},~{memory}",
          /*hasSideEffects=*/true),
      {E.getInt64(SigProcMask), E.getInt64(-1),
       // A null set is never read.
       E.CreateBinaryIntrinsic(Intrinsic::umax, Aligned, E.getInt64(8)),
       E.getInt64(0), E.getInt64(8)});
  return E.CreateICmpEQ(Answer, E.getInt64(Invalid));
}

static Value *loadUntilFault(Emitter &E, Type *Ty, Value *Address, Value *Mask,
                             bool FirstMayFault) {
  unsigned Lanes = laneCount(Mask), Size = Ty->getScalarSizeInBits() / 8;
  Type *Words = FixedVectorType::get(E.getInt64Ty(), Lanes);
  bool Gathers = Address->getType()->isVectorTy();
  auto Splat = [&](Value *V) { return E.CreateVectorSplat(Lanes, V); };
  auto LastByte = [&](Value *V) {
    return E.CreateAdd(V, ConstantInt::get(V->getType(), Size - 1));
  };
  auto Page = [&](Value *V) { return E.CreateLShr(V, PageBits); };

  Value *First = E.CreateAnd(firstTrue(E, Mask), Lanes - 1);
  Value *Start, *Stop;
  if (Gathers) {
    Value *Starts = E.CreatePtrToInt(Address, Words);
    Start = E.CreateExtractElement(Starts, First);
    Value *Safe = Splat(Page(Start));
    Value *Leaves = E.CreateOr(E.CreateICmpNE(Page(Starts), Safe),
                               E.CreateICmpNE(Page(LastByte(Starts)), Safe));
    Stop = firstTrue(E, E.CreateAnd(Mask, Leaves));
  } else {
    // The load may pass the end of its object, which the optimiser must not
    // see.
    Type *Pointer = Address->getType();
    Address = E.CreateCall(
        InlineAsm::get(FunctionType::get(Pointer, Pointer, false), "", "=r,0",
                       /*hasSideEffects=*/false),
        Address);
    Value *Base = E.CreatePtrToInt(Address, E.getInt64Ty());
    Start = E.CreateAdd(Base, E.CreateMul(E.CreateZExt(First, E.getInt64Ty()),
                                          E.getInt64(Size)));
    Value *End = E.CreateShl(E.CreateAdd(Page(LastByte(Start)), E.getInt64(1)),
                             PageBits);
    Value *Fit = E.CreateTrunc(
        E.CreateLShr(E.CreateSub(End, Base), Log2_32(Size)), E.getInt16Ty());
    Stop =
        firstTrue(E, E.CreateAnd(Mask, E.CreateNot(lanesBelow(E, Fit, Lanes))));
  }
  Value *PastFirst = E.CreateAdd(First, E.getInt16(1));
  Stop = E.CreateBinaryIntrinsic(Intrinsic::umax, Stop, PastFirst);
  if (!FirstMayFault) {
    Value *Readable = isReadable(E, Start);
    if (Size > 1)
      Readable = E.CreateAnd(Readable, isReadable(E, LastByte(Start)));
    Stop = E.CreateSelect(Readable, Stop, firstTrue(E, Mask));
  }

  unsigned Bits = 16 * E.VScale;
  Value *Kept =
      lanesBelow(E, E.CreateMul(Stop, E.getInt16(Bits / Lanes)), Bits);
  writeFFR(E, E.CreateAnd(readFFR(E), Kept));
  Mask = E.CreateAnd(Mask, lanesBelow(E, Stop, Lanes));
  Value *Zero = Constant::getNullValue(Ty);
  Instruction *Loaded =
      Gathers ? E.CreateMaskedGather(Ty, Address, Align(1), Mask, Zero)
              : E.CreateMaskedLoad(Ty, Address, Align(1), Mask, Zero);
  Loaded->setNoSanitizeMetadata();
  return Loaded;
}

/// The load that finds its addresses as \p Callee does.
static const Form *ordinaryLoad(Intrinsic::ID Callee) {
  StringRef Mode = Intrinsic::getBaseName(Callee).drop_front(
      strlen("llvm.aarch64.sve.ldff1"));
  return formOf(
      Intrinsic::lookupIntrinsicID(("llvm.aarch64.sve.ld1" + Mode).str()));
}

Value *emitFirstFault(Emitter &E, CallInst &Call, const Function &Callee) {
  const OpaqueRow *Row = opaqueRowOf(Callee.getIntrinsicID());
  SmallVector<Value *> Args(Call.args());
  switch (Row ? Row->Effects : Effect::None) {
  case Effect::ReadsFFR:
    return Args.empty() ? readFFR(E) : E.CreateAnd(readFFR(E), Args[0]);
  case Effect::WritesFFR:
    return writeFFR(E, Args.empty() ? Constant::getAllOnesValue(svbool(E))
                                    : Args[0]);
  case Effect::FirstFault: {
    auto Load = [&](Type *Ty, Value *Address, Value *Mask) {
      return loadUntilFault(E, Ty, Address, Mask,
                            Row->Callee != Intrinsic::aarch64_sve_ldnf1);
    };
    E.Load = Load;
    Value *Result = E.run(
        Program::forCall(*ordinaryLoad(Row->Callee), Callee.getFunctionType()),
        Args);
    E.Load = nullptr;
    return Result;
  }
  default:
    return nullptr;
  }
}

} // namespace svefold::native
