// Does a lane-wise operation on vectors of any size in scalable vectors of one.

#ifndef SVEFOLD_WORKAROUNDS_PIECES_H
#define SVEFOLD_WORKAROUNDS_PIECES_H

#include "llvm/IR/IRBuilder.h"

namespace svefold {

using PieceEmitter =
    llvm::function_ref<llvm::Value *(llvm::ArrayRef<llvm::Value *>)>;

/// Cuts \p Operands into pieces, puts each in the low lanes of a scalable
/// vector of \p PerGranule lanes, and joins what \p Emit makes of those.
llvm::Value *inScalablePieces(llvm::IRBuilderBase &B,
                              llvm::ArrayRef<llvm::Value *> Operands,
                              unsigned PerGranule, PieceEmitter Emit);

} // namespace svefold

#endif
