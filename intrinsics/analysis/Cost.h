// What operations cost once they are AArch64 instructions.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_COST_H
#define SVEFOLD_INTRINSICS_ANALYSIS_COST_H

#include "intrinsics/Operation.h"
#include "intrinsics/Target.h"

namespace svefold {

struct Cost {
  /// Paid each time the code runs.
  unsigned Work = 0;
  /// Constants and `ptrue`s, which leave loops.
  unsigned Setup = 0;

  unsigned total() const { return Work + Setup; }
  Cost &operator+=(Cost Other) {
    Work += Other.Work;
    Setup += Other.Setup;
    return *this;
  }
};

/// The operand of \p Op that its instruction encodes as an immediate, if any.
std::optional<unsigned> immediateOperand(const Operation &Op);
/// Whether the best instruction for \p Op takes a governing predicate.
bool needsPredicate(const Operation &Op, const Target &T);
/// How many instructions put the constant \p C in a register.
unsigned materialisationCost(const llvm::Constant &C);

/// Whether \p I only renames, regroups or narrows registers, and so leaves no
/// instruction.
bool costsNothing(const llvm::Instruction &I);

/// Whether the back end zeroes the bits between the lanes of \p P for nothing.
bool widensFreely(llvm::Value *P);

/// The cost of \p Code, with each constant that it needs counted once.
Cost costOf(llvm::ArrayRef<llvm::Instruction *> Code, const Target &T);

} // namespace svefold

#endif
