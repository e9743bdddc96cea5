// The back end swaps the operands of an `_x` floating-point `svabd`, which
// changes the result when rounding towards an infinity. It also makes such an
// `svabd` of `svabs` and `svsub`. It leaves the merging forms alone.
//
// Needed by: LLVM 22.1
// Reproducers: abd_rounding_down.c abs_of_difference_rounding_down.c

#include "workarounds/Barrier.h"
#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

static void makeMerging(Value *V, Intrinsic::ID Unmerged,
                        Intrinsic::ID Merging) {
  if (auto *Call = dyn_cast<IntrinsicInst>(V);
      Call && Call->getIntrinsicID() == Unmerged)
    Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
        Call->getModule(), Merging, V->getType()));
}

/// The barriers of RoundingMode.cpp may be gone before the back end runs.
static Value *behindBarriers(Value *V) {
  while (isBarrier(V, "svefold.rounding"))
    V = cast<CallInst>(V)->getArgOperand(0);
  return V;
}

namespace {
struct AbsoluteDifferenceOrder final : Workaround {
  void close(Function &F) const override {
    if (!F.hasFnAttribute(Attribute::StrictFP))
      return;
    for (Instruction &I : instructions(F)) {
      makeMerging(&I, Intrinsic::aarch64_sve_fabd_u,
                  Intrinsic::aarch64_sve_fabd);
      if (auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call && Call->getIntrinsicID() == Intrinsic::aarch64_sve_fabs)
        makeMerging(behindBarriers(Call->getArgOperand(2)),
                    Intrinsic::aarch64_sve_fsub_u, Intrinsic::aarch64_sve_fsub);
    }
  }
  bool closesUnoptimised() const override { return true; }
};
} // namespace

SVEFOLD_WORKAROUND(AbsoluteDifferenceOrder);

} // namespace svefold
