// The order in which a function's blocks are executed symbolically, and the
// branches whose sides are too unlike to be merged.

#ifndef SVEFOLD_TOOLS_VERIFIER_EXECUTE_FLOW_H
#define SVEFOLD_TOOLS_VERIFIER_EXECUTE_FLOW_H

#include "llvm/Analysis/LoopInfo.h"
#include <map>

namespace svefold::verify {

struct Flow {
  llvm::LoopInfo Loops;
  bool IsReducible = true;
  /// It has a loop or a call with unknown effects, or calls what has.
  bool Forks = true;
  /// For each loop, and for null: its own blocks and its children's headers.
  llvm::DenseMap<const llvm::Loop *, std::vector<llvm::BasicBlock *>> Order;
  /// The blocks whose branch has a loop, a way out of one, or such a call on
  /// one of its sides.
  llvm::SmallPtrSet<const llvm::BasicBlock *, 8> Forking;
};

class Flows {
public:
  /// Puts \p F into LCSSA form the first time.
  const Flow &of(llvm::Function &F);
  /// The headers of the loops of every function seen so far.
  std::vector<const llvm::BasicBlock *> Headers;

private:
  bool forks(llvm::BasicBlock &Block);

  std::map<const llvm::Function *, Flow> Known;
};

/// The body that \p Call runs, if it is known.
llvm::Function *bodyOf(const llvm::CallBase &Call);
/// Whether all that is known of \p Call is that it may do anything.
bool hasUnknownEffects(const llvm::CallBase &Call);
/// Whether \p Call is assembly with no text, which gives its one argument back
/// or nothing. It only stops optimisers.
bool isEmptyAssembly(const llvm::CallBase &Call);
/// The intrinsic that does what the C library's function of this call does.
llvm::Intrinsic::ID intrinsicFor(const llvm::CallBase &Call);

} // namespace svefold::verify

#endif
