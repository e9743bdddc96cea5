#include "tools/svefold/Workspace.h"
#include "tools/driver/NativeBuild.h"
#include "tools/svefold/Process.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace svefold {

Expected<std::string> readFile(const Twine &Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  return (*Buffer)->getBuffer().str();
}

Expected<std::string> findLibrary(StringRef Name) {
  Expected<std::string> Plugin = findPlugin();
  if (!Plugin)
    return Plugin.takeError();
  std::string Path = (sys::path::parent_path(*Plugin) + "/" + Name).str();
  if (!sys::fs::exists(Path))
    return createStringError("cannot find " + Path);
  return Path;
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

Expected<std::unique_ptr<Workspace>> Workspace::create(StringRef Keep) {
  SmallString<128> Folder(Keep);
  std::error_code Failure =
      Keep.empty() ? sys::fs::createUniqueDirectory("svefold", Folder)
                   : sys::fs::create_directories(Keep);
  if (!Failure && !sys::fs::is_directory(Folder))
    Failure = make_error_code(std::errc::not_a_directory);
  if (Failure || (Failure = sys::fs::make_absolute(Folder)))
    return createFileError(Folder, Failure);
  if (Keep.empty())
    removeOnSignal(Folder);
  return std::unique_ptr<Workspace>(new Workspace(Folder, !Keep.empty()));
}

Workspace::~Workspace() {
  if (!Kept)
    (void)sys::fs::remove_directories(Folder);
}

std::string Workspace::path(const Twine &Name) const {
  return (Folder + "/" + Name).str();
}

Error Workspace::compile(Compiler Which, CommandLine Arguments,
                         StringRef Output) const {
  append_values(Arguments, "-o", path(Output));
  if (asksForNativeBuild(Arguments)) {
    Expected<int> Status = buildNatively(Language::C, Arguments);
    return Status && *Status ? createStringError("the native compile failed")
                             : Status.takeError();
  }
  Expected<CommandLine> Command = clangCommand(Which, Language::C, Arguments);
  if (!Command)
    return Command.takeError();
  Process Clang{*Command};
  Clang.Input = "/dev/null";
  Expected<Ending> End = execute(Clang);
  if (!End)
    return End.takeError();
  if (End->status())
    return createStringError(Which == Compiler::Stock
                                 ? "the compile without SVEFold failed"
                                 : "the compile failed");
  return Error::success();
}

} // namespace svefold
