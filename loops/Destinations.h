// Gives each merging operation whose old destination nobody wants a register
// that is ready when its operand is.
//
// A convert has no form but the merging one, so it waits for whatever last
// wrote its destination. The register allocator does not know that, and in a
// loop it tends to pick the result of the iteration before.

#ifndef SVEFOLD_LOOPS_DESTINATIONS_H
#define SVEFOLD_LOOPS_DESTINATIONS_H

#include "llvm/IR/BasicBlock.h"

namespace svefold {

/// InstCombine undoes this. Says whether \p Block changed.
bool chooseDestinations(llvm::BasicBlock &Block);

} // namespace svefold

#endif
