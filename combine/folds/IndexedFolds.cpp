// Products that take a factor from one lane of each 128 bits.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/analysis/Known.h"

using namespace llvm;

namespace svefold {

static Value *laneIsKnown(Site &At) {
  if (!At.Op || !At.Op->Kind->Indexes)
    return nullptr;
  SmallVector<Value *, 4> Operands(drop_end(At.Op->Operands));
  Value *&Factor = Operands.back();
  unsigned Group = At.Op->Kind->LaneGroup,
           PerQuadword = lanesPerGranule(Factor->getType());
  uint64_t First = *splatBits(At.Op->Operands.back()) * Group;
  LaneValues Read;
  for (unsigned VScale : At.Machine.VScales) {
    std::optional<LaneValues> Known = knownLanes(Factor, VScale);
    if (!Known || First >= PerQuadword)
      return nullptr;
    for (unsigned I = 0; I < VScale * Group; ++I)
      Read.push_back(
          laneAt(*Known, I / Group * PerQuadword + First + I % Group));
  }
  if (!Read[0] || !all_equal(Read))
    return nullptr;
  Factor = constantOf(Factor->getType(), *Read[0]);
  return At.build(*At.Op->Kind->Indexes, At.Op->Ty, Operands);
}

ArrayRef<Fold> indexedFolds() {
  static const Fold Folds[] = {
      {{"indexed_lane_known", "indexed",
        "op_lane(x, v, k) -> op(x, c) if lane k of each quadword is c"},
       laneIsKnown},
  };
  return Folds;
}

} // namespace svefold
