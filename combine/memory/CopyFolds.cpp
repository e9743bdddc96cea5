// A structure that is taken apart only to be put together again is a plain
// copy.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/analysis/CoreModel.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// The load whose parts, in their order, are all that \p Store writes and all
/// that is read of it.
static std::optional<Access> sourceOf(const Access &Store) {
  Value *Whole = nullptr;
  for (auto [Index, Part] : enumerate(Store.Stored)) {
    auto *Taken = dyn_cast<ExtractValueInst>(Part);
    if (!Taken || !Taken->hasOneUse() || Taken->getIndices().front() != Index ||
        (Whole && Whole != Taken->getAggregateOperand()))
      return std::nullopt;
    Whole = Taken->getAggregateOperand();
  }
  return Whole->hasNUses(Store.Parts) ? matchAccess(Whole) : std::nullopt;
}

/// By enough to make up for their latency, as on Neoverse V1.
static bool pairsCopyFaster(const Function &F) {
  Mix Pairs, Plain;
  Pairs[Work::LoadPair] = Pairs[Work::StorePair] = 1;
  Plain[Work::Load] = Plain[Work::Store] = 2;
  const CoreModel &Core = CoreModel::of(F);
  return Core.cycles(Pairs) + 0.5 <= Core.cycles(Plain);
}

static Value *structureCopied(Site &At) {
  const std::optional<Access> &Store = At.Accessed;
  if (!Store || !Store->isStore() || Store->Parts == 1 ||
      !isAllTrue(Store->Mask))
    return nullptr;
  std::optional<Access> Load = sourceOf(*Store);
  if (!Load || Load->Parts != Store->Parts || !isAllTrue(Load->Mask) ||
      (Store->Parts == 2 && pairsCopyFaster(*At.Inst.getFunction())))
    return nullptr;
  auto PartAt = [&](Value *Base, unsigned Index) {
    return Index ? At.B.CreateConstGEP1_64(Store->Ty, Base, Index) : Base;
  };
  SmallVector<Value *, 4> Vectors;
  {
    // The two may overlap, so every load stays where the memory was read.
    IRBuilderBase::InsertPointGuard Restore(At.B);
    At.B.SetInsertPoint(Load->Inst);
    for (unsigned Index : seq(Load->Parts))
      Vectors.push_back(
          Load->load(At.B, Load->Ty, PartAt(Load->Pointer, Index)));
  }
  Value *Last = nullptr;
  for (auto [Index, Vector] : enumerate(Vectors))
    Last = Store->store(At.B, Vector, PartAt(Store->Pointer, Index));
  return Last;
}

ArrayRef<Fold> copyFolds() {
  static const Fold Folds[] = {
      {{"structure_copied", "memory",
        "st2(all, m, ld2(all, n)) -> plain loads and stores; likewise 3 and 4"},
       structureCopied},
  };
  return Folds;
}

} // namespace svefold
