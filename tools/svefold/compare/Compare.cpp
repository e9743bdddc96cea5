// svefold compare: what each function of a program costs with and without
// SVEFold.

#include "tools/svefold/Text.h"
#include "tools/svefold/compare/Baseline.h"
#include "tools/svefold/program/Lengths.h"
#include "tools/svefold/program/Program.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace svefold;

static Expected<int> compare(ArrayRef<std::string> Flags);

static Command Compare(
    "compare", "Show what got faster, function by function", compare,
    "svefold compare main.cpp --html report.html -- -O3 -mcpu=neoverse-v1\n"
    "svefold compare main.c --with aarch64-linux-gnu-gcc\n"
    "svefold compare main.c --json > saved.json\n"
    "svefold compare main.c --baseline saved.json --fail-slower 5\n"
    "svefold compare ./before ./after --arg input.dat");
static ProgramOptions Options(Compare);
static cl::list<std::string> With("with", cl::sub(Compare),
                                  cl::value_desc("command"),
                                  cl::desc("Build with this compiler too"));
static cl::opt<std::string>
    CPU("cpu", cl::sub(Compare), cl::value_desc("name"),
        cl::desc("The core to model (default: -mcpu's, or neoverse-v2)"));
static cl::opt<bool> AsJSON("json", cl::sub(Compare), cl::desc("Print JSON"));
static cl::opt<std::string> Page("html", cl::sub(Compare),
                                 cl::value_desc("file"),
                                 cl::desc("Write a report for a browser"));
static cl::opt<unsigned>
    Top("top", cl::sub(Compare), cl::value_desc("count"), cl::init(20),
        cl::desc("How many functions the table lists (default: 20)"));
static cl::opt<bool>
    IgnoreOutput("ignore-output", cl::sub(Compare),
                 cl::desc("Let the outputs differ, as timings do"));
static cl::opt<std::string>
    BaselineFile("baseline", cl::sub(Compare), cl::value_desc("file"),
                 cl::desc("Show what has changed since this saved --json"));
static cl::opt<std::string>
    FailSlower("fail-slower", cl::sub(Compare), cl::value_desc("percent"),
               cl::desc("Fail if a function is slower than the baseline's"));

namespace {
/// A build, and later its run.
struct Contender {
  std::string Label, Origin, Executable;
  Outcome Result;
  std::optional<Profile> Run;
};
} // namespace

static raw_ostream &error() { return WithColor::error(errs(), "svefold"); }

/// The user's flags without SVEFold's own.
static CommandLine withoutPluginOptions(ArrayRef<std::string> Words) {
  CommandLine Kept;
  for (StringRef Word : Words) {
    bool Joined = Word.starts_with("-mllvm=-svefold-");
    if (Word.starts_with("-svefold-") && !Kept.empty() &&
        Kept.back() == "-mllvm")
      Kept.pop_back();
    else if (!Joined)
      Kept.emplace_back(Word);
  }
  return Kept;
}

static Expected<std::string> buildWith(const Program &P, StringRef Compiler,
                                       StringRef Name) {
  CommandLine Own = splitCommand(Compiler);
  auto Path = Own.empty() || Own[0].empty() ? std::errc::invalid_argument
                                            : sys::findProgramByName(Own[0]);
  if (!Path)
    return createStringError("cannot find the compiler '" + Compiler + "'");
  // The command's own flags override the defaults, and the shared flags those.
  auto FirstFlag = find_if(Own, [](StringRef W) { return W.starts_with("-"); });
  CommandLine Defaults = {"-O2", "-g1"};
  if (none_of(concat<const std::string>(Own, P.Flags), [](StringRef Flag) {
        return Flag.starts_with("-march=") || Flag.starts_with("-mcpu=");
      }))
    Defaults.push_back("-march=armv9-a");
  Own.insert(FirstFlag, Defaults.begin(), Defaults.end());
  Own[0] = *Path;
  CommandLine Files = P.languageFlags();
  bool GoesByName = Files.empty();
  for (const std::string &File : Options.Files)
    // A driver such as g++ would compile C as C++.
    if (GoesByName && sys::path::extension(File) == ".c")
      append_values(Files, "-xc", File, "-xnone");
    else
      Files.push_back(File);
  append_range(Own, withoutPluginOptions(P.linkArguments(Files)));
  std::string Output = P.Work->path(Name);
  append_values(Own, "-o", Output);
  Process Build{Own};
  Build.Input = "/dev/null";
  Expected<Ending> End = execute(Build);
  if (!End)
    return End.takeError();
  if (End->status())
    return createStringError("the compile with '" + Compiler +
                             "' failed; it must compile for AArch64");
  if (Error Unusable = identify(Output).takeError())
    return createStringError("'" + Compiler + "' made no usable program: " +
                             toString(std::move(Unusable)));
  return Output;
}

static Expected<std::vector<Contender>> build(const Program &P) {
  std::vector<Contender> All;
  if (CommandLine Built = P.inputs(Input::Program); !Built.empty()) {
    if (Built.size() != 2 || !With.empty() || !P.Flags.empty())
      return createStringError("compare takes source files, or two built "
                               "programs with no compiler flags or --with");
    All.push_back({"first", Built[0], Built[0]});
    All.push_back({"second", Built[1], Built[1]});
    return All;
  }
  if (P.inputs(Input::Source).empty())
    return createStringError(
        "compare needs source files to build, or two built programs");
  All.push_back({"stock"});
  All.push_back({"svefold"});
  if (Error Failure =
          P.build("svefold", Compiler::SVEFold).moveInto(All[1].Executable))
    return Failure;
  if (Error Failure =
          P.build("stock", Compiler::Stock, {"-w"}).moveInto(All[0].Executable))
    return Failure;
  for (auto [Index, Compiler] : enumerate(With)) {
    std::string Label = "other" + (With.size() > 1 ? utostr(Index + 1) : "");
    All.push_back({Label, Compiler});
    if (Error Failure =
            buildWith(P, Compiler, Label).moveInto(All.back().Executable))
      return Failure;
  }
  return All;
}

/// Says how far a long run has come, at growing intervals.
static std::function<void(uint64_t)> progressOf(std::string Label) {
  return [Label, Next = uint64_t(20'000'000)](uint64_t Count) mutable {
    if (Count < Next)
      return;
    errs() << formatv("svefold: {0} build: {1} million instructions\n", Label,
                      withCommas(Next / 1'000'000));
    Next = std::min(2 * Next, Next + 2'000'000'000);
  };
}

static Error measure(Program &P, Core &Model, Contender &Build, bool IsReal,
                     bool &Sampled) {
  Process Guest = P.process(Build.Executable);
  Guest.Output = Build.Result.Output = P.Work->path(Build.Label + ".out");
  std::string Log = P.Work->path(Build.Label + ".err");
  if (!IsReal)
    Guest.Errors = Log;
  Sampler Samples(Model, progressOf(Build.Label));
  Expected<Ending> End = trace(P.Host, Guest, P.Lengths[0], Samples);
  if (!IsReal && (!End || !End->exited()))
    consumeError(copyOutput(Log, errs()));
  if (!End)
    return End.takeError();
  Build.Result.End = *End;
  Build.Run.emplace(Samples.finish(), Model);
  Sampled |= Samples.skippedAny();
  return Error::success();
}

/// Reports each build whose result is not that of SVEFold's.
static Expected<bool> agree(const Program &P, ArrayRef<Contender> All) {
  const Contender &Real = All[Comparison::Folded];
  bool Same = true;
  for (const Contender &Other : All) {
    Expected<std::string> How =
        &Other == &Real ? "" : P.difference(Real.Result, Other.Result);
    if (!How)
      return How.takeError();
    if (!How->empty())
      error() << formatv("the result of the {0} build differs from the {1} "
                         "build's: {2}\n",
                         Real.Label, Other.Label, *How);
    Same &= How->empty();
  }
  if (!Same)
    WithColor::note(errs(), "svefold")
        << "'svefold bisect' finds the cause; --tolerance allows for rounding, "
           "and --ignore-output for timings\n";
  return Same;
}

/// A record for each source, since those of one compile overwrite each other.
static Expected<StringMap<std::set<Remark>>> gatherRemarks(const Program &P) {
  StringMap<std::set<Remark>> ByName;
  UnitNamer Units;
  for (const std::string &Source : P.inputs(Input::Source)) {
    std::string Unit = Units.next(Source);
    std::string Record = P.Work->path("remarks");
    CommandLine Extra = remarkFlags(Record);
    append_values(Extra, "-w", "-fno-lto", "-emit-llvm");
    if (Error Failure =
            P.compile(Source, "remarks.bc", Compiler::SVEFold, Extra))
      return Failure;
    auto Found = readRemarks(Record);
    if (!Found)
      return Found.takeError();
    for (auto &[Symbol, Remarks] : *Found) {
      std::string Name = sourceName(Symbol);
      for (const std::string &Row : {Name, nameWithUnit({Name, Unit})})
        ByName[Row].insert(Remarks.begin(), Remarks.end());
    }
  }
  return ByName;
}

static Error writePage(const Program &P, const Comparison &Result,
                       Core &Model) {
  auto Remarks = gatherRemarks(P);
  if (!Remarks)
    return Remarks.takeError();
  return writeToOutput(Page, [&](raw_ostream &OS) {
    printPage(Result, *Remarks, Model, OS);
    return Error::success();
  });
}

/// Says whether the gate lets \p Result through.
static Expected<bool> judge(const Baseline &Saved, const Comparison &Result,
                            double Allowed) {
  auto Changes = Saved.changes(Result);
  if (!Changes)
    return Changes.takeError();
  raw_ostream &OS = AsJSON ? errs() : outs();
  OS << (Changes->empty() ? "\nNo change since " : "\nChanges since ")
     << BaselineFile << (Changes->empty() ? ".\n" : ":\n");
  for (const Baseline::Change &C : *Changes)
    printWrapped(OS, "  " + C.Text, 4);
  OS.flush();
  erase_if(*Changes, [&](auto &C) { return C.Percent <= Allowed; });
  for (const Baseline::Change &C : *Changes)
    error() << formatv("more than {0}% slower: {1}\n",
                       StringRef(FailSlower).rtrim('%'), C.Text);
  return Changes->empty();
}

static Expected<double> allowedSlowdown() {
  double Percent = INFINITY;
  if (!FailSlower.getNumOccurrences())
    return Percent;
  if (BaselineFile.empty())
    return createStringError("--fail-slower needs --baseline");
  StringRef Text = StringRef(FailSlower).rtrim('%');
  if (Text.empty() || !to_float(Text, Percent) || !(Percent >= 0))
    return createStringError("bad percentage '" + FailSlower +
                             "'; give a number such as 5");
  return Percent;
}

static Error checkRequest(const Program &P) {
  if (P.Lengths.size() != 1)
    return createStringError("compare takes one vector length");
  for (const std::string &Read : concat<const std::string>(
           Options.Files, ArrayRef<std::string>(BaselineFile.getValue())))
    if (sys::fs::equivalent(Page, Read))
      return createStringError("--html would overwrite the input " + Read);
  if (StringRef Folder = sys::path::parent_path(Page);
      !Folder.empty() && !sys::fs::is_directory(Folder))
    return createStringError("--html: there is no folder " + Folder);
  return Error::success();
}

static Expected<int> compare(ArrayRef<std::string> Flags) {
  Expected<double> Allowed = allowedSlowdown();
  if (!Allowed)
    return Allowed.takeError();
  Expected<Program> P = Program::create(Options, Flags, CPU);
  if (!P)
    return P.takeError();
  if (Error Bad = checkRequest(*P))
    return Bad;
  Comparison Result{Options.Files, Flags,
                    CPU.empty() ? modelledCore(Flags) : CPU.getValue(),
                    P->Lengths[0].Bits};
  Expected<Core> Model = Core::create(Result.CPU);
  if (!Model)
    return Model.takeError();
  std::optional<Baseline> Saved;
  if (!BaselineFile.empty())
    if (Error Failure = Baseline::read(BaselineFile, Result.CPU, Result.Bits)
                            .moveInto(Saved))
      return Failure;
  auto All = build(*P);
  if (!All)
    return All.takeError();

  // SVEFold's build runs last, so that the files which stay are its own.
  Contender &Real = (*All)[Comparison::Folded];
  for (bool Last : {false, true})
    for (Contender &Build : *All) {
      if ((&Build == &Real) != Last)
        continue;
      if (Error Failure = measure(*P, *Model, Build, Last, Result.Sampled))
        return Failure;
      if (!Build.Result.End.exited()) {
        error() << formatv("the {0} build ended with {1}\n", Build.Label,
                           Build.Result.End.describe());
        return 1;
      }
    }
  if (Real.Result.End.status())
    WithColor::warning(errs(), "svefold")
        << "the program ended with " << Real.Result.End.describe() << '\n';
  if (!IgnoreOutput)
    if (Error Failure = agree(*P, *All).moveInto(Result.Agree))
      return Failure;

  for (Contender &Build : *All)
    Result.Builds.push_back({Build.Label, Build.Origin, std::move(*Build.Run)});
  Result.tabulate();
  if (AsJSON)
    outs() << formatv("{0:2}\n", toJSON(Result));
  else
    print(Result, Top, outs());
  if (!Page.empty())
    if (Error Failure = writePage(*P, Result, *Model))
      return Failure;
  Expected<bool> Passes = Saved ? judge(*Saved, Result, *Allowed) : true;
  if (!Passes)
    return Passes.takeError();
  return *Passes && Result.Agree.value_or(true) ? 0 : 1;
}
