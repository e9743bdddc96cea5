// Runs the plugin's pipeline in this process, where its steps can be watched.

#ifndef SVEFOLD_TOOLS_SVEFOLD_VERIFY_OPTIMISER_H
#define SVEFOLD_TOOLS_SVEFOLD_VERIFY_OPTIMISER_H

#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"

namespace svefold::verify {

/// As clang would with \p Flags: their -O level and their -svefold options
/// count.
llvm::Error optimiseWith(llvm::Module &M, llvm::ArrayRef<std::string> Flags,
                         llvm::PassInstrumentationCallbacks &Callbacks);

} // namespace svefold::verify

#endif
