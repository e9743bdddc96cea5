#include "intrinsics/Expand.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/Operation.h"
#include "intrinsics/Target.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace svefold {

/// The back end cannot split 128-bit lanes, so 64-bit ones multiply by halves.
static Value *multiplyHigh(IRBuilderBase &B, Value *X, Value *Y, bool Signed) {
  Type *Ty = X->getType();
  unsigned Bits = Ty->getScalarSizeInBits();
  if (Bits < 64) {
    Type *Wide = Ty->getWithNewBitWidth(2 * Bits);
    Value *WideX = B.CreateIntCast(X, Wide, Signed);
    Value *Product = B.CreateMul(WideX, B.CreateIntCast(Y, Wide, Signed));
    return B.CreateTrunc(B.CreateLShr(Product, Bits), Ty);
  }
  auto Low = [&](Value *V) { return B.CreateAnd(V, 0xffffffff); };
  auto High = [&](Value *V) {
    return Signed ? B.CreateAShr(V, 32) : B.CreateLShr(V, 32);
  };
  Value *X0 = Low(X), *X1 = High(X), *Y0 = Low(Y), *Y1 = High(Y);
  Value *Carry = B.CreateLShr(B.CreateMul(X0, Y0), 32);
  Value *Middle = B.CreateAdd(B.CreateMul(X1, Y0), Carry);
  Value *Cross = B.CreateMul(X0, Y1);
  Cross = B.CreateAdd(Cross, Low(Middle));
  Value *Top = B.CreateMul(X1, Y1);
  Top = B.CreateAdd(Top, High(Middle));
  return B.CreateAdd(Top, High(Cross));
}

/// Generic IR has no variable shuffle of scalable vectors; use the stack.
static Value *permute(IRBuilderBase &B, Type *Ty, Value *Table,
                      Value *Indices) {
  if (Ty->isIntOrIntVectorTy(1))
    return B.CreateTrunc(
        permute(B, Ty->getWithNewBitWidth(8),
                B.CreateZExt(Table, Table->getType()->getWithNewBitWidth(8)),
                Indices),
        Ty);
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  AllocaInst *Slot =
      IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Table->getType());
  // The back end cannot align a pair of vectors to its own size.
  Slot->setAlignment(Align(16));
  B.CreateAlignedStore(Table, Slot, Slot->getAlign());
  Value *Addresses = B.CreateGEP(
      Ty->getScalarType(), Slot,
      B.CreateZExt(Indices, Indices->getType()->getWithNewBitWidth(64)));
  return B.CreateMaskedGather(Ty, Addresses,
                              Align(Ty->getScalarSizeInBits() / 8));
}

/// LLVM turns two different constant predicates, interleaved, into a cast from
/// two-bit lanes that crashes the back end. Bytes are safe.
static Value *interleave(IRBuilderBase &B, Value *X, Value *Y) {
  if (X == Y || !X->getType()->isIntOrIntVectorTy(1))
    return B.CreateVectorInterleave({X, Y});
  Type *Bytes = X->getType()->getWithNewBitWidth(8);
  Value *Both = B.CreateVectorInterleave(
      {B.CreateZExt(X, Bytes), B.CreateZExt(Y, Bytes)});
  return B.CreateTrunc(Both, Both->getType()->getWithNewBitWidth(1));
}

/// LLVM's cost model crashes on the sum of an extended scalable vector.
/// Flipping each sign bit hides the extension, and an even number of flips
/// cancels.
static Value *sumOfLanes(IRBuilderBase &B, Value *V) {
  if (!isa<Constant>(V))
    V = B.CreateXor(V, APInt::getSignMask(V->getType()->getScalarSizeInBits()));
  return B.CreateAddReduce(V);
}

Value *expandStep(IRBuilderBase &B, const Step &S, ArrayRef<Value *> Args) {
  Type *Ty = S.Ty;
  uint64_t Lanes = lanesPerGranule(Ty);
  auto AlignmentOf = [&](Type *Accessed) {
    return accessAlignment(*B.GetInsertBlock()->getParent(), Accessed);
  };
  switch (S.Op) {
  case Prim::P_select:
    // Flags would make poison of a NaN that it only passes on.
    return B.CreateSelectFMF(Args[0], Args[1], Args[2], FastMathFlags());
  case Prim::P_abs:
  case Prim::P_ctlz:
  case Prim::P_cttz:
    return B.CreateBinaryIntrinsic(primitive(S.Op).Callee, Args[0],
                                   B.getFalse());
  case Prim::P_smulh:
  case Prim::P_umulh:
    return multiplyHigh(B, Args[0], Args[1], S.Op == Prim::P_smulh);
  case Prim::P_scast:
  case Prim::P_ucast:
    return B.CreateIntCast(Args[0], Ty, S.Op == Prim::P_scast);
  case Prim::P_fcast:
    return B.CreateFPCast(Args[0], Ty);
  case Prim::P_sitofp:
    return B.CreateSIToFP(Args[0], Ty);
  case Prim::P_uitofp:
    return B.CreateUIToFP(Args[0], Ty);
  case Prim::P_fptosi:
    return B.CreateIntrinsic(Ty, Intrinsic::fptosi_sat, Args);
  case Prim::P_fptoui:
    return B.CreateIntrinsic(Ty, Intrinsic::fptoui_sat, Args);
  case Prim::P_bitcast:
  case Prim::P_reinterpret:
    return B.CreateBitCast(Args[0], Ty);
  case Prim::P_vscale:
    return B.CreateVScale(Ty);
  case Prim::P_splat:
    return B.CreateVectorSplat(ElementCount::getScalable(Lanes), Args[0]);
  case Prim::P_iota:
    return B.CreateStepVector(Ty);
  case Prim::P_even:
  case Prim::P_odd:
    return B.CreateExtractValue(
        B.CreateIntrinsic(Intrinsic::vector_deinterleave2, Args[0]->getType(),
                          Args),
        S.Op == Prim::P_odd);
  case Prim::P_low:
  case Prim::P_high:
    return B.CreateExtractVector(Ty, Args[0], S.Op == Prim::P_high ? Lanes : 0);
  case Prim::P_interleave:
    return interleave(B, Args[0], Args[1]);
  case Prim::P_concat:
    return B.CreateInsertVector(
        Ty,
        B.CreateInsertVector(Ty, PoisonValue::get(Ty), Args[0], uint64_t(0)),
        Args[1], Lanes / 2);
  case Prim::P_extract:
    return B.CreateExtractElement(Args[0],
                                  B.CreateZExt(Args[1], B.getInt64Ty()));
  case Prim::P_permute:
    return permute(B, Ty, Args[0], Args[1]);
  case Prim::P_reduce_add:
    return sumOfLanes(B, Args[0]);
  case Prim::P_compress:
    return B.CreateIntrinsic(Ty, Intrinsic::experimental_vector_compress,
                             {Args[0], Args[1], Constant::getNullValue(Ty)});
  case Prim::P_tuple: {
    Value *Tuple = PoisonValue::get(Ty);
    for (auto [Index, Part] : enumerate(Args))
      Tuple = B.CreateInsertValue(Tuple, Part, Index);
    return Tuple;
  }
  case Prim::P_ptrtoint:
    return B.CreatePtrToInt(Args[0], Ty);
  case Prim::P_inttoptr:
    return B.CreateIntToPtr(Args[0], Ty);
  case Prim::P_ptradd:
    return B.CreatePtrAdd(Args[0], Args[1]);
  case Prim::P_load:
    if (Args[0]->getType()->isVectorTy())
      return B.CreateMaskedGather(Ty, Args[0], AlignmentOf(Ty), Args[1],
                                  Constant::getNullValue(Ty));
    return B.CreateMaskedLoad(Ty, Args[0], AlignmentOf(Ty), Args[1],
                              Constant::getNullValue(Ty));
  case Prim::P_store:
    if (Args[1]->getType()->isVectorTy())
      return B.CreateMaskedScatter(Args[0], Args[1],
                                   AlignmentOf(Args[0]->getType()), Args[2]);
    return B.CreateMaskedStore(Args[0], Args[1],
                               AlignmentOf(Args[0]->getType()), Args[2]);
  default:
    break;
  }
  const Primitive &Info = primitive(S.Op);
  if (Info.Types == Typing::Compare)
    return B.CreateCmp(Info.Predicate, Args[0], Args[1]);
  if (Info.Opcode)
    return B.CreateNAryOp(Info.Opcode, Args);
  if (Info.Types == Typing::Same && Args.size() == 2)
    return B.CreateBinaryIntrinsic(Info.Callee, Args[0], Args[1]);
  return B.CreateIntrinsic(Ty, Info.Callee, Args);
}

static Constant *fold(const Program &P, const Step &S, ArrayRef<Value *> Args) {
  const Primitive &Info = primitive(S.Op);
  // Moving the lanes of a splat changes nothing.
  if (is_contained({Typing::Half, Typing::Double, Typing::Permute},
                   Info.Types) ||
      S.Op == Prim::P_extract || S.Op == Prim::P_reverse) {
    Lane Bits = splatBits(Args[0]);
    if (Bits && (Info.Types != Typing::Double || Args[0] == Args[1]))
      return constantOf(S.Ty, *Bits);
  }
  if (!Info.LaneWise)
    return nullptr;
  LaneValues Known;
  for (Value *Arg : Args)
    if (!Known.emplace_back(splatBits(Arg)))
      return nullptr;
  Lane Result = evaluateLane(P, S, Known);
  return Result ? constantOf(S.Ty, *Result) : PoisonValue::get(S.Ty);
}

namespace {
/// Emits steps on demand, so that an arm that a constant rules out is not
/// built.
struct Expander {
  IRBuilderBase &B;
  const Program &P;
  ArrayRef<Value *> Inputs;
  SmallVector<Value *, 16> Values;

  Value *get(unsigned Index) {
    if (!Values[Index])
      Values[Index] = compute(P.Steps[Index]);
    return Values[Index];
  }

  Value *compute(const Step &S) {
    if (S.Kind == Step::Input)
      return Inputs[S.Value];
    if (S.Kind == Step::Literal)
      return constantOf(S.Ty, S.Value);
    if (S.Op == Prim::P_select)
      if (Lane Choice = splatBits(get(S.Args[0])))
        return get(S.Args[*Choice ? 1 : 2]);
    SmallVector<Value *, 3> Args;
    for (unsigned Arg : S.Args)
      Args.push_back(get(Arg));
    Constant *Folded = fold(P, S, Args);
    return Folded ? Folded : expandStep(B, S, Args);
  }
};
} // namespace

/// Fast-math flags speak of a call's own operands and result. They would make
/// poison of a meaning's infinities, and let its exact steps be reordered.
static bool takesFlags(const Program &P) {
  return none_of(P.Steps, [](const Step &S) {
    const APFloat *Real;
    if (S.Kind == Step::Literal)
      return PatternMatch::match(constantOf(S.Ty, S.Value),
                                 PatternMatch::m_APFloat(Real)) &&
             !Real->isFinite();
    return S.Kind == Step::Apply &&
           (S.Op == Prim::P_bitcast || !primitive(S.Op).LaneWise);
  });
}

static bool isAccess(const Step &S) {
  return S.Kind == Step::Apply &&
         (S.Op == Prim::P_load || S.Op == Prim::P_store);
}

/// \p Origin, if any, is the call whose access to memory the program makes.
static Value *expand(IRBuilderBase &B, const Program &P,
                     ArrayRef<Value *> Inputs, const Instruction *Origin) {
  IRBuilderBase::FastMathFlagGuard Guard(B);
  if (B.getFastMathFlags().any() && !takesFlags(P))
    B.clearFastMathFlags();
  Expander Steps{B, P, Inputs, SmallVector<Value *, 16>(P.Steps.size())};
  Value *Result = Steps.get(P.Result);
  for (auto [S, Emitted] : zip(P.Steps, Steps.Values))
    if (Origin && Emitted && isAccess(S))
      cast<Instruction>(Emitted)->copyMetadata(
          *Origin, {LLVMContext::MD_tbaa, LLVMContext::MD_alias_scope,
                    LLVMContext::MD_noalias, LLVMContext::MD_access_group,
                    LLVMContext::MD_nosanitize});
  return Result;
}

Value *expand(IRBuilderBase &B, const Program &P, ArrayRef<Value *> Inputs) {
  return expand(B, P, Inputs, nullptr);
}

Value *expandTerm(IRBuilderBase &B, const Term &Body, Type *Result,
                  ArrayRef<Value *> Variables) {
  return expand(B, Program::forTerm(Body, Result, typesOf(Variables)),
                Variables);
}

/// The unknown lanes of `_x` results are undefined, and each read of one may
/// see another value. That would defeat the guards that make a meaning total.
static bool readsTwice(const Program &P, unsigned Input) {
  // How many paths lead from the input to each step. A select takes one arm.
  SmallVector<unsigned, 16> Paths(P.Steps.size());
  Paths[Input] = 1;
  for (auto [Index, S] : enumerate(P.Steps)) {
    for (unsigned Arg : S.Args)
      Paths[Index] += Paths[Arg];
    if (S.Op == Prim::P_select && S.Kind == Step::Apply)
      Paths[Index] -= std::min(Paths[S.Args[1]], Paths[S.Args[2]]);
    Paths[Index] = std::min(Paths[Index], 2U);
  }
  return Paths[P.Result] > 1;
}

Value *expandCall(CallBase &Call) {
  const Form *F = formOf(Call);
  if (!F || !matchOperation(&Call))
    return nullptr;
  Program P = Program::forCall(*F, Call.getFunctionType());
  // A vector of addresses makes a gather or a scatter.
  bool Gathers = any_of(P.Steps, [](const Step &S) {
    return S.Ty && S.Ty->isVectorTy() && S.Ty->isPtrOrPtrVectorTy();
  });
  if ((Gathers || P.uses(Prim::P_permute)) &&
      Target(*Call.getFunction()).MayStream)
    return nullptr;

  IRBuilder<> B(&Call);
  if (isa<FPMathOperator>(Call))
    B.setFastMathFlags(Call.getFastMathFlags());
  // A poison divisor or index is undefined behaviour, however it is guarded.
  bool Guarded = any_of(ArrayRef({Prim::P_udiv, Prim::P_sdiv, Prim::P_permute}),
                        [&](Prim Op) { return P.uses(Op); });
  SmallVector<Value *, 6> Inputs(Call.args());
  for (auto [Index, Input] : enumerate(Inputs))
    if ((Guarded || readsTwice(P, Index)) &&
        !isGuaranteedNotToBeUndefOrPoison(Input))
      Input = B.CreateFreeze(Input);
  return expand(B, P, Inputs, &Call);
}

} // namespace svefold
