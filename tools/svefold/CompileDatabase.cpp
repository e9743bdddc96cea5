#include "tools/svefold/CompileDatabase.h"
#include "tools/svefold/Workspace.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace svefold {

static constexpr StringLiteral DatabaseName = "compile_commands.json";

static std::string absolute(StringRef Directory, StringRef Path) {
  SmallString<256> Result(Path);
  sys::path::make_absolute(Directory, Result);
  return std::string(Result);
}

static CommandLine tokenise(StringRef Command) {
  BumpPtrAllocator Memory;
  StringSaver Strings(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Command, Strings, Words);
  return CommandLine(Words.begin(), Words.end());
}

static CommandLine flagsOf(ArrayRef<std::string> Words, const Compilation &C) {
  // The compiler may follow a launcher such as ccache.
  Words = Words.drop_until(
      [](StringRef W) { return W.starts_with("-") || W.starts_with("@"); });
  CommandLine Flags;
  for (size_t I = 0; I < Words.size(); ++I) {
    StringRef Word = Words[I];
    if (is_contained({"-o", "-MF", "-MT", "-MQ", "-MJ"}, Word))
      ++I;
    else if (!is_contained({"-c", "--"}, Word) && !Word.starts_with("-M") &&
             !Word.starts_with("-Wp,-M") && !Word.starts_with("-save-temps") &&
             !sys::fs::equivalent(absolute(C.Directory, Word), C.File))
      Flags.emplace_back(Word);
  }
  return Flags;
}

static bool fromJSON(const json::Value &Entry, Compilation &C, json::Path P) {
  json::ObjectMapper Fields(Entry, P);
  std::optional<CommandLine> Arguments;
  std::string Command;
  if (!Fields || !Fields.map("directory", C.Directory) ||
      !Fields.map("file", C.File) || !Fields.map("arguments", Arguments) ||
      (!Arguments && !Fields.map("command", Command)))
    return false;
  C.File = absolute(C.Directory, C.File);
  C.Flags = flagsOf(Arguments ? *Arguments : tokenise(Command), C);
  return true;
}

Expected<std::vector<Compilation>> readCompileDatabase(StringRef Path) {
  SmallString<256> File(Path);
  if (sys::fs::is_directory(File))
    sys::path::append(File, DatabaseName);
  Expected<std::string> Text = readFile(File);
  if (!Text)
    return Text.takeError();
  auto Entries = json::parse<std::vector<Compilation>>(*Text, "entry");
  if (!Entries)
    return createFileError(File, Entries.takeError());
  return Entries;
}

std::string findCompileDatabase(StringRef File) {
  SmallString<256> Real;
  if (sys::fs::real_path(File, Real))
    return "";
  for (StringRef Folder = sys::path::parent_path(Real); !Folder.empty();
       Folder = sys::path::parent_path(Folder))
    for (StringRef Below : {"/", "/build/"})
      if (sys::fs::exists(Folder + Below + DatabaseName))
        return (Folder + Below + DatabaseName).str();
  return "";
}

} // namespace svefold
