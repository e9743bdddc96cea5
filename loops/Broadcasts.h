// Broadcasts a scalar from where it already is. InstCombine undoes both of
// these, and each says whether the block changed.

#ifndef SVEFOLD_LOOPS_BROADCASTS_H
#define SVEFOLD_LOOPS_BROADCASTS_H

#include "llvm/IR/BasicBlock.h"

namespace svefold {

/// Loads floating-point constants with `ld1r` where the vector pipes are busy.
///
/// For Neoverse V1, LLVM loads the scalar and then broadcasts it, because
/// `ld1r` can use only two of the three load pipes. That suits a matrix
/// product, which is bound by its loads. A polynomial is bound by the two
/// vector pipes, and there each broadcast takes the place of a multiply-add.
bool broadcastFromMemory(llvm::BasicBlock &Block, bool InLoop);

/// Takes an integer `lasta` or `lastb` that is broadcast again as a float, so
/// that it does not go to a general register and back.
bool broadcastFromLanes(llvm::BasicBlock &Block);

} // namespace svefold

#endif
