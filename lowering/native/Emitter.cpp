#include "lowering/native/Emitter.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/Expand.h"
#include "lowering/native/Retype.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold::native {

Emitter::Emitter(const Build &Job, Instruction *At, unsigned VScale)
    : IRBuilder(At->getContext(), TargetFolder(Job.M.getDataLayout())),
      Job(Job), VScale(VScale) {
  SetInsertPoint(At);
}

Value *Emitter::shuffle(Value *X, Value *Y, unsigned Count,
                        function_ref<unsigned(unsigned)> Source) {
  SmallVector<int, 64> Mask;
  for (unsigned Lane = 0; Lane < Count; ++Lane)
    Mask.push_back(int(Source(Lane)));
  return CreateShuffleVector(X, Y ? Y : Constant::getNullValue(X->getType()),
                             Mask);
}

Value *Emitter::slice(Value *V, unsigned First, unsigned Count) {
  unsigned Lanes = laneCount(V);
  if (!First && Count == Lanes)
    return V;
  return shuffle(V, nullptr, Count,
                 [&](unsigned I) { return std::min(First + I, Lanes); });
}

/// The table casts between kinds of predicate through vectors of bytes. As
/// shuffles, a cast and its inverse cancel.
Value *Emitter::castPredicate(const Step &S, Value *From) {
  Value *Bits;
  bool Widens = S.Op == Prim::P_reinterpret;
  if (!(Widens ? match(From, m_ZExt(m_Value(Bits)))
               : S.Ty->isIntOrIntVectorTy(1) &&
                     match(From, m_BitCast(m_ZExt(m_Value(Bits))))) ||
      !Bits->getType()->isIntOrIntVectorTy(1) || !S.Ty->isVectorTy() ||
      !Bits->getType()->isVectorTy() || !S.Ty->isIntOrIntVectorTy())
    return nullptr;
  unsigned Old = laneCount(Bits),
           New = cast<FixedVectorType>(S.Ty)->getNumElements();
  if (Widens != (New > Old))
    return nullptr;
  if (!Widens)
    return shuffle(Bits, nullptr, New,
                   [&](unsigned I) { return I * (Old / New); });
  unsigned Ratio = New / Old;
  return CreateZExt(
      shuffle(Bits, nullptr, New,
              [&](unsigned I) { return I % Ratio ? Old : I / Ratio; }),
      S.Ty);
}

/// Makes a gather or a scatter contiguous, if its lanes have constant offsets
/// and those that may be active follow each other.
Value *Emitter::accessFields(Type *Ty, Value *Stored, Value *Addresses,
                             Value *Mask) {
  Value *Base;
  Constant *Offsets;
  if (!match(Addresses, m_PtrAdd(m_Value(Base), m_Constant(Offsets))) ||
      Base->getType()->isVectorTy() || !Offsets->getType()->isVectorTy())
    return nullptr;
  SmallVector<int, 64> ToMemory, ToLanes;
  for (unsigned Lane = 0; Lane < laneCount(Mask); ++Lane) {
    Value *Active = findScalarElement(Mask, Lane);
    ToLanes.push_back(-1);
    if (Active && match(Active, m_Zero()))
      continue;
    if (splatBits(Offsets->getAggregateElement(Lane)) !=
        ToMemory.size() * Ty->getScalarSizeInBits() / 8)
      return nullptr;
    ToLanes.back() = int(ToMemory.size());
    ToMemory.push_back(int(Lane));
  }
  unsigned Count = ToMemory.size();
  if (!Count)
    return nullptr;
  Mask = CreateShuffleVector(Mask, ToMemory);
  if (Stored)
    return CreateMaskedStore(CreateShuffleVector(Stored, ToMemory), Base,
                             Align(1), Mask);
  Type *InMemory = FixedVectorType::get(Ty->getScalarType(), Count);
  return shuffle(CreateMaskedLoad(InMemory, Base, Align(1), Mask,
                                  Constant::getNullValue(InMemory)),
                 nullptr, ToLanes.size(), [&](unsigned I) {
                   return ToLanes[I] < 0 ? Count : unsigned(ToLanes[I]);
                 });
}

Value *Emitter::apply(const Step &S, ArrayRef<Value *> Args) {
  auto *Vector = dyn_cast<FixedVectorType>(S.Ty);
  unsigned Lanes = Vector ? Vector->getNumElements() : 0;
  Value *Special = nullptr;
  switch (S.Op) {
  case Prim::P_vscale:
    return getInt64(VScale);
  case Prim::P_splat:
    return CreateVectorSplat(Lanes, Args[0]);
  case Prim::P_even:
  case Prim::P_odd:
    return CreateShuffleVector(Args[0],
                               createStrideMask(S.Op == Prim::P_odd, 2, Lanes));
  case Prim::P_low:
  case Prim::P_high:
    return slice(Args[0], S.Op == Prim::P_high ? Lanes : 0, Lanes);
  case Prim::P_interleave:
    return CreateShuffleVector(Args[0], Args[1],
                               createInterleaveMask(Lanes / 2, 2));
  case Prim::P_concat:
    return shuffle(Args[0], Args[1], Lanes, [](unsigned I) { return I; });
  case Prim::P_reverse:
    return CreateVectorReverse(Args[0]);
  case Prim::P_permute:
    return permute(Args[0], Args[1]);
  case Prim::P_compress:
    return compress(Args[0], Args[1]);
  case Prim::P_reduce_add:
    return CreateAddReduce(Args[0]);
  case Prim::P_reinterpret:
  case Prim::P_ucast:
    Special = castPredicate(S, Args[0]);
    break;
  case Prim::P_load:
    Special = Load ? Load(S.Ty, Args[0], Args[1])
                   : accessFields(S.Ty, nullptr, Args[0], Args[1]);
    break;
  case Prim::P_store:
    Special = accessFields(Args[0]->getType(), Args[0], Args[1], Args[2]);
    break;
  default:
    break;
  }
  return Special ? Special : expandStep(*this, S, Args);
}

Value *Emitter::run(const Program &P, ArrayRef<Value *> Inputs) {
  SmallVector<Value *, 32> Values(P.Steps.size());
  // On demand, so that an arm that a constant rules out is not built.
  auto Get = [&](auto &Self, unsigned Index) -> Value * {
    Value *&Result = Values[Index];
    if (Result)
      return Result;
    Step S = P.Steps[Index];
    S.Ty = fixedType(S.Ty, VScale);
    if (S.Kind != Step::Apply)
      return Result = S.Kind == Step::Input ? Inputs[S.Value]
                                            : constantOf(S.Ty, S.Value);
    if (S.Op == Prim::P_select)
      if (Lane Choice = splatBits(Self(Self, S.Args[0])))
        return Result = Self(Self, S.Args[*Choice ? 1 : 2]);
    SmallVector<Value *, 3> Args;
    for (unsigned Arg : S.Args)
      Args.push_back(Self(Self, Arg));
    Result = apply(S, Args);
    // The builder folds few calls, and no reduction.
    if (auto *Call = dyn_cast<CallInst>(Result);
        Call && Call->use_empty() && !is_contained(Args, Call))
      if (Constant *Folded =
              ConstantFoldInstruction(Call, Job.M.getDataLayout())) {
        Call->eraseFromParent();
        Result = Folded;
      }
    return Result;
  };
  return Get(Get, P.Result);
}

} // namespace svefold::native
