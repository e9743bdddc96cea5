#include "tools/verifier/execute/Flow.h"
#include "intrinsics/StandIns.h"
#include "intrinsics/Table.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace svefold::verify {

Function *bodyOf(const CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isDeclaration() && !Callee->isVarArg() &&
                 !Callee->isInterposable()
             ? Callee
             : nullptr;
}

Intrinsic::ID intrinsicFor(const CallBase &Call) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Callee->isIntrinsic())
    return realIntrinsic(Call);
  // Nothing here reads errno.
  bool IsRoot = Callee->isDeclaration() && Call.arg_size() == 1 &&
                Call.getType()->isFloatingPointTy() &&
                is_contained({"sqrt", "sqrtf"}, Callee->getName());
  return IsRoot ? Intrinsic::ID(Intrinsic::sqrt) : Intrinsic::not_intrinsic;
}

bool isEmptyAssembly(const CallBase &Call) {
  const auto *Assembly = dyn_cast<InlineAsm>(Call.getCalledOperand());
  if (!Assembly || !Assembly->getAsmString().empty())
    return false;
  if (Call.getType()->isVoidTy())
    return Call.arg_empty();
  return Call.arg_size() == 1 &&
         Call.getArgOperand(0)->getType() == Call.getType() &&
         Assembly->ParseConstraints().front().hasMatchingInput();
}

bool hasUnknownEffects(const CallBase &Call) {
  if (isEmptyAssembly(Call))
    return false;
  if (bodyOf(Call) || Call.doesNotAccessMemory())
    return Call.isInlineAsm() && Call.mayHaveSideEffects();
  if (const OpaqueRow *Row = opaqueRowOf(Call.getIntrinsicID()))
    return Row->Effects != Effect::Prefetch;
  Intrinsic::ID Id = intrinsicFor(Call);
  return !Id || Call.doesNotReturn() ||
         (Intrinsic::isTargetIntrinsic(Id) && !formOf(Call));
}

bool Flows::forks(BasicBlock &Block) {
  return any_of(Block, [&](Instruction &I) {
    if (auto *Copy = dyn_cast<MemIntrinsic>(&I))
      return !isa<ConstantInt>(Copy->getLength());
    auto *Call = dyn_cast<CallBase>(&I);
    return Call && (bodyOf(*Call) ? of(*bodyOf(*Call)).Forks
                                  : hasUnknownEffects(*Call));
  });
}

const Flow &Flows::of(Function &F) {
  auto [Found, IsNew] = Known.try_emplace(&F);
  Flow &Made = Found->second;
  if (!IsNew)
    return Made;
  DominatorTree Dominators(F);
  Made.Loops.analyze(Dominators);
  ReversePostOrderTraversal<Function *> Blocks(&F);
  Made.IsReducible = !containsIrreducibleCFG<BasicBlock *>(Blocks, Made.Loops);
  for (Loop *L : Made.Loops)
    formLCSSARecursively(*L, Dominators, &Made.Loops, nullptr);

  SmallPtrSet<BasicBlock *, 8> Unmergeable;
  for (BasicBlock *Block : Blocks) {
    Loop *L = Made.Loops.getLoopFor(Block);
    Made.Order[L].push_back(Block);
    bool IsHeader = L && L->getHeader() == Block;
    if (IsHeader) {
      Made.Order[L->getParentLoop()].push_back(Block);
      Headers.push_back(Block);
    }
    if (forks(*Block) || IsHeader)
      Unmergeable.insert(Block);
  }
  Made.Forks = !Unmergeable.empty();
  if (!Made.Forks)
    return Made;

  PostDominatorTree Joins(F);
  for (BasicBlock *Block : Blocks) {
    if (succ_size(Block) < 2)
      continue;
    BasicBlock *Join = Joins.getNode(Block)->getIDom()->getBlock();
    Loop *L = Made.Loops.getLoopFor(Block);
    SetVector<BasicBlock *> Between(succ_begin(Block), succ_end(Block));
    bool Forks = false;
    for (size_t At = 0; At < Between.size() && !Forks; ++At) {
      BasicBlock *Next = Between[At];
      Forks = (L && !L->contains(Next)) ||
              (Next != Join && Unmergeable.contains(Next));
      if (Next != Join)
        Between.insert_range(successors(Next));
    }
    if (Forks)
      Made.Forking.insert(Block);
  }
  return Made;
}

} // namespace svefold::verify
