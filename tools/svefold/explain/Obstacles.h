// Names whatever turned some of SVEFold's work off in a function.

#ifndef SVEFOLD_TOOLS_SVEFOLD_EXPLAIN_OBSTACLES_H
#define SVEFOLD_TOOLS_SVEFOLD_EXPLAIN_OBSTACLES_H

#include "llvm/IR/Function.h"

namespace svefold {

/// A sentence each, for \p F as \p Flags compiled it.
std::vector<std::string> obstaclesIn(const llvm::Function &F,
                                     llvm::ArrayRef<std::string> Flags);

} // namespace svefold

#endif
