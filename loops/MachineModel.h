// Generates code for a throw-away function and runs LLVM's MCA on one loop.

#ifndef SVEFOLD_LOOPS_MACHINEMODEL_H
#define SVEFOLD_LOOPS_MACHINEMODEL_H

#include "llvm/IR/BasicBlock.h"
#include "llvm/Support/Error.h"
#include "llvm/Target/TargetMachine.h"

namespace svefold {

/// The back end for the CPU that \p F is tuned for.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
machineFor(const llvm::Function &F);

/// Modelled cycles for an iteration of the innermost loop that \p Header heads,
/// as if all its blocks ran. Ruins the module.
llvm::Expected<double> modelLoop(llvm::BasicBlock &Header,
                                 llvm::TargetMachine &TM);

} // namespace svefold

#endif
