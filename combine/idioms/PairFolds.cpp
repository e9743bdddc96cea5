// Two vectors that are interleaved only to be stored are one structure store.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/analysis/Masks.h"
#include "intrinsics/analysis/Neighbours.h"

using namespace llvm;

namespace svefold {

/// The \p Zip that \p Store writes whole, and that nothing else needs.
static std::optional<Operation> storedZip(const Access &Store, RowId Zip) {
  if (!Store.isStore() || Store.Shape != Access::Contiguous || Store.Mask ||
      Store.Parts != 1 || Store.NonTemporal || !isPacked(Store.Ty) ||
      Store.Stored[0]->getType() != Store.Ty || !Store.Stored[0]->hasOneUse())
    return std::nullopt;
  return matchOperation(Store.Stored[0], Zip);
}

/// The later store does the work of both, which leaves the earlier one dead.
static Value *zipsStoredAsPairs(Site &At) {
  std::optional<Operation> High =
      At.Accessed ? storedZip(*At.Accessed, RowId::Zip2) : std::nullopt;
  // Cores without SVE2 take longer over structures than over permutes.
  if (!High || !At.Machine.has(Extension::SVE2))
    return nullptr;
  At.IsSureToPay = true;
  Neighbours Near(At, *At.Accessed);
  for (const Neighbour &Earlier : Near.earlier()) {
    std::optional<Operation> Low = storedZip(Earlier, RowId::Zip1);
    const Linear &Distance = Earlier.Distance;
    if (Low && Low->Operands == High->Operands && Distance.PerVScale == 16 &&
        !Distance.Fixed && !Distance.PerLane &&
        Earlier.Inst->getParent() == At.Inst.getParent() &&
        Near.isUntouched(Earlier, ModRefInfo::ModRef, *Earlier.Inst, At.Inst))
      return At.Accessed->store(At.B, High->Operands, Earlier.Pointer);
  }
  return nullptr;
}

ArrayRef<Fold> pairFolds() {
  static const Fold Folds[] = {
      {{"zips_stored_as_pairs", "memory",
        "store(m, zip1(x, y)), store(m + 1 vector, zip2(x, y)) -> st2(m, x, "
        "y)"},
       zipsStoredAsPairs,
       Stage::Idioms},
  };
  return Folds;
}

} // namespace svefold
