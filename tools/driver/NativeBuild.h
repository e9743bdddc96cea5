// Builds SVE code for the build machine; see docs/native.md. Clang's driver
// plans the jobs for the host, and each compile is then split in two: AArch64's
// front end, and the host's optimiser and back end.

#ifndef SVEFOLD_TOOLS_DRIVER_NATIVEBUILD_H
#define SVEFOLD_TOOLS_DRIVER_NATIVEBUILD_H

#include "tools/driver/ClangCommand.h"

namespace svefold {

/// Whether \p Arguments hold `--svefold-native`.
bool asksForNativeBuild(llvm::ArrayRef<std::string> Arguments);

/// Does what the compiler would with \p Arguments, and gives its exit status.
llvm::Expected<int> buildNatively(Language Lang,
                                  llvm::ArrayRef<std::string> Arguments);

} // namespace svefold

#endif
