// A temporary folder, and the compiles that write into it.

#ifndef SVEFOLD_TOOLS_SVEFOLD_WORKSPACE_H
#define SVEFOLD_TOOLS_SVEFOLD_WORKSPACE_H

#include "tools/driver/ClangCommand.h"
#include <memory>
#include <optional>

namespace svefold {

/// Goes by the name. LLVM IR counts as C++, whose runtime it may need.
std::optional<Language> languageOf(llvm::StringRef File);
/// Why \p Files cannot be compiled with \p Flags, if so.
llvm::Error checkSources(llvm::ArrayRef<std::string> Files,
                         llvm::ArrayRef<std::string> Flags = {});

llvm::Expected<std::string> readFile(const llvm::Twine &Path);

class Workspace {
public:
  static llvm::Expected<std::unique_ptr<Workspace>> create();
  ~Workspace();

  std::string path(const llvm::Twine &Name) const;

  /// Compiles with \p Arguments into the file \p Output of this folder.
  /// Each input keeps its own language. Messages go to standard error.
  llvm::Error compile(Compiler Which, CommandLine Arguments,
                      llvm::StringRef Output) const;

private:
  explicit Workspace(llvm::StringRef Folder) : Folder(Folder) {}
  std::string Folder;
};

} // namespace svefold

#endif
