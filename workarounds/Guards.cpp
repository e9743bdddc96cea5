#include "workarounds/Guards.h"
#include "intrinsics/StandIns.h"
#include "llvm/ADT/Any.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;

namespace svefold {

/// The function that \p Pass is about to run on, if it is \p Wanted and the
/// module has SVE code.
static Function *guarded(StringRef Pass, StringRef Wanted, const Any &Unit) {
  if (Pass != Wanted)
    return nullptr;
  auto *F = const_cast<Function *>(any_cast<const Function *>(Unit));
  return isShielded(*F->getParent()) ? F : nullptr;
}

/// VectorCombine aborts on a scalable load that only bitcasts use.
static bool breaksVectorCombine(const Instruction &I) {
  return isa<LoadInst>(I) && isa<ScalableVectorType>(I.getType()) &&
         !I.use_empty() && all_of(I.users(), IsaPred<BitCastInst>);
}

/// Whether a vector is computed from \p Load outside its block, or after
/// \p Write, which is the next write in that block or null.
static bool isUsedPast(Instruction &Load, const Instruction *Write) {
  constexpr size_t Limit = 32;
  SmallSetVector<Instruction *, 8> Derived;
  Derived.insert(&Load);
  for (size_t At = 0; At < Derived.size(); ++At)
    for (User *U : Derived[At]->users()) {
      auto *I = cast<Instruction>(U);
      if (!I->getType()->isScalableTy())
        continue;
      if (Derived.size() == Limit || isa<PHINode>(I) ||
          I->getParent() != Load.getParent() ||
          (Write && Write->comesBefore(I)))
        return true;
      Derived.insert(I);
    }
  return false;
}

/// InstCombine replaces a select of a masked load that has no other use with a
/// new load at the select, whatever was written in between. A second use
/// prevents that.
static void pinMaskedLoads(Function &F, SmallVectorImpl<WeakVH> &Pins) {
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
  if (Writes)
    for (Instruction *Load : Loads)
      Pins.push_back(IRBuilder<>(Load->getNextNode())
                         .CreateCall(Intrinsic::getOrInsertDeclaration(
                                         F.getParent(), Intrinsic::fake_use),
                                     Load));
}

static void registerGuards(PassInstrumentationCallbacks &Callbacks) {
  Callbacks.registerShouldRunOptionalPassCallback(
      [](StringRef Pass, const Any &Unit) {
        Function *F = guarded(Pass, "VectorCombinePass", Unit);
        return !F || none_of(instructions(*F), breaksVectorCombine);
      });

  auto Pins = std::make_shared<SmallVector<WeakVH>>();
  Callbacks.registerBeforeNonSkippedPassCallback(
      [Pins](StringRef Pass, const Any &Unit) {
        if (Function *F = guarded(Pass, "InstCombinePass", Unit))
          pinMaskedLoads(*F, *Pins);
      });
  Callbacks.registerAfterPassCallback(
      [Pins](StringRef, const Any &, const PreservedAnalyses &) {
        for (Value *Pin : *Pins)
          if (Pin)
            cast<Instruction>(Pin)->eraseFromParent();
        Pins->clear();
      },
      /*ToFront=*/true);
}

PreservedAnalyses GuardsPass::run(Module &M, ModuleAnalysisManager &) {
  if (*Unguarded && isShielded(M))
    registerGuards(*std::exchange(*Unguarded, nullptr));
  return PreservedAnalyses::all();
}

} // namespace svefold
