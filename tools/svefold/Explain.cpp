// svefold explain: what SVEFold did to each function of a file.

#include "tools/svefold/Command.h"
#include "tools/svefold/CompileDatabase.h"
#include "tools/svefold/Explanation.h"
#include "tools/svefold/program/Lengths.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace svefold;

static Expected<int> explain(ArrayRef<std::string> Flags);

static Command Explain("explain",
                       "Show the rules that fired, and the assembly beside "
                       "stock clang's",
                       explain);
static cl::list<std::string> Sources(cl::Positional, cl::sub(Explain),
                                     cl::desc("[FILE...] [-- compiler flags]"));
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

static Expected<Compilation>
compilationOf(const std::string &File, bool HasFlags,
              StringMap<std::vector<Compilation>> &Databases) {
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

static Expected<std::vector<Compilation>>
chooseCompilations(ArrayRef<std::string> Flags) {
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
    if (Error Failure = compilationOf(File, !Flags.empty(), Databases)
                            .moveInto(Chosen.emplace_back()))
      return Failure;
  return Chosen;
}

static Expected<std::vector<AssemblyFunction>>
assemblyOf(Compiler Which, const FileExplanation &Result,
           const CommandLine &Extra, const Workspace &Work) {
  CommandLine Arguments = Result.Flags;
  // Remarks must name files that can be read.
  erase_if(Arguments, [](StringRef F) {
    return F.starts_with("-ffile-prefix-map=") ||
           F.starts_with("-fdebug-prefix-map=");
  });
  append_range(Arguments, Extra);
  append_values(Arguments, "-S", "-fno-lto", "-g0", "-fverbose-asm",
                "-Wno-error", "-Wno-override-module", "-Qunused-arguments",
                Result.File);
  if (Error Failure = Work.compile(Which, Arguments, "code.s"))
    return createFileError(Result.File, std::move(Failure));
  Expected<std::string> Text = readFile(Work.path("code.s"));
  if (!Text)
    return Text.takeError();
  std::vector<AssemblyFunction> Functions = parseAssembly(*Text);
  if (Functions.empty() && StringRef(*Text).contains("-- Begin function"))
    return createStringError("'" + Result.File +
                             "': the target is not AArch64 with ELF objects");
  erase_if(Functions, [](const AssemblyFunction &F) {
    return F.Name != Only && !StringRef(demangle(F.Name)).contains(Only);
  });
  if (Error Failure = modelLoops(Functions, Result.CPU, Work))
    return Failure;
  return Functions;
}

static void warn(StringRef File, StringRef Message) {
  WithColor::warning(errs(), "svefold") << File << ": " << Message << '\n';
}

/// Heeds what an IR file says of itself.
static void inspectModule(FileExplanation &Result) {
  LLVMContext Context;
  SMDiagnostic LeftToClang;
  auto M = getLazyIRFileModule(Result.File, LeftToClang, Context);
  if (!M)
    return;
  // Clang would compile it for the default target, whatever its byte order.
  const Triple &Target = M->getTargetTriple();
  if (!Target.empty() && Target.getArch() != Triple::aarch64)
    Result.Flags.insert(Result.Flags.begin(), "--target=" + Target.str());
  if (any_of(*M, [](const Function &F) { return F.hasOptNone(); }))
    warn(Result.File, "optnone functions are not optimised; emit the IR with "
                      "'-O2 -Xclang -disable-llvm-passes'");
}

/// Leaves the current folder at that of \p C.
static Expected<FileExplanation> examine(const Compilation &C,
                                         ArrayRef<std::string> Flags,
                                         const Workspace &Work) {
  if (std::error_code Failure = sys::fs::set_current_path(C.Directory))
    return createFileError(C.Directory, Failure);
  FileExplanation Result{C.File, C.Flags};
  append_range(Result.Flags, Flags);
  if (Error Unusable = checkSources(C.File, Result.Flags))
    return Unusable;
  auto IsLevel = [](StringRef F) { return F.starts_with("-O"); };
  if (none_of(Result.Flags, IsLevel))
    Result.Flags.push_back("-O2");
  if (*find_if(reverse(Result.Flags), IsLevel) == "-O0")
    warn(C.File, "nothing is optimised at -O0; add '-- -O2'");
  if (is_contained({".ll", ".bc"}, sys::path::extension(C.File)))
    inspectModule(Result);
  Result.CPU = modelledCore(Result.Flags);

  std::string Record = Work.path("remarks");
  auto Folded =
      assemblyOf(Compiler::SVEFold, Result, remarkFlags(Record), Work);
  if (!Folded)
    return Folded.takeError();
  auto Stock = assemblyOf(Compiler::Stock, Result, {"-w"}, Work);
  if (!Stock)
    return Stock.takeError();
  if (Folded->empty() && Stock->empty())
    return Result;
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
  auto Compilations = chooseCompilations(Flags);
  if (!Compilations)
    return Compilations.takeError();
  auto Work = Workspace::create();
  if (!Work)
    return Work.takeError();

  bool IsSweep = Sources.size() != 1;
  bool Found = Only.empty();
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
      continue;
    }
    Found |= !Result->Functions.empty();
    if (AsJSON) {
      Files.push_back(toJSON(*Result));
    } else if (Only.empty() || !Result->Functions.empty()) {
      print(*Result, outs());
      outs().flush();
    }
  }
  if (!Found && !Status)
    return createStringError((IsSweep ? "the build" : Sources.front()) +
                             " emits no function named " + Only);
  if (AsJSON)
    outs() << formatv("{0:2}\n",
                      json::Value(json::Object{{"files", std::move(Files)}}));
  return Status;
}
