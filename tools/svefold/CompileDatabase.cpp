#include "tools/svefold/CompileDatabase.h"
#include "tools/svefold/JSON.h"
#include "tools/svefold/Text.h"
#include "tools/svefold/Workspace.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace svefold {

static constexpr StringLiteral DatabaseName = "compile_commands.json";

static std::string absolute(StringRef Directory, StringRef Path) {
  SmallString<256> Result(Path);
  sys::path::make_absolute(Directory, Result);
  return std::string(Result);
}

static CommandLine flagsOf(ArrayRef<std::string> Words, const Compilation &C) {
  // The compiler may follow a launcher such as ccache.
  auto Program =
      Words.take_until([](StringRef W) { return W.starts_with("-"); });
  CommandLine Flags;
  if (languageOf(C.File) == Language::C && any_of(Program, [](StringRef W) {
        return sys::path::filename(W).contains("++");
      }))
    Flags.push_back("-xc++");
  for (size_t I = Program.size(); I < Words.size(); ++I) {
    StringRef Word = Words[I];
    std::string Path = absolute(C.Directory, Word);
    bool IsInput = sys::fs::equivalent(Path, C.File) ||
                   (languageOf(Word) && sys::fs::is_regular_file(Path) && I &&
                    Words[I - 1] != "-include");
    if (is_contained({"-o", "-MF", "-MT", "-MQ", "-MJ"}, Word))
      ++I;
    // CMake's precompiled header may be unbuilt, and fits only the build's own
    // flags. CMake includes its source too.
    else if (Words.slice(I).take_front(2).equals({"-Xclang", "-include-pch"}))
      I += 3;
    else if (!IsInput && !is_contained({"-c", "--", "-emit-llvm"}, Word) &&
             !Word.starts_with("-M") && !Word.starts_with("-Wp,-M") &&
             !Word.starts_with("-save-temps"))
      Flags.emplace_back(Word);
  }
  return Flags;
}

static bool emitsCode(const Compilation &C) {
  return languageOf(C.File) && none_of(C.Flags, [](StringRef F) {
           return F == "c-header" || F == "c++-header";
         });
}

/// Leaves the whole command in the flags.
static bool fromJSON(const json::Value &Entry, Compilation &C, json::Path P) {
  json::ObjectMapper Fields(Entry, P);
  std::optional<CommandLine> Arguments;
  std::string Command;
  if (!Fields || !Fields.map("directory", C.Directory) ||
      !Fields.map("file", C.File) || !Fields.map("arguments", Arguments) ||
      (!Arguments && !Fields.map("command", Command)))
    return false;
  C.Flags = Arguments ? *Arguments : splitCommand(Command);
  return true;
}

Expected<std::vector<Compilation>> readCompileDatabase(StringRef Path) {
  SmallString<256> File(Path);
  if (sys::fs::is_directory(File))
    sys::path::append(File, DatabaseName);
  Expected<json::Value> Value = readJSON(File);
  if (!Value)
    return Value.takeError();
  std::vector<Compilation> Entries;
  if (json::Path::Root Root("entry"); !fromJSON(*Value, Entries, Root))
    return createFileError(File, Root.getError());
  if (std::error_code Failure = sys::fs::make_absolute(File))
    return createFileError(File, Failure);
  for (Compilation &C : Entries) {
    C.Directory = absolute(sys::path::parent_path(File), C.Directory);
    C.File = absolute(C.Directory, C.File);
    Expected<CommandLine> Words = expandResponseFiles(C.Flags, C.Directory);
    if (!Words)
      return Words.takeError();
    C.Flags = flagsOf(*Words, C);
  }
  erase_if(Entries, std::not_fn(emitsCode));
  return Entries;
}

/// Whether the clang error \p Message is about \p Flag. It quotes the whole
/// flag, or its option and perhaps its value.
static bool rejects(StringRef Message, StringRef Flag) {
  auto Quotes = [&](const Twine &Text) {
    return Message.contains(("'" + Text + "'").str());
  };
  auto [Option, Value] = Flag.split('=');
  return Flag.starts_with("-") &&
         (Quotes(Flag) ||
          (Quotes(Option + "=") &&
           (Quotes(Value) || !Message.contains("unsupported argument"))));
}

Expected<CommandLine> dropForeignFlags(CommandLine &Flags, StringRef File) {
  CommandLine Dropped;
  // Clang's driver lets these through, and its compiler then fails.
  erase_if(Flags, [&](StringRef Flag) {
    bool Fails = Flag.starts_with("-mfpmath=") || Flag.starts_with("-fplugin");
    if (Fails)
      Dropped.emplace_back(Flag);
    return Fails;
  });
  // Clang finds some errors only once others are gone.
  for (size_t Before = 0; Before != Flags.size();) {
    Before = Flags.size();
    CommandLine Arguments = Flags;
    append_values(Arguments, "-###", "-fno-color-diagnostics", "-c",
                  File.str());
    auto Command = clangCommand(Compiler::Stock, Language::C, Arguments);
    Expected<Captured> Answer =
        Command ? capture(*Command) : Command.takeError();
    if (!Answer)
      return Answer.takeError();
    for (StringRef Line : split(Answer->Output, '\n')) {
      StringRef Message =
          Line.split(": error: ").second.split("; did you").first;
      erase_if(Flags, [&](const std::string &Flag) {
        if (Line.starts_with(" ") || !rejects(Message, Flag))
          return false;
        Dropped.push_back(Flag);
        return true;
      });
    }
  }
  return Dropped;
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

static Expected<Compilation>
compilationOf(const std::string &File, const std::string &Database,
              bool HasFlags, StringMap<std::vector<Compilation>> &Databases) {
  std::string Path = Database;
  if (Path.empty() && !HasFlags)
    Path = findCompileDatabase(File);
  if (!Path.empty()) {
    auto [Entries, IsNew] = Databases.try_emplace(Path);
    if (IsNew)
      if (Error Failure = readCompileDatabase(Path).moveInto(Entries->second))
        return Failure;
    for (const Compilation &C : Entries->second)
      if (sys::fs::equivalent(C.File, File))
        return C;
    if (!Database.empty())
      return createStringError(Path + " has no entry for " + File);
  }
  SmallString<256> Here;
  if (std::error_code Failure = sys::fs::current_path(Here))
    return createFileError(".", Failure);
  return Compilation{std::string(Here), File, {}};
}

Expected<std::vector<Compilation>>
chooseCompilations(ArrayRef<std::string> Sources, const std::string &Database,
                   ArrayRef<std::string> Flags) {
  if (Sources.empty() && !Database.empty()) {
    auto All = readCompileDatabase(Database);
    if (All && All->empty())
      return createStringError(Database + " lists no C, C++ or LLVM IR file");
    return All;
  }
  if (Error Unusable = checkSources(Sources, Flags))
    return Unusable;
  std::vector<Compilation> Chosen;
  StringMap<std::vector<Compilation>> Databases;
  for (const std::string &File : Sources)
    if (Error Failure = compilationOf(File, Database, !Flags.empty(), Databases)
                            .moveInto(Chosen.emplace_back()))
      return Failure;
  return Chosen;
}

} // namespace svefold
