// If no lane of a fixed-length mask is set, the back end's count of the lanes
// before the first set one runs on to the end of the SVE register. Interleaved
// searches rely on that count.
//
// Needed by: LLVM 22.1 (upstream issue 178644)
// Reproducers: interleaved_search.c

#include "workarounds/Workaround.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

namespace {
struct FirstActiveLane final : Workaround {
  void close(Function &F) const override {
    rewriteInstructions(F, [](Instruction &I, IRBuilder<> &B) -> Value * {
      Value *Mask;
      if (!match(&I, m_Intrinsic<Intrinsic::experimental_cttz_elts>(
                         m_Value(Mask), m_Zero())) ||
          Mask->getType()->isScalableTy())
        return nullptr;
      unsigned Lanes = cast<FixedVectorType>(Mask->getType())->getNumElements();
      return B.CreateBinaryIntrinsic(Intrinsic::umin, B.Insert(I.clone()),
                                     ConstantInt::get(I.getType(), Lanes));
    });
  }
};
} // namespace

SVEFOLD_WORKAROUND(FirstActiveLane);

} // namespace svefold
