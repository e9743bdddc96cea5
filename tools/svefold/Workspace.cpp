#include "tools/svefold/Workspace.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include <csignal>

using namespace llvm;

namespace svefold {

Expected<std::string> readFile(const Twine &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

std::optional<Language> languageOf(StringRef File) {
  StringRef Extension = sys::path::extension(File);
  if (is_contained({".c", ".i"}, Extension))
    return Language::C;
  if (is_contained({".cpp", ".cc", ".cxx", ".c++", ".c", ".ii", ".ll", ".bc"},
                   Extension.lower()))
    return Language::CXX;
  return std::nullopt;
}

Error checkSources(ArrayRef<std::string> Files, ArrayRef<std::string> Flags) {
  if (Files.empty())
    return createStringError("no source file given");
  bool NamesLanguage =
      any_of(Flags, [](StringRef F) { return F.starts_with("-x"); });
  for (const std::string &File : Files) {
    if (Error Unreadable = readFile(File).takeError())
      return Unreadable;
    if (!NamesLanguage && !languageOf(File))
      return createStringError("'" + File +
                               "' is not named as a C, C++ or LLVM IR file");
  }
  return Error::success();
}

/// LLVM's RemoveFileOnSignal does not take folders.
static void removeOnSignal(StringRef Folder) {
  static std::string Doomed;
  Doomed = Folder;
  auto RemoveAndStop = [](int Signal) {
    (void)sys::fs::remove_directories(Doomed);
    signal(Signal, SIG_DFL);
    raise(Signal);
  };
  for (int Signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM})
    if (signal(Signal, RemoveAndStop) == SIG_IGN)
      signal(Signal, SIG_IGN);
}

Expected<std::unique_ptr<Workspace>> Workspace::create() {
  SmallString<128> Folder;
  if (std::error_code Failure =
          sys::fs::createUniqueDirectory("svefold", Folder))
    return createFileError(Folder, Failure);
  removeOnSignal(Folder);
  return std::unique_ptr<Workspace>(new Workspace(Folder));
}

Workspace::~Workspace() { (void)sys::fs::remove_directories(Folder); }

std::string Workspace::path(const Twine &Name) const {
  return (Folder + "/" + Name).str();
}

Error Workspace::compile(Compiler Which, CommandLine Arguments,
                         StringRef Output) const {
  append_values(Arguments, "-o", path(Output));
  Expected<CommandLine> Command = clangCommand(Which, Language::C, Arguments);
  if (!Command)
    return Command.takeError();
  if (sys::ExecuteAndWait(Command->front(),
                          SmallVector<StringRef>(ArrayRef(*Command))) != 0)
    return createStringError(Which == Compiler::Stock
                                 ? "the compile without SVEFold failed"
                                 : "the compile failed");
  return Error::success();
}

} // namespace svefold
