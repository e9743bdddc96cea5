// Two accesses whose vectors are only interleaved, or only taken apart, are one
// access of structures. Cores without SVE2 take longer over those.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/analysis/Masks.h"
#include "intrinsics/analysis/Neighbours.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace svefold {

/// Whether \p A accesses one or two whole vectors.
static bool isWhole(const Access &A) {
  return A.Shape == Access::Contiguous && !A.Mask && A.Parts <= 2 &&
         !A.NonTemporal && isPacked(A.Ty);
}

/// Whether the centre of \p Other, which is like it, lies just after it
/// (\p Side is 1) or just before it (-1).
static bool adjoins(const Neighbour &Other, const Access &Centre, int Side) {
  const Linear &Distance = Other.Distance;
  return isWhole(Other) && Other.isStore() == Centre.isStore() &&
         Other.Parts == Centre.Parts && Other.Ty == Centre.Ty &&
         Other.Inst->getParent() == Centre.Inst->getParent() &&
         int64_t(Distance.PerVScale) == Side * 16 * int(Centre.Parts) &&
         !Distance.Fixed && !Distance.PerLane;
}

/// The fields whose \p Zip the parts of \p Store are; none if they are not.
static SmallVector<Value *, 4> zippedIn(const Access &Store, RowId Zip) {
  SmallVector<Value *, 4> Fields(2 * Store.Parts);
  for (auto [Part, Stored] : enumerate(Store.Stored)) {
    std::optional<Operation> Op = matchOperation(Stored, Zip);
    // The stores that an `st2` was made of are dead, but may still be there.
    if (!Op || Op->Ty != Store.Ty || Stored->hasNUsesOrMore(2 * Store.Parts))
      return {};
    Fields[Part] = Op->Operands[0];
    Fields[Part + Store.Parts] = Op->Operands[1];
  }
  return Fields;
}

/// The later store does the work of both, which leaves the earlier one dead.
static Value *zipsStoredAsPairs(Site &At) {
  const std::optional<Access> &Store = At.Accessed;
  if (!Store || !Store->isStore() || !isWhole(*Store) ||
      !At.Machine.has(Extension::SVE2))
    return nullptr;
  At.IsSureToPay = true;
  for (bool IsHigh : {true, false}) {
    auto Fields = zippedIn(*Store, IsHigh ? RowId::Zip2 : RowId::Zip1);
    if (Fields.empty())
      continue;
    Neighbours Near(At, *Store);
    for (const Neighbour &Earlier : Near.earlier())
      if (adjoins(Earlier, *Store, IsHigh ? 1 : -1) &&
          zippedIn(Earlier, IsHigh ? RowId::Zip1 : RowId::Zip2) == Fields &&
          Near.isUntouched(Earlier, ModRefInfo::ModRef, *Earlier.Inst, At.Inst))
        return Store->store(At.B, Fields,
                            IsHigh ? Earlier.Pointer : Store->Pointer);
  }
  return nullptr;
}

/// The load that \p V is a part of, and which part.
static std::pair<Value *, unsigned> asPart(Value *V) {
  auto *Field = dyn_cast<ExtractValueInst>(V);
  if (!Field)
    return {V, 0};
  return {Field->getAggregateOperand(), Field->getIndices()[0]};
}

/// Whether \p V unzips a part of \p Low and the same part of \p High.
static bool unzips(Value *V, Value *Low, Value *High) {
  std::optional<Operation> Op = matchOperation(V);
  if (!Op || !(Op->is(RowId::Uzp1) || Op->is(RowId::Uzp2)))
    return false;
  auto [First, Part] = asPart(Op->Operands[0]);
  return First == Low && asPart(Op->Operands[1]) == std::pair(High, Part);
}

/// Each unzip becomes a field of its own load, and those are then merged.
static Value *unzipsLoadedAsPairs(Site &At) {
  if (!(At.is(RowId::Uzp1) || At.is(RowId::Uzp2)) ||
      !At.Machine.has(Extension::SVE2))
    return nullptr;
  auto [First, Part] = asPart(At.Op->Operands[0]);
  std::optional<Access> Low = matchAccess(First),
                        High = matchAccess(asPart(At.Op->Operands[1]).first);
  if (!Low || !High || !isWhole(*Low) || !isWhole(*High) ||
      Low->Ty != At.Op->Ty)
    return nullptr;
  auto Unzips = [&](User *U) { return unzips(U, Low->Inst, High->Inst); };
  for (Instruction *Load : {Low->Inst, High->Inst})
    for (User *U : Load->users())
      if (isa<ExtractValueInst>(U) ? !all_of(U->users(), Unzips) : !Unzips(U))
        return nullptr;

  Neighbours Near(At, *High);
  auto Earlier = Near.earlier();
  auto *Before = find_if(Earlier, [&](auto &N) { return N.Inst == Low->Inst; });
  if (Before == Earlier.end() || !adjoins(*Before, *High, 1) ||
      !Near.isUntouched(*Low, ModRefInfo::Mod, *Low->Inst, *High->Inst))
    return nullptr;
  // A loop that needs only one field is as fast with its one unzip.
  const LoopInfo &Loops =
      At.Analyses.getResult<LoopAnalysis>(*At.Inst.getFunction());
  if (Loops.getLoopFor(At.Inst.getParent()) && Low->Parts == 1 &&
      Low->Inst->hasOneUse() &&
      none_of(Near.later(), [](auto &N) { return N.Parts == 2; }))
    return nullptr;
  At.IsSureToPay = true;
  IRBuilderBase::InsertPointGuard Guard(At.B);
  At.B.SetInsertPoint(High->Inst->getNextNode());
  return At.B.CreateExtractValue(
      Low->loadStructure(At.B, 2 * Low->Parts, Low->Pointer),
      Part + At.is(RowId::Uzp2) * Low->Parts);
}

ArrayRef<Fold> pairFolds() {
  static const Fold Folds[] = {
      {{"zips_stored_as_pairs", "memory",
        "store(m, zip1(x, y)), store(m + 1 vector, zip2(x, y)) -> st2(m, x, "
        "y); two such st2 -> st4"},
       zipsStoredAsPairs,
       Stage::Idioms},
      {{"unzips_loaded_as_pairs", "memory",
        "uzp(load(m), load(m + 1 vector)) -> a field of ld2(m); of two ld2 -> "
        "ld4"},
       unzipsLoadedAsPairs},
  };
  return Folds;
}

} // namespace svefold
