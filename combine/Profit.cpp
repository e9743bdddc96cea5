// Prices what a rewrite built against what dies with the old instruction.

#include "combine/Profit.h"
#include "intrinsics/analysis/Cost.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace svefold {

/// \p Root, and what only it keeps alive.
static SmallVector<Instruction *, 8> dyingWith(Instruction &Root,
                                               Value *Survivor) {
  constexpr size_t Limit = 32;
  SmallSetVector<Instruction *, 8> Dying;
  Dying.insert(&Root);
  for (size_t At = 0; At < Dying.size() && At < Limit; ++At)
    for (Value *Operand : Dying[At]->operands()) {
      auto *I = dyn_cast<Instruction>(Operand);
      if (I && I != Survivor && wouldInstructionBeTriviallyDead(I) &&
          all_of(I->users(),
                 [&](User *U) { return Dying.contains(cast<Instruction>(U)); }))
        Dying.insert(I);
    }
  return Dying.takeVector();
}

bool pays(const Site &At, Value *New, ArrayRef<Instruction *> Created,
          bool Absorbs) {
  Instruction &Old = At.Inst;
  Function &F = *Old.getFunction();
  bool NeedsMasking = lanesPerGranule(Old.getType()) < 16 &&
                      any_of(
                          Old.users(), [](User *U) { return uncast(U); }) &&
                      widensFreely(&Old) && !widensFreely(New);
  if (Created.empty() && !NeedsMasking &&
      !(isa<Constant>(New) && New->getType()->isScalableTy()))
    return true;
  Cost After = costOf(Created, At.Machine);
  if (NeedsMasking)
    After += {1, 1};
  if (auto *C = dyn_cast<Constant>(New))
    After.Setup += materialisationCost(*C);

  // Work that a rewrite draws into a loop would be done more often.
  const LoopInfo &Loops = At.Analyses.getResult<LoopAnalysis>(F);
  const Loop *Around = Loops.getLoopFor(Old.getParent());
  SmallVector<Instruction *, 8> Dying = dyingWith(Old, New);
  if (Around)
    erase_if(Dying, [&](Instruction *I) { return !Around->contains(I); });
  Cost Before = costOf(Dying, At.Machine);
  if (Around && After.Work < Before.Work && !F.hasOptSize())
    return true;
  // Reading past an operand that stays only keeps more registers alive.
  if (Absorbs && Dying.size() == 1 && After.total() == Before.total())
    return false;
  // A constant may be worth one instruction more, for the folds that follow.
  Before.Setup += isa<Constant>(New) && After.Setup <= 2;
  return After.Work <= Before.Work && After.total() <= Before.total();
}

} // namespace svefold
