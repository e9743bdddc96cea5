// The back end swaps the operands of an `_x` floating-point `svabd`, which
// changes the result when rounding towards an infinity. It leaves those of the
// merging form.
//
// Needed by: LLVM 22.1
// Reproducers: abd_rounding_down.c

#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

namespace {
struct AbsoluteDifferenceOrder final : Workaround {
  void close(Function &F) const override {
    if (!F.hasFnAttribute(Attribute::StrictFP))
      return;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<IntrinsicInst>(&I);
          Call && Call->getIntrinsicID() == Intrinsic::aarch64_sve_fabd_u)
        Call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
            F.getParent(), Intrinsic::aarch64_sve_fabd, I.getType()));
  }
  bool closesUnoptimised() const override { return true; }
};
} // namespace

SVEFOLD_WORKAROUND(AbsoluteDifferenceOrder);

} // namespace svefold
