// SVEFold's public API.

#ifndef SVEFOLD_SVEFOLD_H
#define SVEFOLD_SVEFOLD_H

#include "svefold/Intrinsics.h"
#include "svefold/Options.h"
#include "llvm/Support/Error.h"

namespace llvm {
class Module;
class PassBuilder;
class TargetMachine;
} // namespace llvm

namespace svefold {

/// Adds SVEFold to every optimising pipeline that \p PB builds, and lets it
/// parse the pass names. Fails, changing nothing, if \p Opts are invalid.
/// Two guards against stock LLVM's faults need \p PB to have instrumentation
/// callbacks.
llvm::Error registerPasses(llvm::PassBuilder &PB, const Options &Opts = {});

/// Runs LLVM's -O2 pipeline, with SVEFold in it, on \p M. Fails, changing
/// nothing, if \p Opts are invalid.
llvm::Error optimise(llvm::Module &M, llvm::TargetMachine &TM,
                     const Options &Opts = {});

} // namespace svefold

#endif
