// Generic IR that no row lowers to, but that InstCombine makes of what does.

#ifndef SVEFOLD_COMBINE_IDIOMS_GENERIC_H
#define SVEFOLD_COMBINE_IDIOMS_GENERIC_H

#include "combine/idioms/Expression.h"
#include "intrinsics/Target.h"

namespace svefold {

/// Whether writeGenericStep takes \p I.
bool isGenericStep(llvm::Instruction &I, const Target &Machine);
/// Whether a lane of such a step, or of a cast, may come from another lane.
bool crossesLanes(llvm::Value *V);
/// Appends what \p I makes of \p Args, the nodes of its operands.
unsigned writeGenericStep(Expression &E, llvm::Instruction &I,
                          llvm::ArrayRef<unsigned> Args);

} // namespace svefold

#endif
