// Loads whose value is at hand, and stores that change nothing.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/analysis/Masks.h"
#include "intrinsics/analysis/Neighbours.h"
#include "intrinsics/analysis/Order.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// Whether each active lane of \p Source still holds in memory the value that
/// it loaded or stored, once it has run.
static bool keepsEveryLane(const Access &Source, const Target &T) {
  if (!Source.isStore() || Source.Shape != Access::Indexed)
    return true;
  Linear Offset = Source.offset(T);
  return Offset.isSeries() && isInt<32>(Offset.PerLane) &&
         std::abs(int64_t(Offset.PerLane)) >= Source.size();
}

static Value *partOf(IRBuilderBase &B, const Access &A, unsigned Part) {
  if (A.isStore())
    return A.Stored[Part];
  return A.Parts == 1 ? A.Inst : B.CreateExtractValue(A.Inst, Part);
}

/// Whether the users of the site's load see no lane outside \p Mask.
static bool seenOnlyIn(Site &At, const Access &Load, Value *Mask) {
  auto Within = [&](Value *Seen) { return Seen && isSubset(Seen, Mask); };
  if (!Mask || Load.Parts == 1)
    return !Mask ||
           (Load.Shape != Access::Quadword && Within(At.demandedLanes()));
  return all_of(At.Inst.users(), [&](User *Field) {
    return isa<ExtractValueInst>(Field) &&
           Within(demandedLanes(*cast<Instruction>(Field)));
  });
}

/// The store to a local array goes once nothing reads it.
static bool isLocal(const Access &A) {
  return A.Pointer && isa<AllocaInst>(getUnderlyingObject(A.Pointer));
}

/// Whether \p Load, or a field of it, is the function's result. A load writes
/// z0 at once, where other code must first copy what a store needs of z0.
static bool isReturned(const Access &Load) {
  auto Returned = [](Value *V) {
    return any_of(V->users(), IsaPred<ReturnInst>);
  };
  return Returned(Load.Inst) || any_of(Load.Inst->users(), [&](User *U) {
           return isa<ExtractValueInst>(U) && Returned(U);
         });
}

/// Whether a select does as well as \p Load, which zeroes lanes for nothing.
static bool selectPays(const Access &Load) {
  return Load.Shape != Access::Quadword &&
         (isLocal(Load) || Load.Shape == Access::Indexed ||
          (Load.Parts == 1 && isPacked(Load.Ty) && !isReturned(Load)));
}

/// The value of \p Load, lane for lane, from part \p First on of \p Source.
static Value *fromSameLanes(Site &At, const Access &Load,
                            const Neighbour &Source, unsigned First) {
  if (!isSubset(Load.Mask, Source.Mask) && !seenOnlyIn(At, Load, Source.Mask))
    return nullptr;
  bool NeedsSelect =
      !seenOnlyIn(At, Load, Load.Mask) &&
      (Source.Inactive != Load.Inactive || !isSubset(Source.Mask, Load.Mask) ||
       !isSubset(Load.Mask, Source.Mask));
  if (NeedsSelect && !selectPays(Load))
    return nullptr;
  Value *Result = PoisonValue::get(At.Inst.getType());
  for (unsigned Part = 0; Part < Load.Parts; ++Part) {
    Value *Lanes =
        At.B.CreateBitCast(partOf(At.B, Source, First + Part), Load.Ty);
    if (NeedsSelect)
      Lanes = mergeLanes(At.B, Load.Mask, Lanes, Load.Inactive);
    Result =
        Load.Parts == 1 ? Lanes : At.B.CreateInsertValue(Result, Lanes, Part);
  }
  return Result;
}

/// Whether other scalar loads read the object of \p Load. The SLP vectoriser
/// makes one vector load of those, but not of moves out of a scalable vector.
static bool hasSiblings(const Access &Load) {
  constexpr unsigned MaxUsers = 16;
  auto IsSibling = [&](const User *U) {
    return U != Load.Inst && isa<LoadInst>(U) && !U->getType()->isVectorTy();
  };
  const Value *Object = getUnderlyingObject(Load.Pointer);
  return !Object->hasUseList() || Object->hasNUsesOrMore(MaxUsers) ||
         any_of(Object->users(), [&](const User *U) {
           return IsSibling(U) ||
                  (isa<GEPOperator>(U) && any_of(U->users(), IsSibling));
         });
}

/// The value of \p Load from the whole vectors of \p Source, which cover it.
static Value *fromSameBytes(Site &At, const Access &Load,
                            const Neighbour &Source) {
  IRBuilderBase &B = At.B;
  const Linear &Distance = Source.Distance;
  if (Load.Shape == Access::Scalar) {
    // A scalar load is as cheap as moving a lane, and frees the vector.
    bool IsLast = isLocal(Load) && Distance.PerVScale == 16 &&
                  int64_t(Distance.Fixed) == -Load.size();
    if (!isPacked(Source.Ty) || Distance.Fixed % Load.size() ||
        (!IsLast && (Distance.PerVScale || Distance.Fixed >= 64)) ||
        Source.Parts != 1 || hasSiblings(Load))
      return nullptr;
    Type *Ty = vectorOf(Load.Ty, 16 / Load.size());
    Value *Lanes = B.CreateBitCast(Source.Stored[0], Ty);
    if (!IsLast)
      return B.CreateExtractElement(Lanes, Distance.Fixed / Load.size());
    At.IsSureToPay = true;
    return row(RowId::LastB).accepts(Ty)
               ? At.build(RowId::LastB, Load.Ty,
                          {maskOrAll(nullptr, Ty), Lanes})
               : nullptr;
  }
  if (!isPacked(Source.Ty) || !isPacked(Load.Ty) || Load.Parts != 1 ||
      Load.Shape == Access::Indexed || Distance.Fixed ||
      Distance.PerVScale % 16 || Source.Parts > 2)
    return nullptr;
  Value *Whole = partOf(B, Source, 0);
  if (Source.Parts == 2)
    Whole = B.CreateIntrinsic(Source.Ty,
                              Distance.PerVScale ? Intrinsic::aarch64_sve_zip2
                                                 : Intrinsic::aarch64_sve_zip1,
                              {Whole, partOf(B, Source, 1)});
  Whole = B.CreateBitCast(Whole, Load.Ty);
  if (Load.Shape == Access::Contiguous && seenOnlyIn(At, Load, Load.Mask))
    return Whole;
  if (Load.Mask && selectPays(Load))
    return mergeLanes(B, Load.Mask, Whole, Load.Inactive);
  if (Load.Mask)
    return nullptr;
  return B.CreateIntrinsic(Load.Ty, Intrinsic::aarch64_sve_dupq_lane,
                           {Whole, B.getInt64(0)});
}

/// Whether taking the fields of \p Load from \p Source makes the back end copy
/// the tuple that it stores.
static bool copiesTuple(const Access &Load, const Access &Source) {
  return Source.Stored.size() > 1 && !isLocal(Load) && isReturned(Load) &&
         !all_of(Load.Inst->users(), [](User *U) {
           return match(U, m_ExtractValue<0>(m_Value()));
         });
}

static Value *loadAtHand(Site &At) {
  const std::optional<Access> &Load = At.Accessed;
  if (!Load || Load->isStore())
    return nullptr;
  Neighbours Near(At, *Load);
  // A masked store that came after the source, and gives some of the lanes.
  std::optional<Access> Overlay;
  for (const Neighbour &Source : Near.earlier()) {
    std::optional<unsigned> Part = Near.partIn(Source);
    if ((!Part && !Near.isCoveredBy(Source)) ||
        !keepsEveryLane(Source, At.Machine))
      continue;
    if (copiesTuple(*Load, Source) ||
        !Near.isUntouched(*Load, ModRefInfo::Mod, *Source.Inst,
                          Overlay ? *Overlay->Inst : At.Inst))
      return nullptr;
    Value *Known = Part ? fromSameLanes(At, *Load, Source, *Part)
                        : fromSameBytes(At, *Load, Source);
    if (Known && Overlay)
      return mergeLanes(At.B, Overlay->Mask, Overlay->Stored[0], Known);
    if (Known)
      return Known;
    if (!Overlay && Part && Source.Stored.size() == 1 &&
        Source.Ty == Load->Ty && Source.Mask &&
        isSubset(Source.Mask, Load->Mask))
      Overlay = Source;
  }
  return nullptr;
}

/// Loads now what a later load will, which then has its value at hand.
static Value *loadWidened(Site &At) {
  const std::optional<Access> &Load = At.Accessed;
  if (!Load || Load->isStore() || !Load->Mask || Load->Parts != 1 ||
      Load->Shape != Access::Contiguous || Load->Pointer->hasOneUse() ||
      !seenOnlyIn(At, *Load, Load->Mask))
    return nullptr;
  Neighbours Near(At, *Load);
  for (const Neighbour &Wider : Near.later())
    if (Wider.Shape == Access::Contiguous &&
        Wider.Inst->getParent() == At.Inst.getParent() && Near.partIn(Wider) &&
        isSubset(Load->Mask, Wider.Mask) && !isSubset(Wider.Mask, Load->Mask) &&
        (!Wider.Mask || isAvailable(Wider.Mask, At)) &&
        Near.isUntouched(Wider, ModRefInfo::Mod, At.Inst, *Wider.Inst))
      return Wider.alsoCoveredBy(
          Load->load(At.B, Load->Ty, Load->Pointer, Wider.Mask));
  return nullptr;
}

static Value *noLaneAccessed(Site &At) {
  const std::optional<Access> &A = At.Accessed;
  if (!A || !A->Mask || splatBits(A->Mask) != 0U)
    return nullptr;
  if (A->isStore())
    return At.erased();
  return A->Parts == 1 ? A->Inactive
                       : Constant::getNullValue(At.Inst.getType());
}

static std::optional<Access> matchVectorStore(Site &At) {
  const std::optional<Access> &A = At.Accessed;
  return A && A->isStore() && A->Shape != Access::Scalar ? A : std::nullopt;
}

static Value *storeOverwritten(Site &At) {
  const std::optional<Access> &Store = At.Accessed;
  if (!Store || !Store->isStore())
    return nullptr;
  Neighbours Near(At, *Store);
  for (const Neighbour &Next : Near.later())
    if (Near.isCoveredBy(Next))
      return Near.isUntouched(*Store, ModRefInfo::Ref, At.Inst, *Next.Inst)
                 ? At.erased()
                 : nullptr;
  return nullptr;
}

/// At -O1 nothing else removes a masked store to an array that is never read.
static Value *storeUnread(Site &At) {
  constexpr size_t MaxUses = 16;
  if (!At.Accessed || !At.Accessed->isStore() || !isa<CallInst>(At.Inst) ||
      !isLocal(*At.Accessed))
    return nullptr;
  SmallVector<Use *, MaxUses> Uses;
  auto Follow = [&](Value *Address) {
    if (Address->hasNUsesOrMore(MaxUses) || Uses.size() > MaxUses)
      return false;
    append_range(Uses, make_pointer_range(Address->uses()));
    return true;
  };
  if (!Follow(getUnderlyingObject(At.Accessed->Pointer)))
    return nullptr;
  for (size_t Next = 0; Next < Uses.size(); ++Next) {
    auto *User = cast<Instruction>(Uses[Next]->getUser());
    std::optional<Access> Other = matchAccess(User);
    bool OnlyWrites = Other && Other->isStore() &&
                      !is_contained(Other->Stored, Uses[Next]->get());
    if (isa<GetElementPtrInst>(User)
            ? !Follow(User)
            : !OnlyWrites && !User->isLifetimeStartOrEnd())
      return nullptr;
  }
  return At.erased();
}

/// Whether \p V is part \p Part of \p Source in the lanes of \p Mask.
static bool isPartOf(Value *V, const Access &Source, unsigned Part,
                     Value *Mask) {
  auto Bare = [&](Value *Lanes) {
    Lanes = insideOf(Lanes, Mask);
    match(Lanes, m_BitCast(m_Value(Lanes)));
    return Lanes;
  };
  V = Bare(V);
  if (Source.isStore())
    return V == Bare(Source.Stored[Part]);
  auto *Field = dyn_cast<ExtractValueInst>(V);
  return V == Source.Inst ||
         (Field && Field->getAggregateOperand() == Source.Inst &&
          Field->getIndices()[0] == Part);
}

/// A store that changes no byte may still change the type of its memory, which
/// later reads rely on.
static bool keepsType(const Access &Store, const Access &Source) {
  const MDNode *Before = Source.Inst->getMetadata(LLVMContext::MD_tbaa);
  return Before == Store.Inst->getMetadata(LLVMContext::MD_tbaa) ||
         (Source.isStore() && !Before);
}

/// Whether the memory of \p Store already holds \p Values.
static bool alreadyHolds(Site &At, const Access &Store,
                         ArrayRef<Value *> Values) {
  // What is computed for this store alone is not in memory yet.
  if (Value *First = Values[0];
      isa<Instruction>(First) && First->hasOneUse() &&
      !isa<SelectInst, BitCastInst, ExtractValueInst>(First) &&
      !matchAccess(First))
    return false;
  Neighbours Near(At, Store);
  for (const Neighbour &Source : Near.earlier()) {
    std::optional<unsigned> First = Near.partIn(Source);
    if (First &&
        all_of(enumerate(Values),
               [&](auto Part) {
                 return isPartOf(Part.value(), Source, *First + Part.index(),
                                 Store.Mask);
               }) &&
        isSubset(Store.Mask, Source.Mask) &&
        keepsEveryLane(Source, At.Machine) && keepsType(Store, Source))
      return Near.isUntouched(Store, ModRefInfo::Mod, *Source.Inst, At.Inst);
  }
  return false;
}

static Value *storeUnchanged(Site &At) {
  std::optional<Access> Store = matchVectorStore(At);
  return Store && alreadyHolds(At, *Store, Store->Stored) ? At.erased()
                                                          : nullptr;
}

static Value *storeOfBlend(Site &At) {
  std::optional<Access> Store = matchVectorStore(At);
  if (!Store || Store->Shape != Access::Contiguous || Store->Parts != 1)
    return nullptr;
  std::optional<Operation> Blend = matchOperation(Store->Stored[0], RowId::Sel);
  if (!Blend || !Blend->Inst->hasOneUse())
    return nullptr;
  for (unsigned Old : {2, 1}) {
    if (!alreadyHolds(At, *Store, Blend->Operands[Old]))
      continue;
    Value *Changed = Blend->Operands[0];
    if (Old == 1)
      Changed = At.B.CreateNot(Changed);
    if (Store->Mask)
      Changed = At.B.CreateAnd(Store->Mask, Changed);
    return Store->store(At.B, Blend->Operands[3 - Old], Store->Pointer,
                        Changed);
  }
  return nullptr;
}

/// Stores both halves at once; the earlier store is then overwritten.
static Value *storeOfOtherLanes(Site &At) {
  std::optional<Access> Store = matchVectorStore(At);
  if (!Store || Store->Shape != Access::Contiguous || Store->Parts != 1 ||
      !Store->Mask || !Store->Mask->hasOneUse() || Store->Pointer->hasOneUse())
    return nullptr;
  Neighbours Near(At, *Store);
  for (const Neighbour &Before : Near.earlier())
    if (Before.Stored.size() == 1 && Before.Ty == Store->Ty && Before.Mask &&
        Near.partIn(Before) &&
        Before.Inst->getParent() == At.Inst.getParent() &&
        areDisjoint(Before.Mask, Store->Mask) &&
        isAllTrue(At.B.CreateOr(Before.Mask, Store->Mask)) &&
        Near.isUntouched(Before, ModRefInfo::ModRef, *Before.Inst, At.Inst))
      return Before.alsoCoveredBy(Store->store(
          At.B,
          mergeLanes(At.B, Before.Mask, Before.Stored[0], Store->Stored[0]),
          Store->Pointer));

  return nullptr;
}

ArrayRef<Fold> memoryFolds() {
  static const Fold Folds[] = {
      {{"access_no_lane", "memory", "load(none) -> 0; store(none) -> nothing"},
       noLaneAccessed},
      {{"load_at_hand", "memory",
        "store(pg, m, x) or x = load(pg, m), then load(subset, m) -> x"},
       loadAtHand},
      {{"load_widened", "memory",
        "load(subset, m), load(pg, m) -> load(pg, m) for both"},
       loadWidened},
      {{"store_overwritten", "memory",
        "store(subset, m, x), store(pg, m, y) -> store(pg, m, y)"},
       storeOverwritten},
      {{"store_unread", "memory",
        "store(pg, m, x) -> nothing if m is local and never read"},
       storeUnread},
      {{"store_unchanged", "memory",
        "store(subset, m, load(pg, m)) -> nothing"},
       storeUnchanged},
      {{"store_other_lanes", "memory",
        "store(p, m, x), store(not p, m, y) -> store(m, sel(p, x, y))"},
       storeOfOtherLanes},
      {{"store_of_blend", "memory",
        "store(m, sel(p, x, load(m))) -> store(p, m, x)"},
       storeOfBlend},
  };
  return Folds;
}

} // namespace svefold
