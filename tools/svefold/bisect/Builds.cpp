#include "tools/svefold/bisect/Builds.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace svefold {

static bool fromJSON(const json::Value &Value, LoggedChange::Place &Place,
                     json::Path P) {
  json::ObjectMapper Fields(Value, P);
  return Fields && Fields.map("file", Place.File) &&
         Fields.map("line", Place.Line) &&
         Fields.map("function", Place.Function);
}

static bool fromJSON(const json::Value &Value, LoggedChange &C, json::Path P) {
  json::ObjectMapper Fields(Value, P);
  return Fields && Fields.map("kind", C.Kind) && Fields.map("name", C.Name) &&
         Fields.map("symbol", C.Symbol) && Fields.map("places", C.Places);
}

Error PartialBuilds::readLog(StringRef Path) {
  // A link without bitcode runs no passes.
  if (sys::fs::exists(Path)) {
    Expected<std::string> Log = readFile(Path);
    if (!Log)
      return Log.takeError();
    for (StringRef Line : split(*Log, '\n'))
      if (!Line.empty())
        if (Error Failure = json::parse<LoggedChange>(Line).moveInto(
                Changes.emplace_back()))
          return Failure;
  }
  Starts.push_back(Changes.size());
  return errorCodeToError(sys::fs::remove(Path));
}

Expected<std::string> PartialBuilds::build(std::optional<size_t> Count) {
  std::string Log = P.Work->path("changes.log");
  // A kept folder may hold that of a run which was stopped.
  (void)sys::fs::remove(Log);
  size_t Unit = 0;
  auto Limit = [&] {
    return std::clamp(*Count, Starts[Unit], Starts[Unit + 1]) - Starts[Unit];
  };
  auto Flags = [&]() -> CommandLine {
    if (!Count)
      return {"-mllvm", "-svefold-change-log=" + Log};
    return {"-w", "-mllvm", "-svefold-change-limit=" + utostr(Limit())};
  };

  CommandLine Files;
  for (const Input &File : P.Inputs) {
    if (File.Is != Input::Source) {
      Files.push_back(File.Path);
      continue;
    }
    bool IsWhole = !Count || *Count >= Starts[Unit + 1] ||
                   Starts[Unit] == Starts[Unit + 1];
    std::string Object =
        formatv("source{0}.{1}.o", Unit, IsWhole ? "all" : utostr(Limit()));
    if (Compiled.insert(Object).second)
      if (Error Failure =
              P.compile(File.Path, Object, Compiler::SVEFold, Flags()))
        return Failure;
    if (!Count)
      if (Error Failure = readLog(Log))
        return Failure;
    Files.push_back(P.Work->path(Object));
    ++Unit;
  }

  // Threads would number ThinLTO's changes differently each time.
  CommandLine Link = Flags();
  append_values(Link, "-flto-jobs=1", "-Wno-unused-command-line-argument");
  Link = P.linkArguments(Files, Link);
  Link.insert(Link.begin(), "-O2");
  std::string Name = Count ? "trial" : "optimised";
  if (Error Failure = P.Work->compile(Compiler::SVEFold, Link, Name))
    return Failure;
  if (!Count)
    if (Error Failure = readLog(Log))
      return Failure;
  return P.Work->path(Name);
}

} // namespace svefold
