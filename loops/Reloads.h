// Takes what a loop loads again and again from one place as constant.
//
// A bound in `this->n`, or anything that a lambda captures by reference, is
// loaded in every iteration, since a store might have changed it. Here such
// loads are copied to the preheader, for the plan and the all-true body. The
// plan then limits the body to the iterations whose stores miss them.

#ifndef SVEFOLD_LOOPS_RELOADS_H
#define SVEFOLD_LOOPS_RELOADS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Instructions.h"

namespace svefold {

class Reloads {
public:
  Reloads() = default;
  /// Makes the loop read the copies. Until it is split, the IR is fit only for
  /// planning; one of the two functions below must follow.
  Reloads(llvm::Loop &L, const llvm::DominatorTree &DT, llvm::LoopInfo &LI);

  /// Makes the loop read its own loads again.
  void restore();
  /// Also removes the copies.
  void abandon();

  /// The copies of the loads.
  llvm::ArrayRef<llvm::LoadInst *> loads() const { return Loads; }
  /// Conditions in the preheader. If one is true, the first iteration would
  /// overwrite a pointer that has been loaded, or leave before a load, and what
  /// follows must not run.
  llvm::ArrayRef<llvm::Instruction *> hazards() const { return Hazards; }

private:
  class Hoister;

  llvm::SmallVector<llvm::LoadInst *, 0> Loads;
  llvm::SmallVector<llvm::Instruction *, 0> Hazards, Added;
  llvm::SmallVector<std::pair<llvm::Use *, llvm::Value *>, 0> Redirected;
};

} // namespace svefold

#endif
