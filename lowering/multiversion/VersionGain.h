// Decides whether a fixed-length version is worth its dispatch and its size.

#ifndef SVEFOLD_LOWERING_MULTIVERSION_VERSIONGAIN_H
#define SVEFOLD_LOWERING_MULTIVERSION_VERSIONGAIN_H

#include "llvm/IR/PassManager.h"

namespace svefold {

/// Compares two optimised forms of one function, both run at \p VScale.
bool gainsOver(llvm::Function &Version, llvm::Function &Agnostic,
               unsigned VScale, llvm::FunctionAnalysisManager &FAM);

} // namespace svefold

#endif
