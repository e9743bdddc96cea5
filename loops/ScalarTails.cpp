#include "loops/ScalarTails.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static bool isFusedSum(const Instruction &I) {
  return I.getType()->isFloatingPointTy() &&
         match(&I, m_Intrinsic<Intrinsic::fmuladd>()) && !I.hasAllowReassoc() &&
         any_of(I.users(), IsaPred<PHINode>);
}

/// Whether a test against the vector length, a few blocks up, leads to \p L.
static bool isGuardedByLength(const Loop &L, const DominatorTree &Dominators) {
  constexpr unsigned MaxBlocks = 6;
  auto Length = m_ZExtOrSelf(m_CombineOr(m_Shl(m_VScale(), m_Constant()),
                                         m_Mul(m_VScale(), m_Constant())));
  const DomTreeNode *Above = Dominators.getNode(L.getHeader())->getIDom();
  for (unsigned Step = 0; Above && Step < MaxBlocks;
       ++Step, Above = Above->getIDom())
    if (auto *Branch = dyn_cast<BranchInst>(Above->getBlock()->getTerminator()))
      if (Branch->isConditional() &&
          match(Branch->getCondition(), m_c_ICmp(m_Value(), Length)))
        return true;
  return false;
}

PreservedAnalyses KeepScalarTailsPass::run(Function &F,
                                           FunctionAnalysisManager &AM) {
  for (Loop *L : AM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (L->isInnermost() && hasVectorizeTransformation(L) == TM_Unspecified &&
        any_of(L->blocks(),
               [](BasicBlock *Block) { return any_of(*Block, isFusedSum); }) &&
        isGuardedByLength(*L, AM.getResult<DominatorTreeAnalysis>(F)))
      addStringMetadataToLoop(L, "llvm.loop.isvectorized", 1);
  return PreservedAnalyses::all();
}

} // namespace svefold
