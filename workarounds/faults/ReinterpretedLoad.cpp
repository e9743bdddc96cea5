// VectorCombine aborts on a scalable load that only bitcasts use.
//
// Needed by: LLVM 22.1
// Reproducers: load_read_as_two_types.c

#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

namespace {
struct ReinterpretedLoad final : Workaround {
  ArrayRef<StringLiteral> guardedPasses() const override {
    static constexpr StringLiteral Passes[] = {"VectorCombinePass"};
    return Passes;
  }

  bool skipsPass(const Function &F) const override {
    return any_of(instructions(F), [](const Instruction &I) {
      return isa<LoadInst>(I) && isa<ScalableVectorType>(I.getType()) &&
             !I.use_empty() && all_of(I.users(), IsaPred<BitCastInst>);
    });
  }
};
} // namespace

SVEFOLD_WORKAROUND(ReinterpretedLoad);

} // namespace svefold
