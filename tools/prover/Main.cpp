// svefold-prove: proves the rules and the rows, and keeps their recorded
// statuses current.

#include "tools/prover/Prove.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/WithColor.h"
#include <ctime>
#include <map>

using namespace llvm;
using namespace svefold;

static cl::OptionCategory Category("Prover options");
static cl::list<std::string>
    Filters(cl::Positional, cl::cat(Category),
            cl::desc("[rule, group, 'rows' or glob ...]"));
static cl::opt<bool> Verbose("v", cl::cat(Category),
                             cl::desc("Show each verdict and its time"));
static cl::opt<unsigned> Effort("effort", cl::cat(Category), cl::init(1),
                                cl::desc("Multiply the solver's budget"));
static cl::opt<bool> Update("update", cl::cat(Category),
                            cl::desc("Record the verdicts of the rules"));
static cl::opt<bool> Check("check", cl::cat(Category),
                           cl::desc("Fail if a recorded verdict is stale"));
static cl::opt<std::string> RecordPath("record", cl::cat(Category),
                                       cl::init(SVEFOLD_PROOFS),
                                       cl::desc("The file of verdicts"));

static ExitOnError OrExit("svefold-prove: error: ", 2);

/// The record is C++, one `PROOF(rule, status, types)` a line, by name.
using Record = std::map<std::string, std::string>;

static Record readRecord() {
  auto File = MemoryBuffer::getFile(RecordPath);
  if (!File)
    OrExit(createFileError(RecordPath, File.getError()));
  Record Lines;
  for (StringRef Line : split((*File)->getBuffer(), '\n'))
    if (Line.starts_with("PROOF("))
      Lines[Line.split('(').second.split(',').first.str()] = Line.rtrim().str();
  return Lines;
}

static void writeRecord(const Record &Lines) {
  OrExit(writeToOutput(RecordPath, [&](raw_ostream &OS) {
    OS << "// Written by `svefold-prove --update`: each rule, its status, and "
          "the types\n// at which it is only tested.\n";
    for (const Rule &R : rules())
      if (auto It = Lines.find(R.Info.Name.str()); It != Lines.end())
        OS << It->second << '\n';
    return Error::success();
  }));
}

static std::string lineOf(const Subject &S, const Verdict &V) {
  return formatv("PROOF({0}, \"{1}\", \"{2}\")", S.Name, nameOf(V.Result),
                 V.Detail);
}

/// Whether \p Line claims no more than is so. The solver's luck depends on the
/// order in which terms are made, which differs between compilers, so a type
/// near the budget's edge is neither required nor given up at once.
static bool isCurrent(StringRef Line, const Subject &S, const Verdict &V) {
  auto Supports = [&](const Verdict &Now) {
    return Line == lineOf(S, Now) ||
           (Line.contains(nameOf(Status::Tested)) &&
            Now.Result != Status::Wrong &&
            all_of(split(Now.Detail, ' '), [&](StringRef Type) {
              return Line.rsplit(',').second.contains(Type);
            }));
  };
  return Supports(V) || (!Line.empty() && V.Result == Status::Tested &&
                         Supports(prove(S, 8 * Effort)));
}

static bool matches(StringRef Filter, StringRef Name, StringRef Group) {
  GlobPattern Glob = OrExit(GlobPattern::create(Filter));
  return Glob.match(Name) || Glob.match(Group);
}

static std::vector<Subject> chosenSubjects(LLVMContext &Context) {
  std::vector<Subject> Chosen;
  auto IsChosen = [](StringRef Name, StringRef Group) {
    return Filters.empty() || any_of(Filters, [&](StringRef Filter) {
             return matches(Filter, Name, Group);
           });
  };
  // An ill-typed term is a fatal error, so say whose it is.
  for (const Rule &R : rules()) {
    PrettyStackTraceFormat Trace("typing %s", R.Info.Name.data());
    if (IsChosen(R.Info.Name, R.Info.Group))
      Chosen.push_back(subjectOf(R, Context));
  }
  for (const Row &R : rows()) {
    PrettyStackTraceFormat Trace("typing %s", R.Name.data());
    if (IsChosen(R.Name, "rows"))
      append_range(Chosen, subjectsOf(R, Context));
  }
  for (StringRef Filter : Filters)
    if (none_of(Chosen, [&](const Subject &S) {
          return matches(Filter, StringRef(S.Name).split('.').first, S.Group);
        }))
      OrExit(createStringError("nothing to prove matches '" + Filter + "'"));
  return Chosen;
}

using Counts = std::map<Status, unsigned>;

static void printCounts(StringRef Title, Counts &Of) {
  outs() << formatv("{0}: {1} proved, {2} proved over the reals, {3} bounded, "
                    "{4} tested only, {5} wrong\n",
                    Title, Of[Status::Proved], Of[Status::OverReals],
                    Of[Status::Bounded], Of[Status::Tested], Of[Status::Wrong]);
}

int main(int Count, char **Arguments) {
  InitLLVM Init(Count, Arguments);
  cl::HideUnrelatedOptions(Category);
  cl::ParseCommandLineOptions(Count, Arguments, "Proves SVEFold's rules\n");
  LLVMContext Context;
  Record Recorded = Update || Check ? readRecord() : Record();
  Counts OfRules, OfRows;
  unsigned Stale = 0;

  for (const Subject &S : chosenSubjects(Context)) {
    PrettyStackTraceFormat Trace("proving %s", S.Name.c_str());
    std::clock_t Start = std::clock();
    Verdict V = prove(S, Effort);
    if (Verbose)
      outs() << formatv("{0,6:f2} s  ",
                        double(std::clock() - Start) / CLOCKS_PER_SEC);
    if (V.Result == Status::Wrong)
      outs() << S.Name << ": WRONG: " << V.Detail;
    else if (Verbose || V.Result == Status::Tested)
      outs() << S.Name << ": " << nameOf(V.Result)
             << (V.Detail.empty() ? "" : " at ") << V.Detail << '\n';
    outs().flush();

    bool IsRow = S.Group == "rows";
    ++(IsRow ? OfRows : OfRules)[V.Result];
    if (IsRow || V.Result == Status::Wrong)
      continue;
    if (Update) {
      Recorded[S.Name] = lineOf(S, V);
    } else if (Check && !isCurrent(Recorded[S.Name], S, V)) {
      outs() << S.Name << ": its record is stale; run scripts/update-proofs\n";
      ++Stale;
    }
  }
  printCounts("rules", OfRules);
  printCounts("rows", OfRows);
  size_t Tested =
      count_if(folds(), [](const Fold &F) { return F.DerivedFrom.empty(); });
  outs() << formatv(
      "C++: {0} folds derived from the rows, {1} which only tests cover\n",
      folds().size() - Tested, Tested);
  if (Update)
    writeRecord(Recorded);
  return Stale || OfRules[Status::Wrong] || OfRows[Status::Wrong];
}
