// InstCombine turns a gather or a scatter whose indices count up into a
// contiguous access. It gives that the alignment of the base, and derives it
// from the base even if that is null. The indices are hidden while the pass
// runs, and `gather_contiguous` makes the fold instead.
//
// Needed by: LLVM 22.1
// Reproducers: align_of_gather_base.c gather_null_base_index.c

#include "workarounds/Barrier.h"
#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

static constexpr StringLiteral Purpose = "svefold.indices";

namespace {
struct GatherOfSeries final : Workaround {
  ArrayRef<StringLiteral> guardedPasses() const override {
    static constexpr StringLiteral Passes[] = {"InstCombinePass"};
    return Passes;
  }

  Afterwards beforePass(Function &F) const override {
    bool Hid = false;
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<IntrinsicInst>(&I);
      if (!Call || !is_contained({Intrinsic::aarch64_sve_ld1_gather_index,
                                  Intrinsic::aarch64_sve_st1_scatter_index},
                                 Call->getIntrinsicID()))
        continue;
      IRBuilder<> B(Call);
      Use &Indices = Call->getArgOperandUse(Call->arg_size() - 1);
      Indices = hide(B, Indices, Purpose);
      Hid = true;
    }
    if (!Hid)
      return nullptr;
    return [&F] { removeBarriers(F, Purpose); };
  }
};
} // namespace

SVEFOLD_WORKAROUND(GatherOfSeries);

} // namespace svefold
