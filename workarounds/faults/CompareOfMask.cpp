// The back end turns `cmpne(pg, sext(q), 0)` into `pg & q` after a widening to
// svbool_t has relied on the compare to clear the bits between lanes.
//
// Needed by: LLVM 22.1
// Reproducers: compare_of_mask.c

#include "intrinsics/Evaluate.h"
#include "intrinsics/Operation.h"
#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

static Value *uncompareMask(Instruction &I, IRBuilder<> &B) {
  std::optional<Operation> Compare =
      calls(&I, RowId::CmpNe) || calls(&I, RowId::CmpNeWide)
          ? matchOperation(&I)
          : std::nullopt;
  if (!Compare)
    return nullptr;
  for (unsigned Side : {0, 1}) {
    std::optional<Operation> Mask =
        matchOperation(Compare->Operands[Side], RowId::Sel);
    if (Mask && splatBits(Compare->Operands[!Side]) == 0U &&
        splatBits(Mask->Operands[1]).value_or(0) &&
        splatBits(Mask->Operands[2]) == 0U)
      return mergeLanes(B, Compare->Predicate, Mask->Operands[0],
                        Compare->Inactive);
  }
  return nullptr;
}

namespace {
struct CompareOfMask final : Workaround {
  void close(Function &F) const override {
    rewriteInstructions(F, uncompareMask);
  }
};
} // namespace

SVEFOLD_WORKAROUND(CompareOfMask);

} // namespace svefold
