// A store of what was loaded from the same place is dropped if, by its alias
// tag, nothing between them wrote there. But a store may change the memory's
// type, so one whose tag is not the load's loses it.
//
// Needed by: LLVM 22.1
// Reproducers: whole_store_changes_type.c

#include "workarounds/Workaround.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static bool storesAsAnotherType(Instruction &I) {
  if (!isa<StoreInst>(I) && !match(&I, m_Intrinsic<Intrinsic::masked_store>()))
    return false;
  Value *Stored = I.getOperand(0);
  if (!Stored->getType()->isScalableTy())
    return false;
  match(Stored, m_BitCast(m_Value(Stored)));
  auto *Load = dyn_cast<Instruction>(Stored);
  return Load && Load->mayReadFromMemory() &&
         Load->getMetadata(LLVMContext::MD_tbaa) !=
             I.getMetadata(LLVMContext::MD_tbaa);
}

namespace {
struct RetypedStore final : Workaround {
  ArrayRef<StringLiteral> guardedPasses() const override {
    static constexpr StringLiteral Passes[] = {"EarlyCSEPass", "DSEPass"};
    return Passes;
  }

  Afterwards beforePass(Function &F) const override {
    for (Instruction &I : instructions(F))
      if (storesAsAnotherType(I))
        I.setMetadata(LLVMContext::MD_tbaa, nullptr);
    return nullptr;
  }
};
} // namespace

SVEFOLD_WORKAROUND(RetypedStore);

} // namespace svefold
