// Evaluates a small expression of constants at one vector length.

#include "intrinsics/analysis/Known.h"
#include "intrinsics/Operation.h"
#include "intrinsics/Target.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// What \p V is computed from; nothing if it is of a kind that is never known.
static std::optional<SmallVector<Value *, 4>> inputsOf(Value *V) {
  using Values = SmallVector<Value *, 4>;
  if (auto *Cast = dyn_cast<BitCastOperator>(V))
    return Values{Cast->getOperand(0)};
  if (isa<Constant>(V))
    return Values();
  if (isa<ShuffleVectorInst>(V))
    if (Value *Scalar = getSplatValue(V))
      return Values{Scalar};
  if (auto *Call = dyn_cast<IntrinsicInst>(V))
    return Values(Call->args());
  if (isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst>(V))
    return Values(cast<Instruction>(V)->operands());
  return std::nullopt;
}

static bool isKnown(Value *V, unsigned &Budget) {
  if (!isa<Constant>(V) && Budget-- == 0)
    return false;
  auto Inputs = inputsOf(V);
  // The memory test is the slowest, and seldom decides.
  return Inputs &&
         all_of(*Inputs, [&](Value *In) { return isKnown(In, Budget); }) &&
         !(isa<CallInst>(V) && cast<CallInst>(V)->mayReadOrWriteMemory());
}

bool isKnown(Value *V) {
  unsigned Budget = 24;
  return isKnown(V, Budget);
}

static std::optional<LaneValues> constantLanes(Constant &C) {
  if (Lane Bits = isa<UndefValue>(C) ? Lane(0) : splatBits(&C))
    return LaneValues{Bits};
  auto *Fixed = dyn_cast<FixedVectorType>(C.getType());
  if (!Fixed)
    return std::nullopt;
  LaneValues Result;
  for (unsigned I = 0; I < Fixed->getNumElements(); ++I) {
    Constant *Element = C.getAggregateElement(I);
    if (!Element || !Result.emplace_back(splatBits(Element)))
      return std::nullopt;
  }
  return Result;
}

/// The primitive that the generic \p V applies to its first input, if any.
static std::optional<Prim> unaryPrimitive(Value *V) {
  if (isa<BitCastOperator>(V))
    return Prim::P_reinterpret;
  if (isa<SExtInst>(V))
    return Prim::P_scast;
  if (isa<ZExtInst, TruncInst>(V))
    return Prim::P_ucast;
  if (match(V, m_VecReverse(m_Value())))
    return Prim::P_reverse;
  return std::nullopt;
}

static std::optional<LaneValues> genericLanes(Value *V,
                                              ArrayRef<Value *> Inputs,
                                              ArrayRef<LaneValues> Known,
                                              unsigned VScale) {
  Type *Ty = V->getType();
  size_t Count = size_t(lanesPerGranule(Ty)) * VScale;
  auto Each = [&](auto LaneAt) {
    LaneValues Result;
    for (uint64_t I = 0; I < Count; ++I)
      Result.push_back(LaneAt(I));
    return Result;
  };
  if (match(V, m_Intrinsic<Intrinsic::stepvector>()))
    return Each(
        [&](uint64_t I) { return I & maxUIntN(Ty->getScalarSizeInBits()); });
  if (match(V, m_Intrinsic<Intrinsic::get_active_lane_mask>())) {
    uint64_t From = *Known[0][0], To = *Known[1][0];
    return Each([&](uint64_t I) { return From < To && I < To - From; });
  }
  if (match(V, m_Intrinsic<Intrinsic::vector_insert>())) {
    ElementCount Part =
        cast<VectorType>(Inputs[1]->getType())->getElementCount();
    uint64_t Scale = Part.isScalable() ? VScale : 1, At = *Known[2][0] * Scale;
    return Each([&](uint64_t I) {
      return I - At < Part.getKnownMinValue() * Scale ? laneAt(Known[1], I - At)
                                                      : laneAt(Known[0], I);
    });
  }
  if (match(V, m_Intrinsic<Intrinsic::vector_extract>()))
    return Each([&](uint64_t I) {
      return laneAt(Known[0], *Known[1][0] * VScale + I);
    });

  std::optional<Prim> Op = unaryPrimitive(V);
  if (!Op || !lanesPerGranule(Inputs[0]->getType()))
    return std::nullopt;
  Program P;
  P.Result = P.apply(*Op, Ty, P.input(Inputs[0]->getType()));
  return evaluate(P, Known, VScale);
}

static std::optional<LaneValues> scalarLanes(Instruction &I,
                                             ArrayRef<Value *> Inputs,
                                             ArrayRef<LaneValues> Known,
                                             unsigned VScale) {
  if (match(&I, m_VScale()))
    return LaneValues{VScale & maxUIntN(I.getType()->getScalarSizeInBits())};
  SmallVector<Constant *, 4> Constants;
  for (auto [Input, Bits] : zip(Inputs, Known)) {
    if (!Input->getType()->isIntegerTy())
      return std::nullopt;
    Constants.push_back(constantOf(Input->getType(), *Bits[0]));
  }
  if (auto *Call = dyn_cast<CallInst>(&I))
    Constants.push_back(Call->getCalledFunction());
  Constant *Result = ConstantFoldInstOperands(&I, Constants, I.getDataLayout());
  return Result && splatBits(Result) ? constantLanes(*Result) : std::nullopt;
}

static std::optional<LaneValues> compute(Value *V, unsigned VScale) {
  Type *Ty = V->getType();
  if (!(Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy()) ||
      Ty->getScalarSizeInBits() > 64)
    return std::nullopt;
  if (auto *C = dyn_cast<Constant>(V); C && !isa<BitCastOperator>(V))
    return constantLanes(*C);

  std::optional<Operation> Op = matchOperation(V);
  if (Op && Op->isFloatArithmetic() &&
      !hasDefaultFloat(*Op->Inst->getFunction()))
    return std::nullopt;
  SmallVector<Value *, 4> Inputs =
      Op && !Op->IsCall ? Op->Operands
                        : inputsOf(V).value_or(SmallVector<Value *, 4>());
  SmallVector<LaneValues, 4> Known;
  for (Value *Input : Inputs) {
    std::optional<LaneValues> Bits = compute(Input, VScale);
    if (!Bits || is_contained(*Bits, std::nullopt))
      return std::nullopt;
    Known.push_back(std::move(*Bits));
  }
  if (Op && Op->IsCall) {
    auto &Call = *cast<CallBase>(V);
    return evaluate(Program::forCall(*formOf(Call), Call.getFunctionType()),
                    Known, VScale);
  }
  if (Op)
    return evaluate(Program::forTerm(*Op->Kind->Meaning, Ty, typesOf(Inputs)),
                    Known, VScale);
  if (isa<ScalableVectorType>(Ty))
    return genericLanes(V, Inputs, Known, VScale);
  auto *I = dyn_cast<Instruction>(V);
  return I && !Ty->isVectorTy() ? scalarLanes(*I, Inputs, Known, VScale)
                                : std::nullopt;
}

std::optional<LaneValues> knownLanes(Value *V, unsigned VScale) {
  if (!isKnown(V))
    return std::nullopt;
  Value *Length = ConstantInt::get(Type::getInt32Ty(V->getContext()), VScale);
  if (const std::optional<LaneValues> *Known = KnownCache::lookup(V, Length))
    return *Known;
  std::optional<LaneValues> Result = compute(V, VScale);
  if (Result && is_contained(*Result, std::nullopt))
    Result.reset();
  KnownCache::remember(V, Length, Result);
  return Result;
}

} // namespace svefold
