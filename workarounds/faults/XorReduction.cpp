// InstSimplify takes an `eorv` under a constant all-true predicate for zero.
// The code generator runs it too, so the predicate ends as a call of `ptrue`.
//
// Needed by: LLVM 22.1
// Reproducers: xor_of_all_lanes.c

#include "intrinsics/Evaluate.h"
#include "workarounds/Workaround.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

namespace {
struct XorReduction final : Workaround {
  ArrayRef<Misfolded> misfolded() const override {
    static constexpr Misfolded Calls[] = {{Intrinsic::aarch64_sve_eorv, 0}};
    return Calls;
  }

  void close(Function &F) const override {
    constexpr unsigned AllLanes = 31;
    for (Instruction &I : instructions(F))
      if (Value *Predicate; match(&I, m_Intrinsic<Intrinsic::aarch64_sve_eorv>(
                                          m_Value(Predicate))) &&
                            splatBits(Predicate) == 1U) {
        IRBuilder<> B(&I);
        I.setOperand(0, B.CreateIntrinsic(Predicate->getType(),
                                          Intrinsic::aarch64_sve_ptrue,
                                          B.getInt32(AllLanes)));
      }
  }
};
} // namespace

SVEFOLD_WORKAROUND(XorReduction);

} // namespace svefold
