// InstCombine folds SVE's divides as it does IR's, for which a divisor of 0 is
// undefined, and takes the most negative divisor for a power of two.
//
// Needed by: LLVM 22.1
// Reproducers: divide_by_zero.c divide_by_most_negative.c

#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

namespace {
struct DivideFolds final : Workaround {
  ArrayRef<Misfolded> misfolded() const override {
    static constexpr Misfolded Calls[] = {{Intrinsic::aarch64_sve_sdiv, 2},
                                          {Intrinsic::aarch64_sve_sdiv_u, 2},
                                          {Intrinsic::aarch64_sve_udiv, 2},
                                          {Intrinsic::aarch64_sve_udiv_u, 2}};
    return Calls;
  }
};
} // namespace

SVEFOLD_WORKAROUND(DivideFolds);

} // namespace svefold
