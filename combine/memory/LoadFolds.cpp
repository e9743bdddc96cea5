// Loads of constants, and loads and stores that can do a permute's work.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "combine/permute/Shuffle.h"
#include "intrinsics/analysis/Masks.h"
#include "intrinsics/analysis/Neighbours.h"
#include "intrinsics/analysis/Order.h"
#include "intrinsics/analysis/While.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static std::optional<Access> matchVectorLoad(Value *V) {
  std::optional<Access> A = matchAccess(V);
  return A && !A->isStore() && A->Parts == 1 &&
                 (A->Shape == Access::Contiguous ||
                  A->Shape == Access::Quadword)
             ? A
             : std::nullopt;
}

/// Whether \p A accesses all of its first \p Fixed + \p PerVScale * vscale
/// lanes.
static bool accessesFirst(const Access &A, const Target &T, unsigned Fixed,
                          unsigned PerVScale = 0) {
  return !A.Mask ||
         atEveryLength(A.Mask, T, [&](const auto &Active, unsigned VScale) {
           return leadingLanes(Active) >= Fixed + PerVScale * VScale;
         });
}

static Value *repeatQuadword(IRBuilderBase &B, Type *Ty, Value *Quadword) {
  Value *Low =
      B.CreateInsertVector(Ty, PoisonValue::get(Ty), Quadword, B.getInt64(0));
  return B.CreateIntrinsic(Ty, Intrinsic::aarch64_sve_dupq_lane,
                           {Low, B.getInt64(0)});
}

/// The elements that \p Load may read, if they are constants. A lane past the
/// end of the table cannot be active.
static SmallVector<Constant *, 16> constantsOf(const Access &Load,
                                               const Target &T) {
  const DataLayout &Layout = Load.Inst->getDataLayout();
  APInt Offset(Layout.getIndexTypeSizeInBits(Load.Pointer->getType()), 0);
  auto *Table =
      dyn_cast<GlobalVariable>(Load.Pointer->stripAndAccumulateConstantOffsets(
          Layout, Offset, /*AllowNonInbounds=*/true));
  if (!Table || !Table->isConstant() || !Table->hasDefinitiveInitializer() ||
      !Offset.isIntN(32))
    return {};
  uint64_t End = Layout.getTypeAllocSize(Table->getValueType());
  unsigned Count = lanesPerGranule(Load.Ty) *
                   (Load.Shape == Access::Quadword ? 1 : T.VScales.back());
  SmallVector<Constant *, 16> Elements;
  for (; Elements.size() < Count && (Offset + Load.size()).ule(End);
       Offset += Load.size()) {
    Constant *Element = ConstantFoldLoadFromConst(
        Table->getInitializer(), Load.Ty->getScalarType(), Offset, Layout);
    if (!Element || !splatBits(Element))
      return {};
    Elements.push_back(Element);
  }
  return Elements;
}

/// A splat, a series or a repeated quadword that starts with \p Elements.
static Value *vectorStartingWith(Site &At, const Access &Load,
                                 ArrayRef<Constant *> Elements) {
  Type *Ty = Load.Ty;
  if (all_equal(Elements))
    return constantOf(Ty, *splatBits(Elements[0]));
  uint64_t First = *splatBits(Elements[0]),
           Step = *splatBits(Elements[1]) - First,
           Wrap = maxUIntN(Ty->getScalarSizeInBits());
  if (!isPacked(Ty))
    return nullptr;
  if (Ty->isIntOrIntVectorTy() &&
      (Load.Shape != Access::Quadword || At.Machine.VScales.back() == 1) &&
      all_of(enumerate(Elements), [&](auto E) {
        return splatBits(E.value()) == ((First + Step * E.index()) & Wrap);
      }))
    return At.build(
        RowId::Index, Ty,
        {Elements[0], constantOf(Ty->getScalarType(), Step & Wrap)});
  unsigned Period = lanesPerGranule(Ty);
  if (!At.Machine.HasNeon || Elements.size() < Period ||
      Elements.drop_front(Period) != Elements.drop_back(Period))
    return nullptr;
  return repeatQuadword(At.B, Ty,
                        ConstantVector::get(Elements.take_front(Period)));
}

static Value *loadOfConstants(Site &At) {
  std::optional<Access> Load = matchVectorLoad(&At.Inst);
  if (!Load)
    return nullptr;
  SmallVector<Constant *, 16> Elements = constantsOf(*Load, At.Machine);
  if (Elements.empty() || (Load->Shape == Access::Quadword && Load->Mask))
    return nullptr;
  Value *Vector = vectorStartingWith(At, *Load, Elements);
  Value *Seen = At.demandedLanes();
  if (!Vector || Vector == Load->Inactive ||
      (Seen && isSubset(Seen, Load->Mask)))
    return Vector;
  return mergeLanes(At.B, Load->Mask, Vector, Load->Inactive);
}

/// ld1rq reads only the first 128 bits of its predicate.
static Value *quadwordAllActive(Site &At) {
  std::optional<Access> Load = matchVectorLoad(&At.Inst);
  if (!Load || Load->Shape != Access::Quadword || !Load->Mask ||
      !accessesFirst(*Load, At.Machine, lanesPerGranule(Load->Ty)))
    return nullptr;
  // A predicate that stays alive is cheaper than a new one, unless the load
  // may go altogether.
  if (!Load->Mask->hasOneUse() && constantsOf(*Load, At.Machine).empty())
    return nullptr;
  return Load->loadQuadword(At.B, Load->Pointer);
}

static Value *quadwordIsVector(Site &At) {
  std::optional<Access> Load = matchVectorLoad(&At.Inst);
  if (!Load || Load->Shape != Access::Quadword ||
      At.Machine.VScales.back() != 1)
    return nullptr;
  return Load->load(At.B, Load->Ty, Load->Pointer, Load->Mask);
}

/// LLVM keeps a local array in registers if only plain loads read it.
static Value *quadwordOfLocal(Site &At) {
  std::optional<Access> Load = matchVectorLoad(&At.Inst);
  if (!Load || Load->Shape != Access::Quadword || Load->Mask ||
      !At.Machine.HasNeon ||
      !isa<AllocaInst>(Load->Pointer->stripInBoundsConstantOffsets()))
    return nullptr;
  Type *Quadword = FixedVectorType::get(Load->Ty->getScalarType(),
                                        lanesPerGranule(Load->Ty));
  return repeatQuadword(At.B, Load->Ty,
                        Load->load(At.B, Quadword, Load->Pointer));
}

static Value *quadwordOfLoad(Site &At) {
  std::optional<Shuffle> Repeat =
      At.is(RowId::DupQLane) ? matchShuffle(&At.Inst) : std::nullopt;
  if (!Repeat || Repeat->Amount >= At.Machine.VScales.front())
    return nullptr;
  std::optional<Access> Load = matchVectorLoad(Repeat->Inputs[0]);
  if (!Load || Load->Shape != Access::Contiguous || !Load->Inst->hasOneUse() ||
      !accessesFirst(*Load, At.Machine,
                     (Repeat->Amount + 1) * lanesPerGranule(Load->Ty)))
    return nullptr;
  IRBuilderBase::InsertPointGuard Guard(At.B);
  At.B.SetInsertPoint(Load->Inst);
  return Load->loadQuadword(
      At.B, emitAddress(At.B, Load->Pointer, {{}, 16 * Repeat->Amount}));
}

static Value *laneOfLoad(Site &At) {
  Value *Loaded;
  uint64_t Index;
  if (!match(&At.Inst,
             m_ExtractElt(m_OneUse(m_Value(Loaded)), m_ConstantInt(Index))))
    return nullptr;
  std::optional<Access> Load = matchVectorLoad(Loaded);
  if (!Load || Index >= lanesPerGranule(Load->Ty) ||
      !accessesFirst(*Load, At.Machine, Index + 1))
    return nullptr;
  IRBuilderBase::InsertPointGuard Guard(At.B);
  At.B.SetInsertPoint(Load->Inst);
  return Load->load(
      At.B, At.Inst.getType(),
      emitAddress(At.B, Load->Pointer, {{}, Index * Load->size()}));
}

/// The half of \p Mask that an unpack reads, if that takes no more to make.
static Value *unpackedMask(Site &At, Value *Mask, bool High) {
  Type *Ty = shapeType('P', At.Inst.getType());
  if (isKnown(Mask))
    return At.build(High ? RowId::PUnpkHi : RowId::PUnpkLo, Ty, Mask);
  std::optional<While> Range = matchWhile(Mask);
  if (High || !Range || !Range->countsUpBelow() || !Mask->hasOneUse())
    return nullptr;
  return At.build(Range->Signed ? RowId::WhileLt : RowId::WhileLo, Ty,
                  {Range->Low, Range->High});
}

static Value *unpackOfLoad(Site &At) {
  std::optional<Shuffle> Unpack =
      isPermute(&At.Inst) ? matchShuffle(&At.Inst) : std::nullopt;
  if (!Unpack || Unpack->Kind != MoveKind::Unpack ||
      !isPacked(At.Inst.getType()))
    return nullptr;
  Value *Narrow = Unpack->Inputs[0], *Loaded = Narrow;
  bool Signed = Unpack->Signed;
  if (match(Narrow, m_ZExt(m_Value(Loaded))))
    Signed = false;
  else if (Signed)
    match(Narrow, m_SExt(m_Value(Loaded)));
  if (Loaded == Narrow)
    match(Narrow, m_ElementWiseBitCast(m_Value(Loaded)));
  std::optional<Access> Load = matchVectorLoad(Loaded);
  unsigned Lanes = lanesPerGranule(At.Inst.getType());
  auto Unpacks = [](User *U) {
    std::optional<Shuffle> Other =
        isPermute(U) ? matchShuffle(U) : std::nullopt;
    return Other && Other->Kind == MoveKind::Unpack;
  };
  if (!Load || Load->Shape != Access::Contiguous || Load->NonTemporal ||
      Narrow->hasNUsesOrMore(3) || !all_of(Narrow->users(), Unpacks) ||
      (Loaded != Narrow && !Loaded->hasOneUse()))
    return nullptr;
  IRBuilderBase::InsertPointGuard Guard(At.B);
  At.B.SetInsertPoint(Load->Inst);
  Value *Mask = nullptr;
  if (!accessesFirst(*Load, At.Machine, 0,
                     (Narrow->hasOneUse() ? Unpack->Amount + 1 : 2) * Lanes) &&
      !(Narrow->hasOneUse() && splatBits(Load->Inactive) == 0U &&
        (Mask = unpackedMask(At, Load->Mask, Unpack->Amount))))
    return nullptr;
  Value *From = emitAddress(At.B, Load->Pointer,
                            {{}, 0, Unpack->Amount * Lanes * Load->size()});
  Type *Half = vectorOf(At.B.getIntNTy(8 * Load->size()), Lanes);
  return At.B.CreateIntCast(Load->load(At.B, Half, From, Mask),
                            At.Inst.getType(), Signed);
}

/// A load zeroes its inactive lanes for nothing.
static Value *zeroedLoad(Site &At) {
  if (!At.is(RowId::Sel) || splatBits(At.Op->Operands[2]) != 0U)
    return nullptr;
  Value *Choice = At.Op->Operands[0], *Whole = At.Op->Operands[1],
        *Loaded = Whole;
  match(Whole, m_ZExtOrSExt(m_Value(Loaded)));
  auto *Field = dyn_cast<ExtractValueInst>(Loaded);
  std::optional<Access> Load =
      matchAccess(Field ? Field->getAggregateOperand() : Loaded);
  if (!Load || Load->Shape == Access::Quadword ||
      splatBits(Load->Inactive) != 0U)
    return nullptr;
  if (isSubset(Load->Mask, Choice))
    return Whole;
  if (Field || Load->Shape != Access::Contiguous || !Whole->hasOneUse() ||
      !Loaded->hasOneUse() || !isSubset(Choice, Load->Mask))
    return nullptr;
  IRBuilderBase::InsertPointGuard Guard(At.B);
  if (isAvailable(Choice, *Load->Inst, At.Dominators))
    At.B.SetInsertPoint(Load->Inst);
  else if (!Neighbours(At, *Load).isUntouched(*Load, ModRefInfo::Mod,
                                              *Load->Inst, At.Inst))
    return nullptr;
  Value *Masked = Load->load(At.B, Load->Ty, Load->Pointer, Choice);
  return Whole == Loaded
             ? Masked
             : At.B.CreateIntCast(Masked, At.Op->Ty, isa<SExtInst>(Whole));
}

/// Interleaving the fields of pairs gives them back as they lie in memory.
static Value *zipOfPairs(Site &At) {
  Value *Pairs;
  if (!(At.is(RowId::Zip1) || At.is(RowId::Zip2)) ||
      !match(At.Op->Operands[0], m_ExtractValue<0>(m_Value(Pairs))) ||
      !match(At.Op->Operands[1], m_ExtractValue<1>(m_Specific(Pairs))))
    return nullptr;
  std::optional<Access> Load = matchAccess(Pairs);
  if (!Load || Load->Parts != 2 || Load->Mask)
    return nullptr;
  IRBuilderBase::InsertPointGuard Guard(At.B);
  At.B.SetInsertPoint(Load->Inst);
  return Load->load(
      At.B, Load->Ty,
      emitAddress(At.B, Load->Pointer, {{}, 0, At.is(RowId::Zip2) ? 16U : 0U}));
}

/// And storing as pairs what was unzipped stores it as it was.
static Value *pairsOfUnzips(Site &At) {
  if (!At.is(RowId::St2))
    return nullptr;
  const std::optional<Access> &Store = At.Accessed;
  std::optional<Operation> Even =
                               matchOperation(At.Op->Operands[0], RowId::Uzp1),
                           Odd =
                               matchOperation(At.Op->Operands[1], RowId::Uzp2);
  if (!Store || Store->Mask || !Even || !Odd || Even->Operands != Odd->Operands)
    return nullptr;
  Store->store(At.B, Even->Operands[0], Store->Pointer);
  return Store->store(At.B, Even->Operands[1],
                      emitAddress(At.B, Store->Pointer, {{}, 0, 16}));
}

/// An extending load may as well extend in the way that is wanted.
static Value *extensionOfLoad(Site &At) {
  Value *Loaded;
  if (!At.Op || At.Op->Kind->Moves.Kind != MoveKind::Extend ||
      !match(At.Op->Operands[0], m_OneUse(m_ZExtOrSExt(m_Value(Loaded)))))
    return nullptr;
  std::optional<Access> Load = matchAccess(Loaded);
  if (!Load || Load->size() != At.Op->Kind->Moves.Amount)
    return nullptr;
  Value *Extended = At.B.CreateIntCast(Loaded, At.Op->Ty, At.Op->Kind->Signed);
  // Where the load gives zero, so does either extension.
  bool RestIsZero =
      Load->Mask && isSubset(Load->Mask, At.Op->Predicate) &&
      splatBits(Load->Inactive) == 0U &&
      (!At.Op->Inactive || At.Op->Inactive == At.Op->Operands[0] ||
       splatBits(At.Op->Inactive) == 0U);
  return RestIsZero ? Extended : At.merged(Extended);
}

/// A store of the low half of uzp1(x, y) stores the low half of each pair of
/// lanes of x; one of its low quarter may do so twice.
static Value *storeOfPack(Site &At) {
  const std::optional<Access> &Store = At.Accessed;
  if (!Store || !Store->isStore() || Store->Shape != Access::Contiguous ||
      !Store->Mask || Store->Parts != 1 || Store->NonTemporal ||
      !isPacked(Store->Ty))
    return nullptr;
  IRBuilderBase &B = At.B;
  Value *Wide = Store->Stored[0];
  for (unsigned Bytes = Store->size(); Bytes < 8; Bytes *= 2) {
    // Either of uzp1 at the stored size, or at that of the lanes so far.
    std::optional<Shuffle> Pack = matchShuffle(sourceOfBytes(Wide));
    if (!Pack || Pack->Kind != MoveKind::Unzip || Pack->Amount ||
        (Pack->Size != Bytes && Pack->Size != Store->size()))
      return nullptr;
    Wide = Pack->Inputs[0];
    unsigned Lanes = 8 / Bytes;
    if (atEveryLength(Store->Mask, At.Machine,
                      [&](const auto &Active, unsigned VScale) {
                        return Active.count() == Lanes * VScale &&
                               leadingLanes(Active) == Lanes * VScale;
                      }))
      return Store->store(
          B,
          B.CreateTrunc(
              B.CreateBitCast(Wide, vectorOf(B.getIntNTy(16 * Bytes), Lanes)),
              vectorOf(B.getIntNTy(8 * Store->size()), Lanes)),
          Store->Pointer);
  }
  return nullptr;
}

ArrayRef<Fold> loadFolds() {
  static const Fold Folds[] = {
      {{"load_of_constants", "memory",
        "load(constant table) -> splat, series or quadword constant"},
       loadOfConstants},
      {{"quadword_all_active", "memory",
        "ld1rq(first 128 bits active, m) -> ld1rq(all, m)"},
       quadwordAllActive},
      {{"quadword_is_vector", "memory",
        "ld1rq(pg, m) -> load(pg, m) at 128 bits"},
       quadwordIsVector},
      {{"quadword_of_local", "memory",
        "ld1rq(local array) -> dupq(its elements)"},
       quadwordOfLocal},
      {{"quadword_of_load", "memory", "dupq_lane(load(m), 0) -> ld1rq(m)"},
       quadwordOfLoad},
      {{"lane_of_load", "memory", "load(m)[k] -> m[k]"}, laneOfLoad},
      {{"unpack_of_load", "memory", "unpack(load(m)) -> extending load"},
       unpackOfLoad},
      {{"zeroed_load", "memory", "sel(p, load(m), 0) -> load(p, m)"},
       zeroedLoad},
      {{"zip_of_pairs", "memory", "zip(ld2(m)) -> load(m)"}, zipOfPairs},
      {{"pairs_of_unzips", "memory",
        "st2(m, uzp1(x, y), uzp2(x, y)) -> store(m, x), store(m + 1 vector, "
        "y)"},
       pairsOfUnzips},
      {{"extend_of_load", "memory", "extb(load of bytes) -> extending load"},
       extensionOfLoad},
      {{"store_of_pack", "memory",
        "store(low half, m, uzp1(x, y)) -> truncating store(m, x)"},
       storeOfPack},
  };
  return Folds;
}

} // namespace svefold
