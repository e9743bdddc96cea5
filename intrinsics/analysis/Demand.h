// Which lanes of a value its users see.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_DEMAND_H
#define SVEFOLD_INTRINSICS_ANALYSIS_DEMAND_H

#include "llvm/IR/Instruction.h"

namespace svefold {

/// A predicate that covers every lane of \p I that any user sees; null if that
/// may be all. It need not dominate \p I.
llvm::Value *demandedLanes(llvm::Instruction &I);

} // namespace svefold

#endif
