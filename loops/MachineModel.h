// Generates code for a throw-away function and runs LLVM's MCA on one loop.

#ifndef SVEFOLD_LOOPS_MACHINEMODEL_H
#define SVEFOLD_LOOPS_MACHINEMODEL_H

#include "llvm/IR/BasicBlock.h"
#include "llvm/Support/Error.h"

namespace svefold {

/// Modelled cycles for an iteration of the innermost loop that \p Header heads,
/// on the function's CPU, as if all its blocks ran. Ruins the module.
llvm::Expected<double> modelLoop(llvm::BasicBlock &Header);

} // namespace svefold

#endif
