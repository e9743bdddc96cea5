// A coroutine's frame cannot hold a scalable value, yet GVN and LICM make such
// values live across suspensions. Each goes through a slot that fits the
// longest vector instead.
//
// Needed by: LLVM 22.1
// Reproducers: coroutine_hoisted.cpp

#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Predicates.h"
#include "workarounds/Workaround.h"
#include "llvm/IR/CFG.h"
#include "llvm/Transforms/Coroutines/CoroInstr.h"

using namespace llvm;

namespace svefold {

/// Where \p U reads its value: for a phi, at the end of the incoming block.
static Instruction *placeOf(const Use &U) {
  auto *Phi = dyn_cast<PHINode>(U.getUser());
  return Phi ? Phi->getIncomingBlock(U)->getTerminator()
             : cast<Instruction>(U.getUser());
}

static bool crossesSuspension(const Use &U) {
  SmallVector<Instruction *> Work{placeOf(U)};
  SmallPtrSet<BasicBlock *, 16> Seen;
  while (!Work.empty()) {
    Instruction *From = Work.pop_back_val(), *I = From->getPrevNode();
    for (; I && I != U.get(); I = I->getPrevNode())
      if (isa<AnyCoroSuspendInst>(I))
        return true;
    if (!I)
      for (BasicBlock *Before : predecessors(From->getParent()))
        if (Before->getTerminator() != U.get() && Seen.insert(Before).second)
          Work.push_back(Before->getTerminator());
  }
  return false;
}

static void spill(Instruction &Value, ArrayRef<Use *> Uses,
                  BasicBlock::iterator After) {
  constexpr unsigned MostGranules = 16;
  Type *Ty = Value.getType();
  // Of the predicates, only svbool_t can be stored.
  Type *Stored = Ty->isIntOrIntVectorTy(1) ? shapeType('B', Ty) : Ty;
  BasicBlock &Entry = Value.getFunction()->getEntryBlock();
  IRBuilder<> B(&Entry, Entry.begin());
  uint64_t Bytes =
      Entry.getDataLayout().getTypeAllocSize(Stored).getKnownMinValue();
  AllocaInst *Slot =
      B.CreateAlloca(ArrayType::get(B.getInt8Ty(), MostGranules * Bytes));
  Slot->setAlignment(Align(16));
  auto Cast = [&](llvm::Value *V, Type *To) {
    return V->getType() == To ? V : castPredicate(B, V, To);
  };
  B.SetInsertPoint(After);
  B.CreateAlignedStore(Cast(&Value, Stored), Slot, Slot->getAlign());
  // A phi must get one value from a block that it lists twice.
  SmallDenseMap<Instruction *, llvm::Value *> Reloads;
  for (Use *U : Uses) {
    llvm::Value *&Reload = Reloads[placeOf(*U)];
    B.SetInsertPoint(placeOf(*U));
    if (!Reload)
      Reload = Cast(B.CreateAlignedLoad(Stored, Slot, Slot->getAlign()), Ty);
    U->set(Reload);
  }
}

namespace {
struct CoroutineFrame final : Workaround {
  ArrayRef<StringLiteral> guardedPasses() const override {
    static constexpr StringLiteral Passes[] = {"CoroSplitPass"};
    return Passes;
  }

  Afterwards beforePass(Function &F) const override {
    if (!F.isPresplitCoroutine())
      return nullptr;
    SmallVector<Instruction *> Scalable;
    for (Instruction &I : instructions(F))
      if (I.getType()->isScalableTy() && !I.getType()->isTargetExtTy())
        Scalable.push_back(&I);
    for (Instruction *I : Scalable) {
      SmallVector<Use *> Crossing(
          make_pointer_range(make_filter_range(I->uses(), crossesSuspension)));
      if (auto After = I->getInsertionPointAfterDef();
          After && !Crossing.empty())
        spill(*I, Crossing, *After);
    }
    return nullptr;
  }
};
} // namespace

SVEFOLD_WORKAROUND(CoroutineFrame);

} // namespace svefold
