// Gathers and scatters whose addresses have a pattern. None of these touches
// memory that the source does not.

#include "combine/Folds.h"
#include "combine/memory/Series.h"
#include "intrinsics/analysis/Masks.h"
#include "intrinsics/analysis/Neighbours.h"
#include "llvm/Analysis/Loads.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// Whether \p V counts up from a constant, and so holds no address.
static bool isCounter(Value *V) {
  Value *Start, *Step;
  BinaryOperator *Next;
  auto *Phi = dyn_cast<PHINode>(V);
  return Phi && matchSimpleRecurrence(Phi, Next, Start, Step) &&
         match(Start, m_Zero()) &&
         (isa<Constant>(Step) ||
          match(Step, m_TruncOrSelf(m_CombineOr(
                          m_Shl(m_TruncOrSelf(m_VScale()), m_Constant()),
                          m_Mul(m_TruncOrSelf(m_VScale()), m_Constant())))));
}

/// Emits the base of \p A plus lane 0 of \p Offset. The base may be null, with
/// the whole address in the offset, and no access may derive from a null
/// pointer.
static Value *movedBase(IRBuilderBase &B, const Access &A,
                        const Linear &Offset) {
  constexpr unsigned FirstPageBits = 12;
  bool Small = isInt<FirstPageBits + 1>(Offset.Fixed) &&
               all_of(Offset.Addends, [&](auto &Term) {
                 return isCounter(Term.Unknown) ||
                        computeKnownBits(Term.Unknown, A.Inst->getDataLayout())
                                    .countMaxActiveBits() +
                                Log2_64_Ceil(Term.Factor) <=
                            FirstPageBits;
               });
  // simplerOffsets() may have moved the address into the base.
  auto *Moved = dyn_cast_or_null<GEPOperator>(A.Pointer);
  if (!A.Pointer || (Small && (!Moved || Moved->isInBounds())) ||
      isKnownNonZero(A.Pointer, {A.Inst->getDataLayout(), A.Inst}))
    return emitAddress(B, A.Pointer, Offset);
  Linear Whole{{{B.CreatePtrToInt(A.Pointer, B.getInt64Ty())}}};
  return emitAddress(B, nullptr, Whole.add(Offset));
}

Value *Series::start(IRBuilderBase &B, const Linear &Extra) const {
  return movedBase(B, *this, Linear(Offset).add(Extra));
}

Value *Series::widenedValue(IRBuilderBase &B) const {
  Value *Wide = nullptr;
  if (match(Stored[0], m_Trunc(m_Value(Wide))) &&
      Wide->getType() == container())
    return Wide;
  return B.CreateZExt(Stored[0], container());
}

std::optional<Series> matchSeries(Site &At, Value *V) {
  std::optional<Access> A = V ? matchAccess(V) : At.Accessed;
  if (!A || A->Shape != Access::Indexed ||
      !(isPacked(A->Ty) || A->Ty->isIntOrIntVectorTy()) ||
      !linearOf(A->Offsets, A->Mask, At.Machine).isSeries())
    return std::nullopt;
  return Series{*A, A->offset(At.Machine)};
}

static Value *contiguous(Site &At) {
  std::optional<Series> A = matchSeries(At);
  if (!A || !A->hasStride(1))
    return nullptr;
  return A->isStore() ? A->store(At.B, A->Stored, A->start(At.B), A->Mask)
                      : A->load(At.B, A->Ty, A->start(At.B), A->Mask);
}

static Value *reversed(Site &At) {
  std::optional<Series> A = matchSeries(At);
  if (!A || !A->hasStride(-1))
    return nullptr;
  IRBuilderBase &B = At.B;
  uint64_t Size = A->size();
  Value *Last = A->start(B, {{}, Size, -Size * lanesPerGranule(A->Ty)});
  Value *Mask = A->Mask ? B.CreateVectorReverse(A->Mask) : nullptr;
  if (!A->isStore())
    return B.CreateVectorReverse(A->load(B, A->Ty, Last, Mask));
  return A->store(B, B.CreateVectorReverse(A->Stored[0]), Last, Mask);
}

/// An extension is free beside its load.
static Value *extensionOfReversedLoad(Site &At) {
  Value *Loaded;
  if (!match(&At.Inst, m_ZExtOrSExt(m_OneUse(m_VecReverse(m_Value(Loaded))))) ||
      !matchAccess(Loaded))
    return nullptr;
  return At.B.CreateVectorReverse(
      At.B.CreateIntCast(Loaded, At.Inst.getType(), isa<SExtInst>(At.Inst)));
}

static Value *uniform(Site &At) {
  std::optional<Series> A = matchSeries(At);
  if (!A || !A->hasStride(0))
    return nullptr;
  IRBuilderBase &B = At.B;
  Type *Element = A->Ty->getScalarType();
  Value *Address = A->start(B);
  bool Speculates = !hasActiveLane(A->Mask, At.Machine);
  if (Speculates &&
      (A->isStore() ||
       !isDereferenceablePointer(Address, Element, At.Inst.getDataLayout())))
    return nullptr;
  if (!A->isStore()) {
    auto *One = cast<Instruction>(A->load(B, Element, Address));
    // The metadata says nothing of a read that the source does not make.
    if (Speculates)
      One->dropUnknownNonDebugMetadata();
    return mergeLanes(B, A->Mask, At.build(RowId::Dup, A->Ty, {One}),
                      A->Inactive);
  }
  // Lanes are stored in order, so the last active one stays.
  Value *Last = B.CreateIntrinsic(
      A->container()->getScalarType(), Intrinsic::aarch64_sve_lastb,
      {maskOrAll(A->Mask, A->Ty), A->widenedValue(B)});
  return A->store(B, B.CreateTrunc(Last, Element), Address);
}

/// Gathers or scatters that between them cover every field of a structure. The
/// first gather or the last scatter does the work of all; the others then have
/// their value at hand, or are overwritten.
static Value *structured(Site &At) {
  std::optional<Series> A = matchSeries(At);
  if (!A || !isPacked(A->Ty) ||
      !(A->hasStride(2) || A->hasStride(3) || A->hasStride(4)))
    return nullptr;
  int64_t Count = A->Offset.PerLane / A->size();
  // The value of each field that is covered, by its distance from this one.
  SmallDenseMap<int64_t, Value *> Fields;
  Fields[0] = A->isStore() ? A->Stored[0] : A->Inst;
  Neighbours Near(At, *A);
  for (const Neighbour &Other : A->isStore() ? Near.earlier() : Near.later()) {
    int64_t Bytes = -Other.Distance.Fixed;
    if (Other.Shape != Access::Indexed || Other.isStore() != A->isStore() ||
        Other.Inst->getParent() != At.Inst.getParent() || Other.Ty != A->Ty ||
        Other.Distance.PerLane || Other.Distance.PerVScale ||
        !isInt<8>(Bytes) || Bytes % A->size() ||
        !isSubset(A->Mask, Other.Mask) || !isSubset(Other.Mask, A->Mask))
      continue;
    if (A->isStore()
            ? Near.isUntouched(Other, ModRefInfo::ModRef, *Other.Inst, At.Inst)
            : Near.isUntouched(Other, ModRefInfo::Mod, At.Inst, *Other.Inst))
      Fields.try_emplace(Bytes / A->size(),
                         A->isStore() ? Other.Stored[0] : Other.Inst);
  }
  for (int64_t First = 0; First > -Count; --First) {
    SmallVector<Value *, 4> Values;
    for (int64_t Field = First; Field < First + Count; ++Field)
      Values.push_back(Fields.lookup(Field));
    if (is_contained(Values, nullptr))
      continue;
    Value *Start = A->start(At.B, {{}, uint64_t(First * A->size())});
    if (A->isStore())
      return A->store(At.B, Values, Start, A->Mask);
    return At.B.CreateExtractValue(A->loadStructure(At.B, Count, Start),
                                   -First);
  }
  return nullptr;
}

/// Narrow elements that lie in memory as they do in the register.
static Value *spaced(Site &At) {
  // The gaps load as zeros, so a gather is best folded with its extension.
  Value *Narrow = &At.Inst;
  if (!match(Narrow, m_ZExt(m_OneUse(m_Value(Narrow)))) &&
      At.Inst.hasOneUse() && isa<ZExtInst>(At.Inst.user_back()))
    return nullptr;
  std::optional<Series> A = matchSeries(At, Narrow);
  if (!A || isPacked(A->Ty) ||
      !A->hasStride(16 / lanesPerGranule(A->Ty) / A->size()))
    return nullptr;
  IRBuilderBase &B = At.B;
  IRBuilderBase::InsertPointGuard Guard(B);
  B.SetInsertPoint(A->Inst);
  Type *Dense = vectorOf(A->Ty->getScalarType(), 16 / A->size());
  Value *Mask =
      At.castPredicate(maskOrAll(A->Mask, A->Ty), shapeType('P', Dense));
  if (A->isStore())
    return A->store(B, B.CreateBitCast(A->widenedValue(B), Dense), A->start(B),
                    Mask);
  return B.CreateZExtOrTrunc(
      B.CreateBitCast(A->load(B, Dense, A->start(B), Mask), A->container()),
      At.Inst.getType());
}

/// Moves a scale or a common addend out of the offsets and into the address.
static Value *simplerOffsets(Site &At) {
  std::optional<Access> A = At.Accessed;
  // Whole addresses may point into several objects, which no one base can.
  if (!A || A->Shape != Access::Indexed || A->NonTemporal || !A->Pointer ||
      !A->Offsets->hasOneUse())
    return nullptr;
  Linear Common = A->offset(At.Machine);
  if (Common.PerLane || Common.isSeries())
    return nullptr;
  Linear::Addend Varying =
      *find_if(Common.Addends, [](const Linear::Addend &T) {
        return T.Unknown->getType()->isVectorTy();
      });
  Common.add({{Varying}}, -1);
  bool Scaled = Varying.Factor != 1;
  if (!Common.isSeries() || Varying.Unknown == A->Offsets ||
      Varying.Unknown->getType() != A->Offsets->getType() ||
      (Scaled && int64_t(Varying.Factor) != A->size()))
    return nullptr;

  // A gather, unlike a load, is kept safe from a null base by a workaround.
  A->Pointer = emitAddress(At.B, A->Pointer, Common);
  A->Offsets = Varying.Unknown;
  A->Scale = Varying.Factor;
  A->SignedOffsets = Varying.Signed;
  return A->reindexed(At.B);
}

static Value *repeated(Site &At) {
  const std::optional<Access> &Load = At.Accessed;
  if (!Load || Load->isStore() || Load->Shape != Access::Indexed ||
      Load->Mask || !Load->Pointer || Load->Displacement ||
      Load->Ty != At.Inst.getType() || !isPacked(Load->Ty))
    return nullptr;
  unsigned Lanes = lanesPerGranule(Load->Ty);
  for (unsigned VScale : At.Machine.VScales) {
    std::optional<LaneValues> Offsets = knownLanes(Load->Offsets, VScale);
    if (!Offsets || !all_of(seq(Lanes * VScale), [&](unsigned I) {
          return laneAt(*Offsets, I) ==
                     I % Lanes * Load->size() / Load->Scale &&
                 Load->size() % Load->Scale == 0;
        }))
      return nullptr;
  }
  return Load->loadQuadword(At.B, Load->Pointer);
}

ArrayRef<Fold> gatherFolds() {
  static const Fold Folds[] = {
      {{"gather_contiguous", "gather",
        "gather or scatter(m, index(i, 1)) -> load or store(m + i)"},
       contiguous},
      {{"gather_reversed", "gather",
        "gather(m, index(i, -1)) -> rev(load); scatter -> store(rev)"},
       reversed},
      {{"extend_reversed_load", "gather",
        "extend(rev(load)) -> rev(extend(load))"},
       extensionOfReversedLoad},
      {{"gather_uniform", "gather",
        "gather(m, splat(i)) -> splat(m[i]); scatter -> m[i] = last lane"},
       uniform},
      {{"gather_repeated", "gather",
        "gather(m, the lane numbers within each 128 bits) -> ld1rq(m)"},
       repeated},
      {{"gather_structure", "gather",
        "gathers or scatters of all of 2 to 4 fields -> ldN or stN"},
       structured},
      {{"gather_spaced", "gather",
        "narrow gather or scatter, a lane apart -> load or store with gaps"},
       spaced},
      {{"gather_offsets", "gather",
        "gather or scatter(m, x * size + i) -> by index(m + i, x)"},
       simplerOffsets},
  };
  return Folds;
}

} // namespace svefold
