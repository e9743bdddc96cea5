// The subcommands of svefold. Each is one file that defines a Command and
// attaches its options to it with cl::sub; nothing else lists them.

#ifndef SVEFOLD_TOOLS_SVEFOLD_COMMAND_H
#define SVEFOLD_TOOLS_SVEFOLD_COMMAND_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Error.h"
#include <string>

namespace svefold {

struct Command : llvm::cl::SubCommand {
  /// Takes the arguments after `--` and gives the exit status. An error is
  /// printed as one line, with status 2.
  using Action = llvm::Expected<int> (*)(llvm::ArrayRef<std::string> Flags);

  /// Without a \p Summary, it is not listed.
  Command(llvm::StringRef Name, llvm::StringRef Summary, Action Run,
          llvm::StringRef Example = "");

  Action Run;
  /// Command lines for the end of --help.
  llvm::StringRef Example;
};

} // namespace svefold

#endif
