#include "loops/Detours.h"
#include "intrinsics/analysis/Access.h"
#include "loops/Hints.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ProfDataUtils.h"

using namespace llvm;

namespace svefold {

static bool accessesVectors(BasicBlock *Block) {
  return any_of(*Block, [](Instruction &I) {
    std::optional<Access> Found = matchAccess(&I);
    return Found && Found->Shape != Access::Scalar;
  });
}

bool discountScalarDetour(Loop &L, const LoopInfo &LI,
                          const DominatorTree &DT) {
  if (L.isInnermost() || !L.getLoopLatch())
    return false;
  BasicBlock *Detour = L.getSubLoops().front()->getHeader();
  for (Loop *Inner : L)
    Detour = DT.findNearestCommonDominator(Detour, Inner->getHeader());
  // The nearest block above the loops that one branch chooses to enter.
  BasicBlock *Fork = nullptr;
  while (!Fork && Detour != L.getHeader()) {
    BasicBlock *Above = DT.getNode(Detour)->getIDom()->getBlock();
    bool IsOnlyWayIn = all_of(predecessors(Detour), [&](BasicBlock *From) {
      return From == Above || DT.dominates(Detour, From);
    });
    if (IsOnlyWayIn && !Above->getUniqueSuccessor())
      Fork = Above;
    else
      Detour = Above;
  }
  auto *Branch = Fork ? dyn_cast<BranchInst>(Fork->getTerminator()) : nullptr;
  if (!Branch || hasBranchWeightMD(*Branch) ||
      DT.dominates(Detour, L.getLoopLatch()))
    return false;

  bool HasVectorPath = false;
  for (BasicBlock *Block : L.blocks()) {
    if (isAutoVectorised(*LI.getLoopFor(Block)) || !accessesVectors(Block))
      continue;
    if (DT.dominates(Detour, Block))
      return false;
    HasVectorPath |=
        !DT.dominates(Block, Fork) && !DT.dominates(Block, L.getLoopLatch());
  }
  if (!HasVectorPath)
    return false;
  MDBuilder Weights(Branch->getContext());
  Branch->setMetadata(LLVMContext::MD_prof,
                      Branch->getSuccessor(0) == Detour
                          ? Weights.createUnlikelyBranchWeights()
                          : Weights.createLikelyBranchWeights());
  return true;
}

} // namespace svefold
