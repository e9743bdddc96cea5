// Which values an instruction may use.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_ORDER_H
#define SVEFOLD_INTRINSICS_ANALYSIS_ORDER_H

#include "llvm/IR/Dominators.h"
#include "llvm/IR/Instructions.h"

namespace svefold {

/// Whether \p V is sure to dominate \p User. Within a block it looks back a
/// bounded way, for \p V or a use of it: the dominator tree would number the
/// whole block again after each insertion.
inline bool isAvailable(const llvm::Value *V, const llvm::Instruction &User,
                        const llvm::DominatorTree &Dominators) {
  constexpr unsigned Window = 64;
  const auto *Def = llvm::dyn_cast<llvm::Instruction>(V);
  if (!Def || Def->getParent() != User.getParent())
    return Dominators.dominates(V, &User);
  if (llvm::isa<llvm::PHINode>(Def))
    return true;
  const llvm::Instruction *I = User.getPrevNode();
  for (unsigned Step = 0; I && !llvm::isa<llvm::PHINode>(I) && Step < Window;
       ++Step, I = I->getPrevNode())
    if (I == Def || llvm::is_contained(I->operands(), Def))
      return true;
  return false;
}

} // namespace svefold

#endif
