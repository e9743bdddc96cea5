#include "loops/Destinations.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Predicates.h"

using namespace llvm;

namespace svefold {

/// Values with more users than this are taken to live on.
static constexpr unsigned MaxUsers = 8;

/// Whether the register that holds \p V is free once \p Last has read it.
static bool diesAt(Value *V, Instruction &Last) {
  while (auto *Cast = dyn_cast<BitCastInst>(V))
    V = Cast->getOperand(0);
  auto *Made = dyn_cast<Instruction>(V);
  if (!Made || Made->getParent() != Last.getParent())
    return false;
  SmallVector<User *> Users(V->users());
  for (size_t Next = 0; Next < Users.size(); ++Next) {
    auto *Reader = cast<Instruction>(Users[Next]);
    if (Next == MaxUsers || isa<PHINode>(Reader) ||
        Reader->getParent() != Last.getParent() || Last.comesBefore(Reader))
      return false;
    if (isa<BitCastInst>(Reader))
      append_range(Users, Reader->users());
  }
  return true;
}

bool chooseDestinations(BasicBlock &Block) {
  bool Changed = false;
  for (Instruction &I : Block) {
    auto *Call = dyn_cast<CallInst>(&I);
    const Form *F = Call ? formOf(*Call) : nullptr;
    if (!F || F->Layout != "ipa")
      continue;
    Value *Kept = Call->getArgOperand(0), *Source = Call->getArgOperand(2);
    if (!Source->getType()->isVectorTy() || isPredicate(Source) ||
        !(isa<UndefValue>(Kept) || isAllTrue(Call->getArgOperand(1))))
      continue;
    // Where the lanes keep their size, the back end has a `movprfx` for this.
    if (lanesPerGranule(Source->getType()) == lanesPerGranule(I.getType()))
      continue;
    // Fast-math flags would make poison of a lane that reads as a NaN.
    if (isa<FPMathOperator>(I))
      I.dropPoisonGeneratingFlags();
    Call->setArgOperand(0,
                        diesAt(Source, I)
                            ? IRBuilder<>(&I).CreateBitCast(Source, I.getType())
                            : Constant::getNullValue(I.getType()));
    Changed = true;
  }
  return Changed;
}

} // namespace svefold
