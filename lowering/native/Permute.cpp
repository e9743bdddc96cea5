// Moves of lanes that are known only at run time, which generic IR lacks.
// LLVM turns the host's byte shuffles into generic ones if the indices later
// prove constant.

#include "lowering/native/Emitter.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicsX86.h"

using namespace llvm;

namespace svefold::native {

/// Past this many of the host's shuffles, memory is as good.
static constexpr unsigned MaxShuffles = 16;

/// A copy of \p V on the stack, whose lifetime the caller ends.
static AllocaInst *spill(Emitter &E, Value *V) {
  BasicBlock &Entry = E.GetInsertBlock()->getParent()->front();
  AllocaInst *Slot =
      IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(V->getType());
  Slot->setAlignment(Align(16));
  E.CreateLifetimeStart(Slot);
  E.CreateAlignedStore(V, Slot, Slot->getAlign());
  return Slot;
}

/// LLVM 22 miscompiles a vector.compress that spans several registers, so each
/// register's worth is packed alone, and stored after the one before.
Value *Emitter::compress(Value *V, Value *Mask) {
  unsigned Lanes = laneCount(V);
  unsigned Width = std::min(Lanes, 512 / V->getType()->getScalarSizeInBits());
  Width = Job.hostHas("+avx512vl") ? Width : 1;
  auto Packed = [&](Value *Part, Value *Active) -> Value * {
    Value *Zero = Constant::getNullValue(Part->getType());
    if (Width == 1)
      return CreateSelect(Active, Part, Zero);
    return CreateIntrinsic(Part->getType(),
                           Intrinsic::experimental_vector_compress,
                           {Part, Active, Zero});
  };
  if (Width == Lanes)
    return Packed(V, Mask);
  AllocaInst *Slot = spill(*this, Constant::getNullValue(V->getType()));
  Value *Next = Slot;
  for (unsigned First = 0; First < Lanes; First += Width) {
    Value *Active = slice(Mask, First, Width);
    CreateAlignedStore(Packed(slice(V, First, Width), Active), Next, Align(1));
    Value *Count = CreateUnaryIntrinsic(
        Intrinsic::ctpop,
        CreateZExt(CreateBitCast(Active, getIntNTy(Width)), getInt64Ty()));
    Next = CreateGEP(V->getType()->getScalarType(), Next, Count);
  }
  Value *Result = CreateAlignedLoad(V->getType(), Slot, Slot->getAlign());
  CreateLifetimeEnd(Slot);
  return Result;
}

static Value *throughMemory(Emitter &E, Value *Table, Value *Indices) {
  AllocaInst *Slot = spill(E, Table);
  Type *Element = Table->getType()->getScalarType();
  Value *Result = E.CreateMaskedGather(
      Indices->getType()->getWithNewType(Element),
      E.CreateGEP(Element, Slot,
                  E.CreateZExtOrTrunc(
                      Indices, Indices->getType()->getWithNewBitWidth(32))),
      Align(1));
  E.CreateLifetimeEnd(Slot);
  return Result;
}

/// The numbers of the bytes of the lanes at \p Indices.
static Value *byteIndices(Emitter &E, Value *Indices, unsigned LaneBytes) {
  Type *Ty = Indices->getType()->getWithNewBitWidth(8 * LaneBytes);
  Value *First = E.CreateZExtOrTrunc(Indices, Ty);
  Type *Bytes =
      FixedVectorType::get(E.getInt8Ty(), laneCount(Indices) * LaneBytes);
  if (LaneBytes == 1)
    return First;
  unsigned Count = laneCount(Indices) * LaneBytes;
  First = E.CreateBitCast(E.CreateShl(First, Log2_32(LaneBytes)), Bytes);
  return E.CreateOr(E.shuffle(First, nullptr, Count,
                              [&](unsigned I) { return I - I % LaneBytes; }),
                    E.CreateAnd(E.CreateStepVector(Bytes), LaneBytes - 1));
}

Value *Emitter::permute(Value *Table, Value *Indices) {
  unsigned Lanes = laneCount(Indices);
  Type *Ty = FixedVectorType::get(Table->getType()->getScalarType(), Lanes);
  if (auto *Known = dyn_cast<Constant>(Indices))
    return shuffle(Table, nullptr, Lanes, [&](unsigned I) {
      return cast<ConstantInt>(Known->getAggregateElement(I))->getZExtValue();
    });
  if (Ty->isIntOrIntVectorTy(1))
    return CreateTrunc(
        permute(CreateZExt(Table, Table->getType()->getWithNewBitWidth(8)),
                Indices),
        Ty);

  unsigned LaneBytes = Ty->getScalarSizeInBits() / 8;
  unsigned TableBytes = laneCount(Table) * LaneBytes, Bytes = Lanes * LaneBytes;
  // How many bytes one of the host's shuffles gives, and picks among.
  bool Crosses = Job.hostHas("+avx512vbmi,+avx512vl");
  unsigned Width = std::min({Bytes, TableBytes,
                             Crosses                ? 64U
                             : Job.hostHas("+avx2") ? 32U
                                                    : 16U});
  unsigned Reach = Crosses ? Width : 16;
  // An index of a byte covers 256 of them.
  if (!Job.hostHas("+ssse3") || Width < 16 || TableBytes > 256 ||
      !isPowerOf2_32(TableBytes) ||
      (TableBytes / Reach) * (Bytes / Width) > MaxShuffles)
    return throughMemory(*this, Table, Indices);

  Intrinsic::ID Shuffle = Width == 16   ? Intrinsic::x86_ssse3_pshuf_b_128
                          : !Crosses    ? Intrinsic::x86_avx2_pshuf_b
                          : Width == 32 ? Intrinsic::x86_avx512_permvar_qi_256
                                        : Intrinsic::x86_avx512_permvar_qi_512;
  Table = CreateBitCast(Table, FixedVectorType::get(getInt8Ty(), TableBytes));
  Indices = byteIndices(*this, Indices, LaneBytes);
  SmallVector<Value *> Parts;
  for (unsigned First = 0; First < Bytes; First += Width) {
    Value *Wanted = slice(Indices, First, Width), *Part = nullptr;
    Value *Within = CreateAnd(Wanted, Reach - 1);
    for (unsigned From = 0; From < TableBytes; From += Reach) {
      Value *Source = shuffle(Table, nullptr, Width,
                              [&](unsigned I) { return From + I % Reach; });
      Value *Picked = CreateIntrinsic(Shuffle, {Source, Within});
      Part = From ? CreateSelect(
                        CreateICmpUGE(
                            Wanted, ConstantInt::get(Wanted->getType(), From)),
                        Picked, Part)
                  : Picked;
    }
    Parts.push_back(Part);
  }
  return CreateBitCast(
      Parts.size() == 1 ? Parts[0] : concatenateVectors(*this, Parts), Ty);
}

} // namespace svefold::native
