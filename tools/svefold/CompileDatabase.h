// Reads compile_commands.json.

#ifndef SVEFOLD_TOOLS_SVEFOLD_COMPILEDATABASE_H
#define SVEFOLD_TOOLS_SVEFOLD_COMPILEDATABASE_H

#include "tools/driver/Toolchain.h"

namespace svefold {

struct Compilation {
  std::string Directory;
  std::string File;
  /// Without the compiler, the inputs, and flags that name or add outputs.
  CommandLine Flags;
};

/// The entries that compile C, C++ or LLVM IR to code. \p Path is the database
/// or its folder.
llvm::Expected<std::vector<Compilation>>
readCompileDatabase(llvm::StringRef Path);

/// Removes from \p Flags, and gives, those that clang refuses when it compiles
/// \p File for AArch64. The build may be GCC's, or for another target.
llvm::Expected<CommandLine> dropForeignFlags(CommandLine &Flags,
                                             llvm::StringRef File);

/// The nearest database in a folder above \p File or in its build/, or "".
std::string findCompileDatabase(llvm::StringRef File);

/// How to compile \p Sources, or with none, all that \p Database lists. Given
/// neither a database nor \p Flags, it uses the nearest database.
llvm::Expected<std::vector<Compilation>>
chooseCompilations(llvm::ArrayRef<std::string> Sources,
                   const std::string &Database,
                   llvm::ArrayRef<std::string> Flags);

} // namespace svefold

#endif
