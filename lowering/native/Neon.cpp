// Neon's intrinsics, for the code beside a program's SVE. Nearly each is an SVE
// instruction at 128 bits with its lanes arranged otherwise, so the table gives
// the arithmetic and this file only the arrangement.

#include "lowering/native/Emitter.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include <cmath>

using namespace llvm;

namespace svefold::native {

namespace {
class Neon {
public:
  Neon(const Build &Job, CallInst &Call)
      : E(Job, &Call, /*VScale=*/1), Ty(Call.getType()), Args(Call.args()) {}

  // Each gives null if \p Name is not of its kind.
  Value *laneWise(StringRef Name);
  Value *changingWidth(StringRef Name);
  Value *acrossLanes(StringRef Name);
  Value *shift(StringRef Name);
  Value *convert(StringRef Name);
  Value *lookUp(StringRef Name);
  Value *access(StringRef Name);
  Value *checksum(StringRef Name);

private:
  Value *asVector(Value *V);
  Value *asResult(Value *V);
  Value *sve(const Twine &Name, Type *Lane, ArrayRef<Value *> Operands,
             std::optional<unsigned> Immediate = {});
  Value *same(const Twine &Name, ArrayRef<Value *> Operands);
  Value *everyOther(Value *V, unsigned First);

  Emitter E;
  Type *Ty;
  SmallVector<Value *> Args;
};
} // namespace

Value *Neon::asVector(Value *V) {
  return V->getType()->isVectorTy() ? V : E.CreateVectorSplat(1, V);
}

Value *Neon::asResult(Value *V) {
  if (!V)
    return nullptr;
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return E.slice(V, 0, Vector->getNumElements());
  return E.CreateExtractElement(V, uint64_t(0));
}

Value *Neon::everyOther(Value *V, unsigned First) {
  return E.CreateShuffleVector(V, createStrideMask(First, 2, laneCount(V) / 2));
}

/// The SVE intrinsic \p Name in all lanes, whose result has lanes of \p Lane.
/// Null if it has no such types.
Value *Neon::sve(const Twine &Name, Type *Lane, ArrayRef<Value *> Operands,
                 std::optional<unsigned> Immediate) {
  const Form *F =
      formOf(Intrinsic::lookupIntrinsicID(("llvm.aarch64.sve." + Name).str()));
  if (!F || is_contained(Operands, nullptr))
    return nullptr;
  auto Scalable = [](Type *Of) {
    return vectorOf(Of->getScalarType(), 128 / Of->getScalarSizeInBits());
  };
  SmallVector<Type *> Types;
  SmallVector<Value *> Whole;
  for (Value *Operand : Operands) {
    Types.push_back(Scalable(Operand->getType()));
    Whole.push_back(
        E.slice(asVector(Operand), 0, lanesPerGranule(Types.back())));
  }
  if (Immediate) {
    Types.push_back(E.getInt32Ty());
    Whole.push_back(E.getInt32(*Immediate));
  }
  if (!F->row().fits(Scalable(Lane), Types))
    return nullptr;
  return E.run(Program::forTerm(*F->row().Meaning, Scalable(Lane), Types),
               Whole);
}

/// The same, for a result like the first operand.
Value *Neon::same(const Twine &Name, ArrayRef<Value *> Operands) {
  Value *Result = sve(Name, Operands[0]->getType(), Operands);
  return Result ? E.slice(Result, 0, laneCount(asVector(Operands[0])))
                : nullptr;
}

Value *Neon::laneWise(StringRef Name) {
  if (isOneOf(Name, "abs cls fabd fmax fmin fmaxnm fminnm fmulx frecpx pmul "
                    "sabd uabd smax smin umax umin shadd uhadd shsub uhsub "
                    "srhadd urhadd sqabs sqneg sqadd uqadd sqsub uqsub suqadd "
                    "usqadd sqdmulh sqrdmulh sqrdmlah sqrdmlsh urecpe ursqrte "
                    "sdot udot usdot smmla ummla usmmla bfdot bfmmla bfmlalb "
                    "bfmlalt aese aesd aesmc aesimc rax1 sm4e sm4ekey"))
    return asResult(same(Name, Args));
  if (isOneOf(Name, "frecpe frecps frsqrte frsqrts"))
    return asResult(same(Name + ".x", Args));
  if (isOneOf(Name, "bcaxs bcaxu eor3s eor3u"))
    return asResult(same(Name.drop_back(), Args));
  if (Name == "facge" || Name == "facgt") {
    Value *X = E.CreateUnaryIntrinsic(Intrinsic::fabs, Args[0]);
    Value *Y = E.CreateUnaryIntrinsic(Intrinsic::fabs, Args[1]);
    return E.CreateSExt(
        Name == "facge" ? E.CreateFCmpOGE(X, Y) : E.CreateFCmpOGT(X, Y), Ty);
  }
  if (auto [Base, Kind] = Name.split('.'); Kind == "lane" || Kind == "laneq") {
    if (!isOneOf(Base, "sqdmulh sqrdmulh"))
      return nullptr;
    Value *Lane = E.CreateExtractElement(Args[1], Args[2]);
    return same(Base, {Args[0], E.CreateVectorSplat(laneCount(Args[0]), Lane)});
  }
  auto [Base, Angle] = Name.split(".rot");
  unsigned Degrees;
  if (!isOneOf(Base, "vcadd vcmla") || Angle.getAsInteger(10, Degrees))
    return nullptr;
  return asResult(sve("f" + Base.drop_front(), Ty, Args, Degrees));
}

/// SVE keeps narrow values in the even lanes; Neon packs them.
Value *Neon::changingWidth(StringRef Name) {
  auto Spread = [&](Value *V) {
    V = asVector(V);
    return E.CreateShuffleVector(V, createReplicatedMask(2, laneCount(V)));
  };
  auto Packed = [&](Value *V) { return V ? asResult(everyOther(V, 0)) : V; };
  Name.consume_front("scalar.");
  if (isOneOf(Name, "smull umull sqdmull sqdmulls.scalar"))
    return asResult(
        sve(Name.take_front(7) + "b", Ty, {Spread(Args[0]), Spread(Args[1])}));
  if (Name == "pmull" || Name == "pmull64") {
    Value *Pairs = same("pmullb.pair", {Spread(Args[0]), Spread(Args[1])});
    return E.CreateBitCast(Pairs, Ty);
  }
  if (isOneOf(Name, "sqxtn sqxtun uqxtn addhn raddhn subhn rsubhn"))
    return Packed(sve(Name + "b", Ty, Args));
  if (isOneOf(Name, "rshrn sqshrn uqshrn sqshrun sqrshrn uqrshrn sqrshrun"))
    return Packed(sve(Name + "b", Ty, Args[0],
                      cast<ConstantInt>(Args[1])->getZExtValue()));
  if (Name == "fcvtxn")
    return Packed(sve("fcvtx.f32f64", Ty, Args));
  if (Name == "saddlp" || Name == "uaddlp")
    return same(Name.take_front() + "adalp",
                {Constant::getNullValue(Ty), Args[0]});
  if (!isOneOf(Name, "fmlal fmlal2 fmlsl fmlsl2"))
    return nullptr;
  unsigned Lanes = laneCount(Args[0]), First = Name.ends_with("2") ? Lanes : 0;
  return same(Name.take_front(5) + "b",
              {Args[0], Spread(E.slice(Args[1], First, Lanes)),
               Spread(E.slice(Args[2], First, Lanes))});
}

Value *Neon::acrossLanes(StringRef Name) {
  if (isOneOf(Name, "saddv uaddv saddlv uaddlv")) {
    Type *Wide = Args[0]->getType()->getWithNewType(Ty);
    return E.CreateAddReduce(E.CreateIntCast(Args[0], Wide, Name[0] == 's'));
  }
  StringRef Step = Name.drop_back();
  if (!isOneOf(Step, "add fadd fmax fmin fmaxnm fminnm smax smin umax umin"))
    return nullptr;
  auto Pairs = [&](Value *V) {
    return same(Step, {everyOther(V, 0), everyOther(V, 1)});
  };
  if (Name.ends_with("p"))
    return Pairs(concatenateVectors(E, Args));
  if (!Name.ends_with("v"))
    return nullptr;
  Value *V = Args[0];
  while (V && laneCount(V) > 1)
    V = Pairs(V);
  V = V ? E.CreateExtractElement(V, uint64_t(0)) : V;
  return V && Ty->isIntegerTy() ? E.CreateIntCast(V, Ty, Name[0] == 's') : V;
}

Value *Neon::shift(StringRef Name) {
  auto Amount = [&] {
    return unsigned(
        cast<Constant>(Args.back())->getUniqueInteger().getZExtValue());
  };
  if (isOneOf(Name, "vsli vsri"))
    return asResult(sve(Name.drop_front(), Ty, {Args[0], Args[1]}, Amount()));
  if (Name == "xar")
    return asResult(
        sve(Name, Ty, {Args[0], Args[1]}, Amount() ? Amount() : 64));
  if (Name == "sqshlu")
    return asResult(sve(Name, Ty, Args[0], Amount()));
  if (!isOneOf(Name, "sshl ushl srshl urshl sqshl uqshl sqrshl uqrshl"))
    return nullptr;
  // Only the lowest byte of each amount counts.
  Value *By =
      E.CreateSExt(E.CreateTrunc(Args[1], Ty->getWithNewBitWidth(8)), Ty);
  if (Name != "sshl" && Name != "ushl")
    return asResult(same(Name, {Args[0], By}));
  Value *Left = asResult(same("lsl", {Args[0], By}));
  Value *Right = asResult(
      same(Name == "sshl" ? "asr" : "lsr", {Args[0], E.CreateNeg(By)}));
  return E.CreateSelect(E.CreateIsNeg(By), Right, Left);
}

Value *Neon::convert(StringRef Name) {
  auto Saturated = [&](Value *V) {
    return E.CreateIntrinsic(
        Ty, Name.ends_with("s") ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
        V);
  };
  if (isOneOf(Name, "fcvtas fcvtau fcvtms fcvtmu fcvtns fcvtnu fcvtps fcvtpu "
                    "fcvtzs fcvtzu")) {
    Value *Whole = same("frint" + Name.substr(4, 1), Args);
    return Saturated(
        Ty->isVectorTy() ? Whole : E.CreateExtractElement(Whole, uint64_t(0)));
  }
  if (Name == "vcvtfp2hf")
    return E.CreateBitCast(
        E.CreateFPTrunc(Args[0], Ty->getWithNewType(E.getHalfTy())), Ty);
  if (Name == "vcvthf2fp")
    return E.CreateFPExt(
        E.CreateBitCast(Args[0], Ty->getWithNewType(E.getHalfTy())), Ty);
  bool ToFixed = Name.starts_with("vcvtfp2fx");
  // Scaling a half could round it.
  if ((!ToFixed && !Name.starts_with("vcvtfx")) ||
      (ToFixed ? Args[0]->getType() : Ty)->getScalarType()->isHalfTy())
    return nullptr;
  double Scale =
      std::ldexp(1.0, int(cast<ConstantInt>(Args[1])->getZExtValue()));
  if (ToFixed)
    return Saturated(
        E.CreateFMul(Args[0], ConstantFP::get(Args[0]->getType(), Scale)));
  return E.CreateFMul(Name == "vcvtfxs2fp" ? E.CreateSIToFP(Args[0], Ty)
                                           : E.CreateUIToFP(Args[0], Ty),
                      ConstantFP::get(Ty, 1 / Scale));
}

Value *Neon::lookUp(StringRef Name) {
  if (!isOneOf(Name.drop_back(), "tbl tbx"))
    return nullptr;
  bool Keeps = Name.starts_with("tbx");
  Value *Indices = Args.back(),
        *Result = Keeps ? Args[0] : Constant::getNullValue(Ty);
  for (Value *Table : ArrayRef(Args).drop_front(Keeps).drop_back()) {
    Result = same("tbx", {Result, Table, Indices});
    Indices = E.CreateSub(Indices, ConstantInt::get(Ty, 16));
  }
  return Result;
}

/// ld1xN and ldN, with `r` or `lane`; and the stores.
Value *Neon::access(StringRef Name) {
  bool Loads = Name.consume_front("ld");
  if (!Loads && !Name.consume_front("st"))
    return nullptr;
  bool InOrder = Name.consume_front("1x");
  unsigned Parts;
  if (Name.consumeInteger(10, Parts))
    return nullptr;
  auto *Part = cast<FixedVectorType>(Loads ? Ty->getStructElementType(0)
                                           : Args[0]->getType());
  unsigned Lanes = Name.empty() ? Part->getNumElements() : 1;
  Value *Lane = Name == "lane" ? Args[Parts] : nullptr;
  if (!Loads) {
    SmallVector<Value *> Stored;
    for (Value *V : ArrayRef(Args).take_front(Parts))
      Stored.push_back(Lane ? asVector(E.CreateExtractElement(V, Lane)) : V);
    Value *All = concatenateVectors(E, Stored);
    if (!InOrder)
      All = E.CreateShuffleVector(All, createInterleaveMask(Lanes, Parts));
    return E.CreateAlignedStore(All, Args.back(), Align(1));
  }
  Value *All = E.CreateAlignedLoad(
      FixedVectorType::get(Part->getElementType(), Parts * Lanes), Args.back(),
      Align(1));
  Value *Tuple = PoisonValue::get(Ty);
  for (unsigned N = 0; N < Parts; ++N) {
    Value *V =
        Lane ? E.CreateInsertElement(Args[N], E.CreateExtractElement(All, N),
                                     Lane)
             : E.shuffle(All, nullptr, Part->getNumElements(), [&](unsigned I) {
                 return InOrder ? N * Lanes + I : I % Lanes * Parts + N;
               });
    Tuple = E.CreateInsertValue(Tuple, V, N);
  }
  return Tuple;
}

Value *Neon::checksum(StringRef Name) {
  if (!Name.consume_front("crc32"))
    return nullptr;
  Value *Polynomial =
      E.getInt32(Name.consume_front("c") ? 0x82f63b78 : 0xedb88320);
  Value *Sum = Args[0];
  for (unsigned Bit = 0; Bit < 8U << StringRef("bhwx").find(Name); ++Bit) {
    Value *Carry =
        E.CreateXor(E.CreateTrunc(Sum, E.getInt1Ty()),
                    E.CreateTrunc(E.CreateLShr(Args[1], Bit), E.getInt1Ty()));
    Sum = E.CreateXor(E.CreateLShr(Sum, 1),
                      E.CreateSelect(Carry, Polynomial, E.getInt32(0)));
  }
  return Sum;
}

Value *emitNeon(const Build &Job, CallInst &Call) {
  const Function *Callee = Call.getCalledFunction();
  StringRef Name =
      Callee ? Intrinsic::getBaseName(Callee->getIntrinsicID()) : "";
  if (!Name.consume_front("llvm.aarch64.") ||
      !(Name.consume_front("neon.") || Name.consume_front("crypto.") ||
        Name.consume_front("sisd.") || Name.starts_with("crc32")) ||
      (Call.isStrictFP() &&
       any_of(Call.getFunctionType()->subtypes(),
              [](Type *Ty) { return Ty->isFPOrFPVectorTy(); })))
    return nullptr;
  Neon Site(Job, Call);
  for (auto Kind :
       {&Neon::laneWise, &Neon::changingWidth, &Neon::acrossLanes, &Neon::shift,
        &Neon::convert, &Neon::lookUp, &Neon::access, &Neon::checksum})
    if (Value *Result = (Site.*Kind)(Name))
      return Result;
  return nullptr;
}

} // namespace svefold::native
