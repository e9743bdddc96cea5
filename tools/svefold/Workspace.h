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
/// A file that was built or installed beside the plugin.
llvm::Expected<std::string> findLibrary(llvm::StringRef Name);

class Workspace {
public:
  /// With \p Keep, it is that folder, and stays.
  static llvm::Expected<std::unique_ptr<Workspace>>
  create(llvm::StringRef Keep = "");
  ~Workspace();

  std::string path(const llvm::Twine &Name) const;
  bool isKept() const { return Kept; }

  /// Compiles with \p Arguments into the file \p Output of this folder.
  /// Each input keeps its own language. Messages go to standard error.
  llvm::Error compile(Compiler Which, CommandLine Arguments,
                      llvm::StringRef Output) const;

private:
  Workspace(llvm::StringRef Folder, bool Kept) : Folder(Folder), Kept(Kept) {}
  std::string Folder;
  bool Kept;
};

} // namespace svefold

#endif
