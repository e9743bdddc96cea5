// InstCombine replaces a select of a masked load that has no other use with a
// new load at the select, whatever was written in between. A second use, for as
// long as the pass runs, prevents that.
//
// Needed by: LLVM 22.1
// Reproducers: select_of_stale_load.c

#include "workarounds/Workaround.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;

namespace svefold {

/// Whether a vector is computed from \p Load outside its block, or after
/// \p Write, which is the next write in that block or null.
static bool isUsedPast(Instruction &Load, const Instruction *Write) {
  constexpr size_t Limit = 32;
  SmallSetVector<Instruction *, 8> Derived;
  Derived.insert(&Load);
  for (size_t At = 0; At < Derived.size(); ++At)
    for (User *U : Derived[At]->users()) {
      auto *I = cast<Instruction>(U);
      if (!I->getType()->isVectorTy())
        continue;
      if (Derived.size() == Limit || isa<PHINode>(I) ||
          I->getParent() != Load.getParent() ||
          (Write && Write->comesBefore(I)))
        return true;
      Derived.insert(I);
    }
  return false;
}

static SmallVector<Instruction *> loadsAtRisk(Function &F) {
  SmallVector<Instruction *> Loads;
  bool Writes = false;
  for (BasicBlock &Block : F) {
    const Instruction *NextWrite = nullptr;
    for (Instruction &I : reverse(Block)) {
      auto *Call = dyn_cast<IntrinsicInst>(&I);
      if (Call &&
          (Call->getIntrinsicID() == Intrinsic::masked_load ||
           Call->getIntrinsicID() == Intrinsic::aarch64_sve_ld1) &&
          isUsedPast(I, NextWrite))
        Loads.push_back(&I);
      if (I.mayWriteToMemory()) {
        NextWrite = &I;
        Writes = true;
      }
    }
  }
  if (!Writes)
    Loads.clear();
  return Loads;
}

namespace {
struct SelectOfLoad final : Workaround {
  ArrayRef<StringLiteral> guardedPasses() const override {
    static constexpr StringLiteral Passes[] = {"InstCombinePass"};
    return Passes;
  }

  bool guardsHost() const override { return true; }

  Afterwards beforePass(Function &F) const override {
    SmallVector<WeakVH> Pins;
    for (Instruction *Load : loadsAtRisk(F))
      Pins.push_back(IRBuilder<>(Load->getNextNode())
                         .CreateCall(Intrinsic::getOrInsertDeclaration(
                                         F.getParent(), Intrinsic::fake_use),
                                     Load));
    if (Pins.empty())
      return nullptr;
    return [Pins = std::move(Pins)] {
      for (Value *Pin : Pins)
        if (Pin)
          cast<Instruction>(Pin)->eraseFromParent();
    };
  }
};
} // namespace

SVEFOLD_WORKAROUND(SelectOfLoad);

} // namespace svefold
