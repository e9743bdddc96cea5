// svefold explain: what SVEFold did to each function of a file.

#include "tools/svefold/Command.h"
#include "tools/svefold/CompileDatabase.h"
#include "tools/svefold/Text.h"
#include "tools/svefold/Workspace.h"
#include "tools/svefold/explain/Explanation.h"
#include "tools/svefold/explain/Obstacles.h"
#include "tools/svefold/program/Lengths.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Bitcode/BitcodeWriter.h"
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

static Command Explain(
    "explain", "Show what changed in each loop and function, and why", explain,
    "svefold explain kernels.cpp --function blend -- -O3 -mcpu=neoverse-v2\n"
    "svefold explain -p build");
static cl::list<std::string> Sources(cl::Positional, cl::sub(Explain),
                                     cl::desc("[FILE...] [-- compiler flags]"));
static cl::opt<std::string>
    Database("compile-commands", cl::sub(Explain), cl::value_desc("path"),
             cl::desc("Take flags from this compile_commands.json or\n"
                      "build folder; without FILE, explain all its files"));
static cl::alias ShortDatabase("p", cl::aliasopt(Database), cl::NotHidden,
                               cl::desc("The same as --compile-commands"));
static cl::opt<std::string>
    Only("function", cl::sub(Explain), cl::value_desc("text"),
         cl::desc("Only the functions whose name holds this text"));
static cl::opt<bool> AsJSON("json", cl::sub(Explain), cl::desc("Print JSON"));
static cl::opt<bool>
    AllRemarks("all-remarks", cl::sub(Explain),
               cl::desc("Also say why each call stayed a call"));

namespace {
/// What one compiler made of a file.
struct Code {
  std::vector<AssemblyFunction> Functions;
  StringMap<std::set<Remark>> Remarks;
  StringMap<std::vector<std::string>> Obstacles;
};
} // namespace

static Error compile(Compiler Which, const FileExplanation &File,
                     const CommandLine &Extra, StringRef Output,
                     const Workspace &Work) {
  CommandLine Arguments = File.Flags;
  // Remarks must name files that can be read.
  erase_if(Arguments, [](StringRef F) {
    return F.starts_with("-ffile-prefix-map=") ||
           F.starts_with("-fdebug-prefix-map=") || F.starts_with("-Werror");
  });
  append_values(Arguments, "-fno-lto", "-g0", "-fno-discard-value-names",
                "-Wno-override-module", "-Wno-unknown-warning-option",
                "-Wno-ignored-optimization-argument", "-Qunused-arguments");
  append_range(Arguments, Extra);
  if (Error Failure = Work.compile(Which, Arguments, Output))
    return createFileError(File.File, std::move(Failure));
  return Error::success();
}

/// Stops between the optimiser and the back end, to study and label the loops.
static Expected<Code> generate(Compiler Which, const FileExplanation &File,
                               Core &Model, const Workspace &Work) {
  std::string Record = Work.path("remarks"), Bitcode = Work.path("code.bc");
  CommandLine Optimise = remarkFlags(Record);
  // Symbols in the locations tell the instances of a template apart. Asking for
  // them would make LLVM inline as it does with a profile.
  if (none_of(File.Flags,
              [](StringRef F) { return F.starts_with("-fprofile-"); }))
    append_values(Optimise, "-fdebug-info-for-profiling", "-mllvm",
                  "-enable-npm-pgo-inline-deferral=false");
  append_values(Optimise, "-c", "-emit-llvm", "-Xclang", "-emit-llvm-uselists",
                File.File);
  if (Which == Compiler::Stock)
    Optimise.push_back("-w");
  if (Error Failure = compile(Which, File, Optimise, "code.bc", Work))
    return Failure;
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M = parseIRFile(Bitcode, Problem, Context);
  if (!M)
    return createStringError("'" + File.File + "': " + Problem.getMessage());
  if (!M->getTargetTriple().isAArch64() ||
      !M->getTargetTriple().isOSBinFormatELF())
    return createStringError("'" + File.File +
                             "': the target is not AArch64 with ELF objects");

  Code Result;
  auto IsChosen = [](StringRef Symbol) {
    return Symbol == Only || StringRef(demangle(Symbol)).contains(Only);
  };
  std::vector<SourceLoop> Loops;
  for (Function &F : *M)
    if (!F.isDeclaration() && IsChosen(F.getName())) {
      labelLoops(F, bitsOfCore(File.CPU) / 128, Loops);
      Result.Obstacles[F.getName()] = obstaclesIn(F, File.Flags);
    }
  if (Result.Obstacles.empty())
    return Result;
  if (Error Failure = readRemarks(Record).moveInto(Result.Remarks))
    return Failure;
  if (Error Failure = writeToOutput(Bitcode, [&](raw_ostream &OS) {
        WriteBitcodeToFile(*M, OS, /*ShouldPreserveUseListOrder=*/true);
        return Error::success();
      }))
    return Failure;

  if (Error Failure = compile(Compiler::Stock, File,
                              {"-S", "-fverbose-asm", "-w", "-Xclang",
                               "-disable-llvm-passes", "-xir", Bitcode},
                              "code.s", Work))
    return Failure;
  Expected<std::string> Text = readFile(Work.path("code.s"));
  if (!Text)
    return Text.takeError();
  for (AssemblyFunction &F : parseAssembly(*Text, Loops))
    if (IsChosen(F.Name))
      modelLoops(Result.Functions.emplace_back(std::move(F)), Model);
  return Result;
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
  Expected<CommandLine> Foreign = dropForeignFlags(Result.Flags, C.File);
  if (!Foreign)
    return Foreign.takeError();
  if (!Foreign->empty()) {
    warn(C.File, "left out what clang does not take:");
    printWrapped(errs(), "  " + join(*Foreign, " "), 2);
  }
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

  Expected<Core> Model = Core::create(Result.CPU);
  if (!Model)
    return Model.takeError();
  Expected<Code> Folded = generate(Compiler::SVEFold, Result, *Model, Work);
  if (!Folded)
    return Folded.takeError();
  Expected<Code> Stock = generate(Compiler::Stock, Result, *Model, Work);
  if (!Stock)
    return Stock.takeError();

  MapVector<StringRef, FunctionExplanation> Functions;
  for (const AssemblyFunction &F : Folded->Functions)
    Functions[F.Name].Folded = F;
  for (const AssemblyFunction &F : Stock->Functions)
    Functions[F.Name].Stock = F;
  for (auto &[Symbol, F] : Functions) {
    F.Symbol = Symbol;
    borrowLoops(F.Stock, F.Folded, Folded->Functions);
    borrowLoops(F.Folded, F.Stock, Stock->Functions);
    F.Remarks = Folded->Remarks.lookup(Symbol);
    F.Obstacles = Folded->Obstacles.lookup(Symbol);
    Result.Functions.push_back(std::move(F));
  }
  return Result;
}

static Expected<int> explain(ArrayRef<std::string> Flags) {
  auto Compilations = chooseCompilations(Sources, Database, Flags);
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
      print(*Result, AllRemarks, outs());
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
