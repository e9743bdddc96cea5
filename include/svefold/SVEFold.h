// SVEFold's public API.

#ifndef SVEFOLD_SVEFOLD_H
#define SVEFOLD_SVEFOLD_H

#include "svefold/Options.h"
#include "llvm/Support/Error.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace svefold {

/// Adds SVEFold to every optimising pipeline that \p PB builds, and lets it
/// parse the pass names. Fails, changing nothing, if \p Opts are invalid.
llvm::Error registerPasses(llvm::PassBuilder &PB, const Options &Opts = {});

} // namespace svefold

#endif
