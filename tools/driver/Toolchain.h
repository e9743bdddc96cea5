// Finds the programs that the drivers and the svefold command start.

#ifndef SVEFOLD_TOOLS_DRIVER_TOOLCHAIN_H
#define SVEFOLD_TOOLS_DRIVER_TOOLCHAIN_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace svefold {

/// A program followed by its arguments.
using CommandLine = std::vector<std::string>;

/// A tool of the LLVM that SVEFold was built against.
llvm::Expected<std::string> findLLVMTool(llvm::StringRef Name,
                                         llvm::StringRef Package);
/// That LLVM's clang, or $SVEFOLD_CLANG if it has the same major version.
llvm::Expected<std::string> findClang();
/// The path of \p Name in \p Folder of the running program's build or
/// installation.
std::string besideThisProgram(llvm::StringRef Folder, llvm::StringRef Name);
/// The plugin that was built or installed with the running program.
llvm::Expected<std::string> findPlugin();

/// Replaces each `@FILE`, found from \p Directory, by the arguments in it.
llvm::Expected<CommandLine>
expandResponseFiles(llvm::ArrayRef<std::string> Arguments,
                    llvm::StringRef Directory = "");

struct Captured {
  int Status;
  std::string Output;
};
/// Runs \p Command without input; gathers its standard output and error.
llvm::Expected<Captured> capture(llvm::ArrayRef<std::string> Command);

} // namespace svefold

#endif
