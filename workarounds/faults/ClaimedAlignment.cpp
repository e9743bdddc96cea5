// InstCombine gives the access that it makes of an all-true `ld1` or `st1` the
// alignment of a whole vector, and later passes believe it.
//
// Needed by: LLVM 22.1
// Reproducers: align16.c

#include "intrinsics/Target.h"
#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

/// The least alignment that the calls at risk promise, if \p F has any. Their
/// accesses may end up with another element type.
static MaybeAlign leastPromised(Function &F) {
  MaybeAlign Least;
  for (Instruction &I : instructions(F))
    if (bool Stores = calls(&I, RowId::St1); Stores || calls(&I, RowId::Ld1)) {
      Align Promised =
          accessAlignment(F, (Stores ? I.getOperand(0) : &I)->getType());
      Least = std::min(Least.value_or(Promised), Promised);
    }
  return Least;
}

/// What is true of the address, InferAlignment finds again.
static void withdrawAlignment(Instruction &I, Align Promised) {
  if (isa<LoadInst, StoreInst>(I) &&
      isa<ScalableVectorType>(getLoadStoreType(&I)) &&
      !getLoadStoreType(&I)->isIntOrIntVectorTy(1))
    setLoadStoreAlignment(&I, std::min(Promised, getLoadStoreAlignment(&I)));
}

namespace {
struct ClaimedAlignment final : Workaround {
  ArrayRef<StringLiteral> guardedPasses() const override {
    static constexpr StringLiteral Passes[] = {"InstCombinePass"};
    return Passes;
  }

  Afterwards beforePass(Function &F) const override {
    MaybeAlign Promised = leastPromised(F);
    if (!Promised)
      return nullptr;
    return [&F, Promised] {
      for (Instruction &I : instructions(F))
        withdrawAlignment(I, *Promised);
    };
  }
};
} // namespace

SVEFOLD_WORKAROUND(ClaimedAlignment);

} // namespace svefold
