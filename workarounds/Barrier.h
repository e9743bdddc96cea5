// Hides a value from the optimiser and the back end, by passing it through an
// empty inline assembly statement.

#ifndef SVEFOLD_WORKAROUNDS_BARRIER_H
#define SVEFOLD_WORKAROUNDS_BARRIER_H

#include "llvm/IR/IRBuilder.h"

namespace svefold {

/// Whether a value of type \p Ty lives in one register that assembly can name.
bool canHide(const llvm::Type *Ty);

/// Emits \p V behind a barrier, which carries the attribute \p Purpose. An
/// \p Ordered one keeps its place among calls.
llvm::CallInst *hide(llvm::IRBuilderBase &B, llvm::Value *V,
                     llvm::StringRef Purpose, bool Ordered = false);

bool isBarrier(const llvm::Value *V, llvm::StringRef Purpose);
void removeBarriers(llvm::Function &F, llvm::StringRef Purpose);

} // namespace svefold

#endif
