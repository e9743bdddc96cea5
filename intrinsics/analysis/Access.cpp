#include "intrinsics/analysis/Access.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAArch64.h"

using namespace llvm;

namespace svefold {

namespace {
/// How a gather, and the scatter that mirrors it, form their addresses.
struct IndexedForm {
  Intrinsic::ID Gather, Scatter;
  enum { Bytes, Elements, Addresses } Offsets;
  bool Signed, NonTemporal;
};
} // namespace

#define FORM(Kind, Suffix)                                                     \
  Intrinsic::aarch64_sve_ld##Kind##_gather##Suffix,                            \
      Intrinsic::aarch64_sve_st##Kind##_scatter##Suffix
static constexpr IndexedForm IndexedForms[] = {
    {FORM(1, ), IndexedForm::Bytes, false, false},
    {FORM(1, _index), IndexedForm::Elements, false, false},
    {FORM(1, _sxtw), IndexedForm::Bytes, true, false},
    {FORM(1, _uxtw), IndexedForm::Bytes, false, false},
    {FORM(1, _sxtw_index), IndexedForm::Elements, true, false},
    {FORM(1, _uxtw_index), IndexedForm::Elements, false, false},
    {FORM(1, _scalar_offset), IndexedForm::Addresses, false, false},
    {FORM(nt1, ), IndexedForm::Bytes, false, true},
    {FORM(nt1, _index), IndexedForm::Elements, false, true},
    {FORM(nt1, _uxtw), IndexedForm::Bytes, false, true},
    {FORM(nt1, _scalar_offset), IndexedForm::Addresses, false, true},
};
#undef FORM

static constexpr Intrinsic::ID StructureLoads[] = {
    Intrinsic::aarch64_sve_ld2_sret, Intrinsic::aarch64_sve_ld3_sret,
    Intrinsic::aarch64_sve_ld4_sret};
static constexpr Intrinsic::ID StructureStores[] = {Intrinsic::aarch64_sve_st2,
                                                    Intrinsic::aarch64_sve_st3,
                                                    Intrinsic::aarch64_sve_st4};

/// An SVE call, whose arguments are the stored parts, a predicate and then the
/// address.
static Access sveAccess(IntrinsicInst &Call, Access::ShapeKind Shape,
                        unsigned Parts = 1) {
  unsigned NumStored = Call.getType()->isVoidTy() ? Parts : 0;
  Type *Ty = NumStored   ? Call.getArgOperand(0)->getType()
             : Parts > 1 ? Call.getType()->getStructElementType(0)
                         : Call.getType();
  Access A{Shape,
           &Call,
           Ty,
           Call.getArgOperand(NumStored + 1),
           Call.getArgOperand(NumStored),
           Parts};
  A.Stored.assign(Call.arg_begin(), Call.arg_begin() + NumStored);
  return A;
}

static std::optional<Access> matchIndexed(IntrinsicInst &Call) {
  Intrinsic::ID Id = Call.getIntrinsicID();
  const IndexedForm *Form = find_if(IndexedForms, [Id](const IndexedForm &F) {
    return Id == F.Gather || Id == F.Scatter;
  });
  if (Form == std::end(IndexedForms))
    return std::nullopt;
  Access A = sveAccess(Call, Access::Indexed);
  A.Offsets = Call.getArgOperand(Call.arg_size() - 1);
  A.SignedOffsets = Form->Signed;
  A.NonTemporal = Form->NonTemporal;
  if (Form->Offsets == IndexedForm::Elements)
    A.Scale = A.size();
  if (Form->Offsets == IndexedForm::Addresses)
    A.Displacement = std::exchange(A.Offsets, std::exchange(A.Pointer, {}));
  return A;
}

static std::optional<Access> matchCall(IntrinsicInst &Call) {
  auto Arg = [&](unsigned Index) { return Call.getArgOperand(Index); };
  Intrinsic::ID Id = Call.getIntrinsicID();
  switch (Id) {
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
  case Intrinsic::aarch64_sve_ld1:
  case Intrinsic::aarch64_sve_st1:
    return sveAccess(Call, Access::Contiguous);
  case Intrinsic::aarch64_sve_ldnt1:
  case Intrinsic::aarch64_sve_stnt1: {
    Access A = sveAccess(Call, Access::Contiguous);
    A.NonTemporal = true;
    return A;
  }
  case Intrinsic::aarch64_sve_ld1rq:
    return sveAccess(Call, Access::Quadword);
  default:
    for (unsigned Parts : {2, 3, 4})
      if (Id == StructureLoads[Parts - 2] || Id == StructureStores[Parts - 2])
        return sveAccess(Call, Access::Contiguous, Parts);
    return matchIndexed(Call);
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

Value *Access::load(IRBuilderBase &B, Type *Loaded, Value *From,
                    Value *Lanes) const {
  if (NonTemporal && isPacked(Loaded))
    return annotate(B.CreateIntrinsic(Loaded, Intrinsic::aarch64_sve_ldnt1,
                                      {maskOrAll(Lanes, Loaded), From}));
  if (!Lanes)
    return annotate(B.CreateAlignedLoad(Loaded, From, Align(1)));
  return annotate(B.CreateMaskedLoad(Loaded, From, Align(1), Lanes,
                                     Constant::getNullValue(Loaded)));
}

Value *Access::loadStructure(IRBuilderBase &B, unsigned NumParts,
                             Value *From) const {
  // It reads what other accesses read too, so this one's metadata is too
  // narrow.
  Type *Tuple =
      StructType::get(B.getContext(), SmallVector<Type *, 4>(NumParts, Ty));
  return B.CreateIntrinsic(Tuple, StructureLoads[NumParts - 2],
                           {maskOrAll(Mask, Ty), From});
}

Value *Access::reindexed(IRBuilderBase &B) const {
  // The table starts with the two 64-bit forms; the 32-bit ones follow.
  bool IsWide = Offsets->getType()->isIntOrIntVectorTy(64);
  const IndexedForm *Form = find_if(
      drop_begin(IndexedForms, IsWide ? 0 : 2), [&](const IndexedForm &F) {
        return (F.Offsets == IndexedForm::Elements) == (Scale != 1) &&
               (IsWide || F.Signed == SignedOffsets);
      });
  SmallVector<Value *, 4> Args(Stored);
  Args.append({maskOrAll(Mask, Ty), Pointer, Offsets});
  return annotate(B.CreateIntrinsic(
      Inst->getType(), isStore() ? Form->Scatter : Form->Gather, Args));
}

Value *Access::store(IRBuilderBase &B, ArrayRef<Value *> Values, Value *To,
                     Value *Lanes) const {
  if (Values.size() > 1) {
    SmallVector<Value *, 6> Args(Values);
    Args.append({maskOrAll(Lanes, Ty), To});
    return B.CreateIntrinsic(B.getVoidTy(), StructureStores[Values.size() - 2],
                             Args);
  }
  // The back end crashes on some masked stores marked `!nontemporal`.
  if (Type *Written = Values[0]->getType(); NonTemporal && isPacked(Written))
    return annotate(
        B.CreateIntrinsic(B.getVoidTy(), Intrinsic::aarch64_sve_stnt1,
                          {Values[0], maskOrAll(Lanes, Written), To}));
  if (!Lanes)
    return annotate(B.CreateAlignedStore(Values[0], To, Align(1)));
  return annotate(B.CreateMaskedStore(Values[0], To, Align(1), Lanes));
}

} // namespace svefold
