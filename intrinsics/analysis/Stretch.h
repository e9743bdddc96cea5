// The code that may run between two instructions. If it holds a loop, one SSA
// value there stands for another value in each iteration, and what is known of
// one iteration says nothing of two.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_STRETCH_H
#define SVEFOLD_INTRINSICS_ANALYSIS_STRETCH_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Dominators.h"
#include <optional>

namespace svefold {

class Stretch {
public:
  /// \p From must dominate \p To, or lead to it through blocks with one
  /// successor. Nothing if the stretch has more than \p Limit instructions.
  static std::optional<Stretch> between(llvm::Instruction &From,
                                        llvm::Instruction &To,
                                        const llvm::DominatorTree &Dominators,
                                        unsigned Limit);

  /// The instructions that may read or write memory.
  llvm::ArrayRef<llvm::Instruction *> accesses() const { return Accesses; }
  bool hasCycle() const { return Cyclic; }
  /// Whether \p V may be computed more than once along the stretch.
  bool mayRecompute(const llvm::Value *V) const;
  /// Whether a `restrict` scope may start anew in the middle.
  bool reopensScopes() const { return Cyclic && DeclaresScopes; }

private:
  bool add(llvm::BasicBlock::iterator Begin, llvm::BasicBlock::iterator End);
  bool findCycle() const;

  llvm::SmallVector<llvm::Instruction *, 8> Accesses;
  /// The blocks that lie wholly inside.
  llvm::SmallSetVector<llvm::BasicBlock *, 8> Blocks;
  unsigned Budget = 0;
  bool Cyclic = false, DeclaresScopes = false;
};

} // namespace svefold

#endif
