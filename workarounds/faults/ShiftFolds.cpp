// InstCombine folds SVE's shifts as it does IR's, for which an amount that
// reaches the width is poison.
//
// Needed by: LLVM 22.1
// Reproducers: shift_past_width.c

#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

namespace {
struct ShiftFolds final : Workaround {
  ArrayRef<Misfolded> misfolded() const override {
    static constexpr Misfolded Calls[] = {
        {Intrinsic::aarch64_sve_lsl, 2}, {Intrinsic::aarch64_sve_lsl_u, 2},
        {Intrinsic::aarch64_sve_lsr, 2}, {Intrinsic::aarch64_sve_lsr_u, 2},
        {Intrinsic::aarch64_sve_asr, 2}, {Intrinsic::aarch64_sve_asr_u, 2}};
    return Calls;
  }
};
} // namespace

SVEFOLD_WORKAROUND(ShiftFolds);

} // namespace svefold
