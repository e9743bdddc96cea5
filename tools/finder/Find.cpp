// svefold find: searches what SVEFold leaves of a program for cheaper equals,
// and writes them as proved rules.

#include "combine/RuleFile.h"
#include "tools/finder/Generalise.h"
#include "tools/finder/Search.h"
#include "tools/prover/Prove.h"
#include "tools/prover/UserRules.h"
#include "tools/svefold/Command.h"
#include "tools/svefold/CompileDatabase.h"
#include "tools/svefold/Workspace.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/WithColor.h"
#include <mutex>

using namespace llvm;
using namespace svefold;
using namespace svefold::finder;

static Expected<int> findRules(ArrayRef<std::string> Flags);

static Command Find("find", "Search your code for rules that SVEFold lacks",
                    findRules,
                    "svefold find -p build -o mine.td\n"
                    "svefold find kernel.cpp -o mine.td -- -Iinclude");
static cl::list<std::string> Sources(cl::Positional, cl::sub(Find),
                                     cl::desc("[FILE...] [-- compiler flags]"));
static cl::opt<std::string> Output("o", cl::sub(Find),
                                   cl::value_desc("RULES.td"),
                                   cl::desc("Where to write the rules"));
static cl::opt<std::string>
    Database("compile-commands", cl::sub(Find), cl::value_desc("path"),
             cl::desc("Take flags from this compile_commands.json or build "
                      "folder; without FILE, search all its files"));
static cl::alias ShortDatabase("p", cl::aliasopt(Database), cl::NotHidden,
                               cl::desc("The same as --compile-commands"));
static cl::opt<unsigned>
    Budget("budget", cl::sub(Find), cl::init(1000000), cl::value_desc("N"),
           cl::desc("Candidates to try for each expression (1000000)"));
static cl::opt<unsigned>
    Hottest("expressions", cl::sub(Find), cl::init(1000), cl::value_desc("N"),
            cl::desc("Search only the hottest expressions (1000)"));

namespace {
struct Discovery {
  const Specimen *Of;
  /// The expression, and after it the cheaper equal.
  Expression Both;
  unsigned Saving;
  /// The most general rule that is proved; empty if none is.
  std::string Rule = {};
};

struct Report {
  std::string Name, Rule;
  unsigned Saving;
  std::vector<const Occurrence *> Occurrences;
  double Gain = 0;
};
} // namespace

static Error harvestFile(const Compilation &C, ArrayRef<std::string> Flags,
                         const Workspace &Work, Harvest &Into) {
  if (std::error_code Failure = sys::fs::set_current_path(C.Directory))
    return createFileError(C.Directory, Failure);
  CommandLine Arguments = C.Flags;
  if (Error Failure = dropForeignFlags(Arguments, C.File).takeError())
    return Failure;
  append_range(Arguments, Flags);
  if (Error Unusable = checkSources(C.File, Arguments))
    return Unusable;
  auto Level = find_if(reverse(Arguments),
                       [](StringRef F) { return F.starts_with("-O"); });
  if (Level == Arguments.rend() || *Level == "-O0")
    Arguments.push_back("-O2");
  append_values(Arguments, "-fno-lto", "-gline-tables-only", "-w",
                "-Qunused-arguments", "-c", "-emit-llvm", C.File);
  if (Error Failure = Work.compile(Compiler::SVEFold, Arguments, "code.bc"))
    return createFileError(C.File, std::move(Failure));
  LLVMContext Context;
  SMDiagnostic Problem;
  std::unique_ptr<Module> M =
      parseIRFile(Work.path("code.bc"), Problem, Context);
  if (!M)
    return createStringError("'" + C.File + "': " + Problem.getMessage());
  Into.add(*M, C.File);
  return Error::success();
}

/// Runs \p Job on each number below \p Count, on all cores, and shows progress.
static void forAll(StringRef Doing, size_t Count,
                   function_ref<void(size_t)> Job) {
  std::mutex Printing;
  size_t Done = 0;
  parallelFor(0, Count, [&](size_t Index) {
    Job(Index);
    std::lock_guard Hold(Printing);
    if (++Done == Count || Done % std::max<size_t>(Count / 10, 10) == 0)
      errs() << formatv("{0} {1}/{2}\n", Doing, Done, Count);
  });
}

static std::vector<Discovery> searchAll(ArrayRef<Specimen> Specimens) {
  std::vector<std::optional<Expression>> Equals(Specimens.size());
  forAll("searched", Specimens.size(), [&](size_t Index) {
    Equals[Index] = searchEqual(Specimens[Index], Budget);
  });
  std::vector<Discovery> Found;
  for (auto [Of, Both] : zip(Specimens, Equals))
    if (Both)
      Found.push_back(
          {&Of, *Both,
           workOf(*Both, Both->Root) - workOf(*Both, Both->Nodes.size() - 1)});
  return Found;
}

static void proveAll(MutableArrayRef<Discovery> Found) {
  std::vector<std::vector<std::string>> Spellings;
  std::vector<size_t> Starts;
  std::string Text;
  size_t Count = 0;
  for (const Discovery &D : Found) {
    Starts.push_back(Count);
    for (const std::string &Rule : Spellings.emplace_back(spellRules(D.Both)))
      Text += formatv("def guess{0} : Rule<{1}>;\n", Count++, Rule);
  }
  std::vector<UserRule> Guesses = readUserRules("/<guesses>.td", Text);
  forAll("proved", Found.size(), [&](size_t Index) {
    for (auto [Offset, Rule] : enumerate(Spellings[Index])) {
      auto Alone = cantFail(RuleFile::create(
          json::Array{json::Object(Guesses[Starts[Index] + Offset].Entry)}));
      LLVMContext Context;
      if (prove(subjectOf(Alone->rules().front(), Context)).Result <
          Status::Tested) {
        Found[Index].Rule = Rule;
        return;
      }
    }
  });
}

/// One report for each rule, the greatest gain first. An occurrence is left out
/// if a smaller find within it saves as much.
static std::vector<Report> reportsOf(ArrayRef<Discovery> Found) {
  DenseMap<unsigned, SmallVector<std::pair<const Discovery *, size_t>, 1>>
      ByRoot;
  for (const Discovery &D : Found)
    for (const Occurrence &At : D.Of->Occurrences)
      if (!D.Rule.empty())
        ByRoot[At.Instructions[0]].emplace_back(&D, At.Instructions.size());
  auto IsImplied = [&](const Discovery &D, const Occurrence &At) {
    return any_of(At.Instructions, [&](unsigned Root) {
      return any_of(ByRoot.lookup(Root), [&](auto Other) {
        return Other.first->Saving >= D.Saving &&
               Other.second < At.Instructions.size();
      });
    });
  };

  std::vector<Report> Reports;
  StringMap<size_t> ByRule;
  StringMap<unsigned> Names;
  for (const Discovery &D : Found)
    for (const Occurrence &At : D.Of->Occurrences) {
      if (D.Rule.empty() || IsImplied(D, At))
        continue;
      auto [It, IsNew] = ByRule.try_emplace(D.Rule, Reports.size());
      if (IsNew) {
        std::string Name = nameRule(D.Both);
        unsigned Number = ++Names[Name];
        Reports.push_back({Number > 1 ? Name + "_" + utostr(Number) : Name,
                           D.Rule, D.Saving});
      }
      Report &R = Reports[It->second];
      R.Occurrences.push_back(&At);
      R.Gain += At.Frequency * D.Saving;
    }
  sort(Reports, [](const Report &A, const Report &B) {
    return std::tie(B.Gain, A.Name) < std::tie(A.Gain, B.Name);
  });
  return Reports;
}

static void print(const Report &R, raw_ostream &OS) {
  const Occurrence &At = **max_element(R.Occurrences, [](auto *A, auto *B) {
    return A->Frequency < B->Frequency;
  });
  OS << formatv("{0}: {1} saves {2} in {3}{4}", At.Place, R.Name, R.Saving,
                At.InLoop ? "a loop of " : "", At.Function);
  if (R.Occurrences.size() > 1)
    OS << formatv(" (and {0} more)", R.Occurrences.size() - 1);
  OS << "\n  " << R.Rule << '\n';
}

static Error writeRules(ArrayRef<Report> Reports, StringRef Path) {
  return writeToOutput(Path, [&](raw_ostream &OS) {
    if (Reports.empty())
      return Error::success();
    OS << "// Found by svefold find in finished code, so they apply last.\n"
          "let Stage = \"Select\" in {\n";
    for (const Report &R : Reports)
      OS << formatv("  def found_{0}\n      : Rule<{1}>;\n", R.Name, R.Rule);
    OS << "}\n";
    return Error::success();
  });
}

static Expected<int> findRules(ArrayRef<std::string> Flags) {
  auto Compilations = chooseCompilations(Sources, Database, Flags);
  if (!Compilations)
    return Compilations.takeError();
  if (Output.empty())
    return createStringError("no file for the rules given; add -o RULES.td");
  for (const Compilation &C : *Compilations)
    if (sys::fs::equivalent(C.File, Output))
      return createStringError("the output would replace '" + C.File + "'");
  // Each compile runs in its own folder.
  SmallString<256> Path(Output);
  if (std::error_code Failure = sys::fs::make_absolute(Path))
    return createFileError(Output, Failure);
  if (!sys::fs::is_directory(sys::path::parent_path(Path)))
    return createStringError("there is no folder for '" + Output + "'");
  if (sys::fs::is_directory(Path))
    return createFileError(Output, make_error_code(std::errc::is_a_directory));
  auto Work = Workspace::create();
  if (!Work)
    return Work.takeError();

  Harvest Remaining;
  size_t Failures = 0;
  for (auto [Index, C] : enumerate(*Compilations)) {
    errs() << formatv("[{0}/{1}] {2}\n", Index + 1, Compilations->size(),
                      C.File);
    Error Failure = harvestFile(C, Flags, **Work, Remaining);
    if (!Failure)
      continue;
    // With nothing to go on, an earlier file of rules is kept.
    if (++Failures == Compilations->size())
      return Failure;
    WithColor::error(errs(), "svefold") << toString(std::move(Failure)) << '\n';
  }

  std::vector<Specimen> Specimens = Remaining.take();
  ArrayRef<Specimen> Searched = ArrayRef(Specimens).take_front(Hottest);
  std::vector<Discovery> Found = searchAll(Searched);
  if (!Found.empty())
    proveAll(Found);
  std::vector<Report> Reports = reportsOf(Found);
  if (Error Failure = writeRules(Reports, Path))
    return Failure;
  for (const Report &R : Reports)
    print(R, outs());
  outs() << formatv("rules: {0}; expressions searched: {1} of {2}\n",
                    Reports.size(), Searched.size(), Specimens.size());
  return Failures ? 2 : 0;
}
