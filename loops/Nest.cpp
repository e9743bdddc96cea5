#include "loops/Nest.h"
#include "loops/Hints.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace svefold {

/// Instructions that may be copied, not counting the bodies that the copy
/// drops.
static constexpr unsigned MaxCopiedSize = 200;

static bool isWorthCopying(const Loop &Outer, const BranchInst &Guard,
                           const LoopInfo &LI, const DominatorTree &DT) {
  unsigned Size = 0;
  for (BasicBlock *Block : Outer.blocks()) {
    if (!isSplitPart(*LI.getLoopFor(Block), SplitPart::Body) &&
        !(LI.getLoopFor(Block) == LI.getLoopFor(Guard.getParent()) &&
          DT.dominates(Guard.getSuccessor(0), Block)))
      Size += Block->sizeWithoutDebug();
    for (Instruction &I : *Block)
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && (Call->isConvergent() ||
                   !(isa<IntrinsicInst>(Call) || Call->isInlineAsm())))
        return false;
  }
  return Size <= MaxCopiedSize && Outer.isSafeToClone() &&
         !hasDisableAllTransformsHint(&Outer);
}

BasicBlock *cloneVersion(Loop &L, StringRef Suffix, ValueToValueMapTy &Map,
                         LoopInfo &LI, DominatorTree &DT) {
  BasicBlock *Entry = L.getLoopPreheader();
  SmallVector<BasicBlock *> Blocks;
  cloneLoopWithPreheader(Entry, Entry->getSinglePredecessor(), &L, Map, Suffix,
                         &LI, &DT, Blocks);
  remapInstructionsInBlocks(Blocks, Map);
  SmallVector<Loop::Edge> Exits;
  L.getExitEdges(Exits);
  for (auto [From, To] : Exits)
    for (PHINode &Phi : To->phis()) {
      Value *Out = Phi.getIncomingValueForBlock(From);
      Value *Clone = Map.lookup(Out);
      Phi.addIncoming(Clone ? Clone : Out, cast<BasicBlock>(Map[From]));
    }
  return cast<BasicBlock>(Map[Entry]);
}

bool hoistGuard(BranchInst &Guard, LoopInfo &LI, DominatorTree &DT) {
  Value *Condition = Guard.getCondition();
  Loop *Outer = nullptr;
  bool Moved = false;
  for (Loop *L = LI.getLoopFor(Guard.getParent());
       L && !isa<Constant>(Condition) && isWorthCopying(*L, Guard, LI, DT);
       L = L->getParentLoop()) {
    simplifyLoop(L, &DT, &LI, nullptr, nullptr, nullptr, false);
    if (!L->isLoopSimplifyForm() || !L->makeLoopInvariant(Condition, Moved))
      break;
    Outer = L;
  }
  if (!Outer)
    return false;
  formLCSSARecursively(*Outer, DT, &LI, nullptr);

  BasicBlock *Test = Outer->getLoopPreheader();
  BasicBlock *Long = SplitBlock(Test, Test->getTerminator(), &DT, &LI);
  ValueToValueMapTy Map;
  BasicBlock *Short = cloneVersion(*Outer, ".short", Map, LI, DT);

  Test->getTerminator()->eraseFromParent();
  IRBuilder<> B(Test);
  B.CreateCondBr(Condition, Long, Short,
                 Guard.getMetadata(LLVMContext::MD_prof));
  cast<BranchInst>(Map[&Guard])->setCondition(B.getFalse());
  Guard.setCondition(B.getTrue());
  return true;
}

} // namespace svefold
