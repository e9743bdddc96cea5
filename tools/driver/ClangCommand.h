// Turns a user's compiler arguments into a clang command.

#ifndef SVEFOLD_TOOLS_DRIVER_CLANGCOMMAND_H
#define SVEFOLD_TOOLS_DRIVER_CLANGCOMMAND_H

#include "tools/driver/Toolchain.h"

namespace svefold {

enum class Language { C, CXX };
enum class Compiler {
  Stock,  ///< Plain clang; SVEFold's options are dropped.
  SVEFold ///< clang with the plugin.
};

/// \p Arguments with a default for each of the target, the architecture and
/// the linker that they leave open.
llvm::Expected<CommandLine> clangCommand(Compiler Which, Language Lang,
                                         llvm::ArrayRef<std::string> Arguments);

} // namespace svefold

#endif
