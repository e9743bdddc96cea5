// svefold explain: what SVEFold did to each function of a file.

#include "tools/svefold/Command.h"
#include "tools/svefold/CompileDatabase.h"
#include "tools/svefold/Explanation.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace svefold;

static Expected<int> explain(ArrayRef<std::string> Flags);

static Command Explain("explain",
                       "Show the rules that fired, and the assembly beside "
                       "stock clang's",
                       explain);
static cl::opt<std::string> File(cl::Positional, cl::sub(Explain),
                                 cl::desc("[FILE] [-- compiler flags]"));
static cl::opt<std::string>
    Database("compile-commands", cl::sub(Explain), cl::value_desc("path"),
             cl::desc("Take flags from this compile_commands.json or build "
                      "folder; without FILE, explain all its files"));
static cl::alias ShortDatabase("p", cl::aliasopt(Database), cl::NotHidden,
                               cl::desc("The same as --compile-commands"));
static cl::opt<std::string>
    Only("function", cl::sub(Explain), cl::value_desc("text"),
         cl::desc("Only the functions whose name holds this text"));
static cl::opt<bool> AsJSON("json", cl::sub(Explain), cl::desc("Print JSON"));

static Expected<std::vector<Compilation>> chooseCompilations(bool HasFlags) {
  using Compilations = std::vector<Compilation>;
  if (File.empty() && !Database.empty()) {
    Expected<Compilations> All = readCompileDatabase(Database);
    if (All)
      erase_if(*All, [](const Compilation &C) {
        return !languageOf(C.File).has_value();
      });
    return All;
  }
  if (Error Unusable = sourceLanguage(File).takeError())
    return Unusable;
  std::string Path = Database;
  if (Path.empty() && !HasFlags)
    Path = findCompileDatabase(File);
  if (!Path.empty()) {
    Expected<Compilations> All = readCompileDatabase(Path);
    if (!All)
      return All.takeError();
    for (const Compilation &C : *All)
      if (sys::fs::equivalent(C.File, File))
        return Compilations{C};
    if (!Database.empty())
      return createStringError(Path + " has no entry for " + File);
  }
  return Compilations{{".", File, {}}};
}

static std::string modelledCPU(ArrayRef<std::string> Flags) {
  for (StringRef Option : {"-mtune=", "-mcpu="})
    for (StringRef Flag : reverse(Flags))
      if (Flag.consume_front(Option) && !Flag.starts_with("generic") &&
          !Flag.starts_with("native"))
        return Flag.split('+').first.str();
  return "neoverse-v2";
}

static Expected<std::vector<AssemblyFunction>>
assemblyOf(Compiler Which, const FileExplanation &Result,
           const CommandLine &Extra, const Workspace &Work) {
  Expected<Language> Lang = sourceLanguage(Result.File);
  if (!Lang)
    return Lang.takeError();
  CommandLine Arguments = Result.Flags;
  append_range(Arguments, Extra);
  append_values(Arguments, "-S", "-fno-lto", "-g0", "-fverbose-asm",
                "-Wno-override-module", "-Qunused-arguments", Result.File);
  if (Error Failure = Work.compile(Which, *Lang, Arguments, "code.s"))
    return createFileError(Result.File, std::move(Failure));
  Expected<std::string> Text = readFile(Work.path("code.s"));
  if (!Text)
    return Text.takeError();
  std::vector<AssemblyFunction> Functions = parseAssembly(*Text);
  erase_if(Functions, [](const AssemblyFunction &F) {
    return F.Name != Only && !StringRef(demangle(F.Name)).contains(Only);
  });
  if (Error Failure = modelLoops(Functions, Result.CPU, Work))
    return Failure;
  return Functions;
}

/// Leaves the current folder at that of \p C.
static Expected<FileExplanation> examine(const Compilation &C,
                                         ArrayRef<std::string> Flags,
                                         const Workspace &Work) {
  if (std::error_code Failure = sys::fs::set_current_path(C.Directory))
    return createFileError(C.Directory, Failure);
  FileExplanation Result{C.File, C.Flags};
  append_range(Result.Flags, Flags);
  if (none_of(Result.Flags, [](StringRef F) { return F.starts_with("-O"); }))
    Result.Flags.push_back("-O2");
  Result.CPU = modelledCPU(Result.Flags);

  std::string Record = Work.path("remarks");
  auto Folded =
      assemblyOf(Compiler::SVEFold, Result, remarkFlags(Record), Work);
  if (!Folded)
    return Folded.takeError();
  auto Stock = assemblyOf(Compiler::Stock, Result, {"-w"}, Work);
  if (!Stock)
    return Stock.takeError();
  Expected<std::string> Bytes = readFile(Record);
  if (!Bytes)
    return Bytes.takeError();
  auto Remarks = parseRemarks(*Bytes);
  if (!Remarks)
    return Remarks.takeError();

  MapVector<StringRef, FunctionExplanation> Functions;
  for (const AssemblyFunction &F : *Folded)
    Functions[F.Name].Folded = F;
  for (const AssemblyFunction &F : *Stock)
    Functions[F.Name].Stock = F;
  for (auto &[Symbol, F] : Functions) {
    F.Symbol = Symbol;
    F.Remarks = Remarks->lookup(Symbol);
    Result.Functions.push_back(std::move(F));
  }
  return Result;
}

static Expected<int> explain(ArrayRef<std::string> Flags) {
  auto Compilations = chooseCompilations(!Flags.empty());
  if (!Compilations)
    return Compilations.takeError();
  auto Work = Workspace::create();
  if (!Work)
    return Work.takeError();

  bool IsSweep = File.empty();
  int Status = 0;
  json::Array Files;
  for (auto [Index, C] : enumerate(*Compilations)) {
    if (IsSweep)
      errs() << formatv("[{0}/{1}] {2}\n", Index + 1, Compilations->size(),
                        C.File);
    Expected<FileExplanation> Result = examine(C, Flags, **Work);
    if (!Result && !IsSweep)
      return Result.takeError();
    if (!Result) {
      WithColor::error(errs(), "svefold")
          << toString(Result.takeError()) << '\n';
      Status = 2;
    } else if (!IsSweep && !Only.empty() && Result->Functions.empty()) {
      return createStringError(File + " emits no function named " + Only);
    } else if (AsJSON) {
      Files.push_back(toJSON(*Result));
    } else {
      print(*Result, outs());
      outs().flush();
    }
  }
  if (AsJSON)
    outs() << formatv("{0:2}\n",
                      json::Value(json::Object{{"files", std::move(Files)}}));
  return Status;
}
