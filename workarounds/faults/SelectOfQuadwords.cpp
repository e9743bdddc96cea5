// The back end merges a select into a `revd` under the same predicate, but that
// reads one bit of it for each quadword. The two are kept apart.
//
// Needed by: LLVM 22.1
// Reproducers: select_of_revd.c

#include "workarounds/Barrier.h"
#include "workarounds/Workaround.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static Value *keepApart(Instruction &I, IRBuilder<> &B) {
  if (!isa<SelectInst>(I) &&
      !match(&I, m_Intrinsic<Intrinsic::aarch64_sve_sel>()))
    return nullptr;
  auto Reversed = m_Intrinsic<Intrinsic::aarch64_sve_revd>();
  for (unsigned Side : {1, 2})
    if (match(I.getOperand(Side), m_CombineOr(Reversed, m_BitCast(Reversed))))
      I.setOperand(Side, hide(B, I.getOperand(Side), "svefold.revd"));
  return nullptr;
}

namespace {
struct SelectOfQuadwords final : Workaround {
  void close(Function &F) const override { rewriteInstructions(F, keepApart); }
  bool closesUnoptimised() const override { return true; }
};
} // namespace

SVEFOLD_WORKAROUND(SelectOfQuadwords);

} // namespace svefold
