// Finds the functions during which the thread's vector length may change.

#ifndef SVEFOLD_LOWERING_MULTIVERSION_LENGTHCHANGES_H
#define SVEFOLD_LOWERING_MULTIVERSION_LENGTHCHANGES_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/PassManager.h"

namespace svefold {

/// Only the kernel changes the length, so these are the functions of \p M that
/// may reach a system call, or code that cannot be seen, and come back.
llvm::SetVector<const llvm::Function *>
findLengthChangers(llvm::Module &M, llvm::FunctionAnalysisManager &FAM);

} // namespace svefold

#endif
