// The back end narrows the load of a predicate of which only half is used, and
// then cannot select it.
//
// Needed by: LLVM 22.1
// Reproducers: lower_all_predicate.c

#include "intrinsics/Table.h"
#include "workarounds/Barrier.h"
#include "workarounds/Workaround.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

namespace {
struct HalfOfLoadedPredicate final : Workaround {
  void close(Function &F) const override {
    for (Instruction &I : instructions(F)) {
      Value *Whole;
      // The back end also looks through logic, and loads arguments past the
      // fourth.
      if (match(&I, m_Intrinsic<Intrinsic::vector_extract>(m_Value(Whole))) &&
          I.getType()->isIntOrIntVectorTy(1) &&
          lanesPerGranule(Whole->getType()) == 16 &&
          !isa<CallInst, CmpInst, Constant>(Whole)) {
        IRBuilder<> B(&I);
        I.setOperand(0, hide(B, Whole, "svefold.whole-predicate"));
      }
    }
  }
};
} // namespace

SVEFOLD_WORKAROUND(HalfOfLoadedPredicate);

} // namespace svefold
