// The back end merges a fixed-length extract with a scalable one, even across
// other operations, and forgets that the second's index counts in `vscale`s.
//
// Needed by: LLVM 22.1 (upstream issue 186563)
// Reproducers: lower_all_high_half.c

#include "workarounds/Barrier.h"
#include "workarounds/Workaround.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static bool isExtract(const Instruction &I) {
  return match(&I, m_Intrinsic<Intrinsic::vector_extract>()) &&
         I.getOperand(0)->getType()->isScalableTy();
}

namespace {
struct ExtractOfExtract final : Workaround {
  void close(Function &F) const override {
    if (none_of(instructions(F), [](const Instruction &I) {
          return isExtract(I) && I.getType()->isScalableTy() &&
                 !match(I.getOperand(1), m_Zero());
        }))
      return;
    for (Instruction &I : instructions(F))
      if (isExtract(I) && !I.getType()->isScalableTy() &&
          canHide(I.getOperand(0)->getType())) {
        IRBuilder<> B(&I);
        I.setOperand(0, hide(B, I.getOperand(0), "svefold.extract"));
      }
  }
};
} // namespace

SVEFOLD_WORKAROUND(ExtractOfExtract);

} // namespace svefold
