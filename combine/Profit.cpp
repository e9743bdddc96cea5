// Prices what a rewrite built against what dies with the old instruction.

#include "combine/Profit.h"
#include "combine/permute/Shuffle.h"
#include "intrinsics/analysis/Cost.h"
#include "intrinsics/analysis/Masks.h"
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

/// Whether \p Op writes the register of an operand.
static bool overwrites(const Operation &Op, const Target &Machine) {
  if (isPredicate(Op.Inst) || Op.is(RowId::Sel))
    return false;
  return (Op.Kind->LaneWise && needsPredicate(Op, Machine)) ||
         (immediateOperand(Op) && Op.Kind->Immediate != ImmediateKind::Shift) ||
         (Op.Operands.size() > 2 && Op.Operands[0]->getType() == Op.Ty);
}

/// Whether \p V is tied to the register of a vector argument past the first.
static bool isElsewhere(Value *V, const Target &Machine, unsigned Depth = 0) {
  V = sourceOfBytes(V);
  if (auto *Given = dyn_cast<Argument>(V))
    return any_of(make_range(Given->getParent()->arg_begin(), Given),
                  [](Argument &Earlier) {
                    return Earlier.getType()->isVectorTy() &&
                           !isPredicate(&Earlier);
                  });
  std::optional<Operation> Op = matchOperation(V);
  if (!Op || Depth == 2 || !overwrites(*Op, Machine))
    return false;
  return all_of(ArrayRef(Op->Operands).take_front(Op->Kind->Commutes ? 3 : 1),
                [&](Value *From) {
                  return (isa<Constant>(From) && immediateOperand(*Op)) ||
                         isElsewhere(From, Machine, Depth + 1);
                });
}

/// Whether \p V, as the function's result, must first copy an operand.
static bool needsCopy(Value *V, const Target &Machine) {
  std::optional<Operation> Op = matchOperation(sourceOfBytes(V));
  if (!Op)
    return false;
  // An instruction cannot zero the register of its only operand beforehand.
  if (Op->Operands.size() == 1 && isa_and_nonnull<Constant>(Op->Inactive))
    return isa<Argument>(Op->Operands[0]) &&
           isPacked(Op->Operands[0]->getType()) &&
           !isElsewhere(Op->Operands[0], Machine);
  return isElsewhere(V, Machine);
}

/// Whether the back end makes one merging instruction of \p V and \p Reader.
static bool mergesInto(Value *V, User *Reader) {
  std::optional<Operation> Op = matchOperation(V);
  if (!Op || !isa<SelectInst>(Reader) || Op->Inactive ||
      !Reader->getOperand(0)->getType()->isVectorTy())
    return false;
  Op->Predicate = Reader->getOperand(0);
  Op->Inactive = Reader->getOperand(2);
  return hasDirectForm(*Op);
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

  if (Old.hasOneUse() && !Created.empty())
    After.Work +=
        mergesInto(&Old, Old.user_back()) && !mergesInto(New, Old.user_back());

  // Work that a rewrite draws into a loop would be done more often.
  const LoopInfo &Loops = At.Analyses.getResult<LoopAnalysis>(F);
  const Loop *Around = Loops.getLoopFor(Old.getParent());
  SmallVector<Instruction *, 8> Dying = dyingWith(Old, New);
  if (Around)
    erase_if(Dying, [&](Instruction *I) { return !Around->contains(I); });
  Cost Before = costOf(Dying, At.Machine);
  if (Around && After.Work < Before.Work && !F.hasOptSize())
    return true;
  // A copy is one instruction more, which a cheaper kind does not make up for.
  bool SavesNone =
      After.total() >= Before.total() ||
      (count_if(Dying, [](Instruction *I) { return !costsNothing(*I); }) == 1 &&
       Before.Work <= 2 && After.Setup >= Before.Setup);
  if (SavesNone && !Created.empty() && Old.hasOneUse() &&
      isa<ReturnInst>(Old.user_back()) && needsCopy(New, At.Machine) &&
      !needsCopy(&Old, At.Machine))
    return false;
  // So is the copy that an accumulating instruction needs before a blend.
  if (auto *Blend = dyn_cast<SelectInst>(New);
      Blend && !Around && At.Op && At.Op->Inactive &&
      After.total() == Before.total() &&
      is_contained(Created, Blend->getTrueValue()))
    if (std::optional<Operation> Op = matchOperation(Blend->getTrueValue());
        Op && Op->Operands.size() > 2 && overwrites(*Op, At.Machine))
      return false;
  // Reading past an operand that stays only keeps more registers alive.
  if (Absorbs && Dying.size() == 1 && After.total() == Before.total())
    return false;
  // A constant may be worth one instruction more, for the folds that follow.
  Before.Setup += isa<Constant>(New) && After.Setup <= 2;
  return After.Work <= Before.Work && After.total() <= Before.total();
}

} // namespace svefold
