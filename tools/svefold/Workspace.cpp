#include "tools/svefold/Workspace.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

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

Expected<Language> sourceLanguage(StringRef File) {
  if (File.empty())
    return createStringError("no source file given");
  if (Error Unreadable = readFile(File).takeError())
    return Unreadable;
  if (std::optional<Language> Lang = languageOf(File))
    return *Lang;
  return createStringError("'" + File +
                           "' is not named as a C, C++ or LLVM IR file");
}

Expected<std::unique_ptr<Workspace>> Workspace::create() {
  SmallString<128> Folder;
  if (std::error_code Failure =
          sys::fs::createUniqueDirectory("svefold", Folder))
    return createStringError("cannot create a temporary folder: " +
                             Failure.message());
  return std::unique_ptr<Workspace>(new Workspace(Folder));
}

Workspace::~Workspace() { (void)sys::fs::remove_directories(Folder); }

std::string Workspace::path(const Twine &Name) const {
  return (Folder + "/" + Name).str();
}

Error Workspace::compile(Compiler Which, Language Lang, CommandLine Arguments,
                         StringRef Output) const {
  append_values(Arguments, "-o", path(Output));
  Expected<CommandLine> Command = clangCommand(Which, Lang, Arguments);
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
