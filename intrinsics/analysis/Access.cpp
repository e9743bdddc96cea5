#include "intrinsics/analysis/Access.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace svefold {

/// How many vectors a row loads or stores.
static unsigned partsOf(const Row &R) {
  if (R.Effects == Effect::Store)
    return R.shape().find('P') - 1;
  return isDigit(R.shape()[0]) ? R.shape()[0] - '0' : 1;
}

/// The arguments of \p Call are the stored parts, a predicate and the address.
static Access sveAccess(CallBase &Call, const Row &R) {
  AddressKind Kind = R.Addresses.Kind;
  unsigned Parts = partsOf(R),
           NumStored = R.Effects == Effect::Store ? Parts : 0;
  Type *Ty = NumStored   ? Call.getArgOperand(0)->getType()
             : Parts > 1 ? Call.getType()->getStructElementType(0)
                         : Call.getType();
  Access A{Kind == AddressKind::Contiguous ? Access::Contiguous
           : Kind == AddressKind::Quadword ? Access::Quadword
                                           : Access::Indexed,
           &Call,
           Ty,
           Call.getArgOperand(NumStored + 1),
           Call.getArgOperand(NumStored),
           Parts};
  A.Stored.assign(Call.arg_begin(), Call.arg_begin() + NumStored);
  A.NonTemporal = R.Addresses.NonTemporal;
  if (A.Shape != Access::Indexed)
    return A;
  A.Offsets = Call.getArgOperand(NumStored + 2);
  A.SignedOffsets = R.Signed;
  if (Kind == AddressKind::Indices)
    A.Scale = A.size();
  if (Kind == AddressKind::Bases)
    A.Displacement = std::exchange(A.Offsets, std::exchange(A.Pointer, {}));
  return A;
}

/// Calls the row that accesses \p Parts vectors as \p How says, and takes
/// \p Arguments: the stored parts, a predicate and the address.
static CallInst *emitAccess(IRBuilderBase &B, Addressing How, unsigned Parts,
                            Type *Result, ArrayRef<Value *> Arguments,
                            bool Signed = false) {
  // Rows for 64-bit and for 32-bit offsets differ in their last operand.
  bool Narrow = Arguments.back()->getType()->isIntOrIntVectorTy(32);
  const Row *Found = find_if(rows(), [&](const Row &R) {
    return R.Addresses.Kind == How.Kind &&
           R.Addresses.NonTemporal == How.NonTemporal &&
           (R.Effects == Effect::Store) == Result->isVoidTy() &&
           partsOf(R) == Parts && R.shape().ends_with("J") == Narrow &&
           R.Signed == (Narrow && Signed);
  });
  assert(Found != rows().end() && "no instruction makes this access");
  return B.CreateIntrinsic(Result, Found->Forms.front().Callee, Arguments);
}

static std::optional<Access> matchCall(IntrinsicInst &Call) {
  auto Arg = [&](unsigned Index) { return Call.getArgOperand(Index); };
  switch (Call.getIntrinsicID()) {
  case Intrinsic::masked_load:
    return Access{Access::Contiguous,
                  &Call,
                  Call.getType(),
                  Arg(0),
                  Arg(1),
                  1,
                  {},
                  Arg(2)};
  case Intrinsic::masked_store:
    return Access{Access::Contiguous,
                  &Call,
                  Arg(0)->getType(),
                  Arg(1),
                  Arg(2),
                  1,
                  {Arg(0)}};
  default:
    const Row *Called = calledRow(&Call);
    if (!Called || Called->Addresses.Kind == AddressKind::None)
      return std::nullopt;
    return sveAccess(Call, *Called);
  }
}

std::optional<Access> matchAccess(Value *V) {
  auto ShapeOf = [](Type *Ty) {
    return Ty->isScalableTy() ? Access::Contiguous : Access::Scalar;
  };
  std::optional<Access> A;
  if (auto *Load = dyn_cast<LoadInst>(V); Load && Load->isSimple()) {
    A = {ShapeOf(V->getType()), Load, V->getType(), Load->getPointerOperand()};
  } else if (auto *Store = dyn_cast<StoreInst>(V); Store && Store->isSimple()) {
    Value *Stored = Store->getValueOperand();
    A = {ShapeOf(Stored->getType()),
         Store,
         Stored->getType(),
         Store->getPointerOperand(),
         nullptr,
         1,
         {Stored}};
  } else if (auto *Call = dyn_cast<IntrinsicInst>(V)) {
    A = matchCall(*Call);
  }
  if (!A || !is_contained({8U, 16U, 32U, 64U}, A->Ty->getScalarSizeInBits()) ||
      (A->Pointer && A->Pointer->getType()->getPointerAddressSpace()))
    return std::nullopt;
  unsigned Lanes = lanesPerGranule(A->Ty);
  if (A->Shape == Access::Scalar
          ? A->Ty->isVectorTy()
          : !is_contained({2U, 4U, 8U, 16U}, Lanes) || Lanes * A->size() > 16)
    return std::nullopt;
  if (A->Mask && splatBits(A->Mask) == 1U)
    A->Mask = nullptr;
  if (!A->Inactive && !A->isStore())
    A->Inactive = Constant::getNullValue(A->Ty);
  A->NonTemporal |= A->Inst->hasMetadata(LLVMContext::MD_nontemporal);
  return A;
}

int64_t Access::size() const { return Ty->getScalarSizeInBits() / 8; }

Linear Access::offset(const Target &T) const {
  Linear Sum;
  if (Shape != Indexed) {
    Sum.PerLane = Shape == Scalar ? 0 : Parts * size();
    return Sum;
  }
  if (Displacement)
    Sum = linearOf(Displacement, nullptr, T);
  return Sum.add(extendedLinearOf(Offsets, SignedOffsets, Mask, T), Scale);
}

Linear Access::address(const Target &T) const {
  return Pointer ? linearOf(Pointer, nullptr, T).add(offset(T)) : offset(T);
}

Value *Access::annotate(Instruction *New) const {
  AAMDNodes Tags = Inst->getAAMetadata();
  Tags.TBAAStruct = nullptr;
  New->setAAMetadata(Tags);
  New->copyMetadata(*Inst, {LLVMContext::MD_access_group});
  return New;
}

Value *Access::alsoCoveredBy(Value *New) const {
  auto *I = cast<Instruction>(New);
  I->setAAMetadata(I->getAAMetadata().merge(Inst->getAAMetadata()));
  I->setMetadata(LLVMContext::MD_access_group, intersectAccessGroups(I, Inst));
  return I;
}

Value *Access::load(IRBuilderBase &B, Type *Loaded, Value *From,
                    Value *Active) const {
  if (NonTemporal && isPacked(Loaded))
    return annotate(emitAccess(B, {AddressKind::Contiguous, true}, 1, Loaded,
                               {maskOrAll(Active, Loaded), From}));
  Align Alignment = accessAlignment(*Inst->getFunction(), Loaded);
  if (!Active)
    return annotate(B.CreateAlignedLoad(Loaded, From, Alignment));
  return annotate(B.CreateMaskedLoad(Loaded, From, Alignment, Active,
                                     Constant::getNullValue(Loaded)));
}

Value *Access::loadQuadword(IRBuilderBase &B, Value *From) const {
  return annotate(emitAccess(B, {AddressKind::Quadword, false}, 1, Ty,
                             {maskOrAll(nullptr, Ty), From}));
}

Value *Access::loadStructure(IRBuilderBase &B, unsigned NumParts,
                             Value *From) const {
  // It reads what other accesses read too, so this one's metadata is too
  // narrow.
  Type *Tuple =
      StructType::get(B.getContext(), SmallVector<Type *, 4>(NumParts, Ty));
  return emitAccess(B, {AddressKind::Contiguous, false}, NumParts, Tuple,
                    {maskOrAll(Mask, Ty), From});
}

Value *Access::reindexed(IRBuilderBase &B) const {
  SmallVector<Value *, 4> Args(Stored);
  Args.append({maskOrAll(Mask, Ty), Pointer, Offsets});
  return annotate(emitAccess(
      B, {Scale == 1 ? AddressKind::Offsets : AddressKind::Indices, false}, 1,
      Inst->getType(), Args, SignedOffsets));
}

Value *Access::store(IRBuilderBase &B, ArrayRef<Value *> Values, Value *To,
                     Value *Active) const {
  Type *Written = Values[0]->getType();
  // The back end crashes on some masked stores marked `!nontemporal`.
  if (bool Single = Values.size() == 1;
      !Single || (NonTemporal && isPacked(Written))) {
    SmallVector<Value *, 6> Args(Values);
    Args.append({maskOrAll(Active, Written), To});
    CallInst *Call = emitAccess(B, {AddressKind::Contiguous, Single},
                                Values.size(), B.getVoidTy(), Args);
    return Single ? annotate(Call) : Call;
  }
  Align Alignment = accessAlignment(*Inst->getFunction(), Written);
  if (!Active)
    return annotate(B.CreateAlignedStore(Values[0], To, Alignment));
  return annotate(B.CreateMaskedStore(Values[0], To, Alignment, Active));
}

} // namespace svefold
