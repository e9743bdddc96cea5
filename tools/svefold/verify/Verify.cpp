// svefold verify: may one function replace another, and is SVEFold's own work
// on a file right?

#include "tools/svefold/Command.h"
#include "tools/svefold/JSON.h"
#include "tools/svefold/program/Lengths.h"
#include "tools/svefold/verify/Counterexample.h"
#include "tools/svefold/verify/Optimiser.h"
#include "tools/svefold/verify/Source.h"
#include "tools/verifier/rewrites/Auditor.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <set>

using namespace llvm;
using namespace svefold;
using namespace svefold::verify;

static Expected<int> verifyFile(ArrayRef<std::string> Flags);

static Command
    Verify("verify",
           "Prove that a function may replace another, or check SVEFold's work",
           verifyFile,
           "svefold verify port.c scalar vector --reproducer show.c\n"
           "svefold verify kernels.c -- -O3 -mcpu=neoverse-v2");
static cl::list<std::string>
    Names(cl::Positional, cl::sub(Verify),
          cl::desc("FILE [OLD NEW]... [-- compiler flags]"));
static cl::opt<std::string>
    LengthList("vl", cl::sub(Verify), cl::init("all"),
               cl::value_desc("bits,...|all"),
               cl::desc("Vector lengths to cover (default: all)"));
static cl::opt<double>
    Timeout("timeout", cl::sub(Verify), cl::init(30), cl::value_desc("seconds"),
            cl::desc("The time for each pair or step (default: 30); more "
                     "also gives the solver a larger budget"));
static cl::opt<unsigned>
    Bound("bound", cl::sub(Verify), cl::value_desc("N"),
          cl::desc("Follow the old function's loops for N repeats"));
static cl::opt<std::string>
    Reproducer("reproducer", cl::sub(Verify), cl::value_desc("FILE"),
               cl::desc("Write a C program that shows the difference"));
static cl::opt<bool> AsJSON("json", cl::sub(Verify), cl::desc("Print JSON"));
static cl::opt<bool> Verbose("v", cl::sub(Verify),
                             cl::desc("List the proved steps too"));

namespace {
/// The verdicts on the functions, as both kinds of output.
struct Report {
  json::Array Functions;
  Outcome Weakest = Outcome::Proved;

  void add(json::Object Fields, StringRef Name, Outcome Result,
           StringRef Text) {
    Fields["name"] = asUTF8(Name);
    Fields["verdict"] = nameOf(Result);
    Functions.push_back(std::move(Fields));
    Weakest = std::max(Weakest, Result);
    if (!AsJSON)
      (outs() << Text).flush();
  }
  int finish() {
    if (AsJSON)
      outs() << formatv("{0:2}\n", json::Value(json::Object{
                                       {"version", 1},
                                       {"verdict", nameOf(Weakest)},
                                       {"functions", std::move(Functions)}}));
    return Weakest == Outcome::Different   ? 1
           : Weakest == Outcome::Undecided ? 3
                                           : 0;
  }
};
} // namespace

/// Adds what stands behind \p V to \p Fields, and gives it as indented lines.
static std::string explain(const Verdict &V, const Function &F,
                           StringRef OldName, StringRef NewName,
                           json::Object &Fields) {
  std::string Text;
  raw_string_ostream OS(Text);
  Fields["lengths"] = json::Array(V.Lengths);
  if (V.Found) {
    Counterexample Shown{F, OldName, NewName, *V.Found};
    OS << "  at " << V.Found->Length << " bits, given\n";
    for (const std::string &Line : Shown.inputs())
      OS << "    " << Line << '\n';
    OS << "  " << Shown.effect() << '\n';
    Fields["counterexample"] =
        json::Object{{"length", V.Found->Length},
                     {"inputs", json::Array(Shown.inputs())},
                     {"difference", Shown.effect()}};
    // The bits, unless they are unspecified or those of a NaN.
    if (V.Found->What <= Difference::Memory)
      for (auto [Key, Bits] :
           {std::pair("old", V.Found->Old), std::pair("new", V.Found->New)})
        (*Fields.getObject("counterexample"))[Key] =
            Bits.Open ? json::Value(nullptr)
                      : formatv("{0:x}", Bits.Bits).str();
    return Text;
  }
  if (V.Result == Outcome::Undecided) {
    OS << formatv("  {0}\n  {1} inputs were tried, and showed no difference\n",
                  V.Detail, V.Tried);
    if (!V.Lengths.empty())
      OS << formatv("  it is proved at {0:$[, ]} bits\n",
                    iterator_range(V.Lengths));
    Fields["reason"] = asUTF8(V.Detail);
    Fields["tried"] = V.Tried;
  }
  if (!V.Bound.empty()) {
    OS << "  only for " << V.Bound << '\n';
    Fields["bound"] = V.Bound;
  }
  return Text;
}

static Expected<int> verifyPairs(Module &M, ArrayRef<std::string> Pairs,
                                 Question Q, const Workspace &Folder) {
  std::vector<Function *> Functions;
  for (const std::string &Name : Pairs)
    if (Error Missing =
            findFunction(M, Name).moveInto(Functions.emplace_back()))
      return Missing;
  for (size_t At = 0; At < Pairs.size(); At += 2)
    if (Functions[At]->getFunctionType() !=
        Functions[At + 1]->getFunctionType())
      return createStringError(
          "'" + Pairs[At] + "' and '" + Pairs[At + 1] +
          "' differ in the types of their parameters or results");
  Report All;
  Checker Judge;
  for (size_t At = 0; At < Pairs.size(); At += 2) {
    Function &Old = *Functions[At], &New = *Functions[At + 1];
    Verdict V = Judge.check(Old, New, Q);
    if (V.Found && !Reproducer.empty() && All.Weakest != Outcome::Different) {
      Expected<std::string> Program =
          reproducerOf({Old, Pairs[At], Pairs[At + 1], *V.Found}, New, Folder);
      if (!Program)
        return Program.takeError();
      if (Error Failure = writeToOutput(Reproducer, [&](raw_ostream &OS) {
            OS << *Program;
            return Error::success();
          }))
        return Failure;
    }
    json::Object Fields{{"old", asUTF8(Pairs[At])}};
    std::string Text =
        formatv("{0}: {1} {2} replace {3}", nameOf(V.Result), Pairs[At + 1],
                V.Found                          ? "cannot"
                : V.Result == Outcome::Undecided ? "may or may not"
                                                 : "may",
                Pairs[At]);
    if (V.Result <= Outcome::Bounded)
      Text += formatv(" at {0:$[, ]} bits", iterator_range(V.Lengths));
    Text += "\n" + explain(V, Old, Pairs[At], Pairs[At + 1], Fields);
    All.add(std::move(Fields), Pairs[At + 1], V.Result, Text);
  }
  return All.finish();
}

static Expected<int> verifySteps(Module &M, ArrayRef<std::string> Flags,
                                 Question Q) {
  struct Record {
    std::string Name, Text;
    json::Array Steps;
    std::map<Outcome, unsigned> Counts{{Outcome::Proved, 0}};
  };
  MapVector<std::string, Record, std::map<std::string, unsigned>> Records;
  for (const Function &F : M)
    if (!F.isDeclaration() && !F.isDiscardableIfUnused())
      Records[F.getName().str()].Name = nameOf(F);

  // There are many steps, so each gets a part of a pair's budget.
  Q.Effort /= 6;
  Auditor Watching(Q, [&](const Finding &Next) {
    Record &Own = Records[Next.In.getName().str()];
    Own.Name = nameOf(Next.In);
    ++Own.Counts[Next.Judged.Result];
    json::Object Fields{{"name", Next.Name.str()},
                        {"kind", Next.Name.starts_with("llvm.") ? "lowering"
                                 : Next.Name.starts_with("svefold-")
                                     ? "pass"
                                     : "rewrite"},
                        {"verdict", nameOf(Next.Judged.Result)}};
    std::string Place = M.getSourceFileName();
    if (Next.Where && Next.Where.getLine()) {
      Fields["file"] = Place = asUTF8(Next.Where->getFilename());
      Fields["line"] = Next.Where.getLine();
      Place += ":" + std::to_string(Next.Where.getLine());
    }
    std::string Why =
        explain(Next.Judged, Next.In, "the old code", "the new code", Fields);
    if (Verbose || Next.Judged.Result > Outcome::Bounded)
      Own.Text += formatv("{0}: {1}: {2}\n{3}", Place, Next.Name,
                          nameOf(Next.Judged.Result), Why);
    Own.Steps.push_back(std::move(Fields));
  });
  PassInstrumentationCallbacks Callbacks;
  Watching.watchPasses(Callbacks);
  if (Error Failure = optimiseWith(M, Flags, Callbacks))
    return Failure;

  auto Tally = [](std::map<Outcome, unsigned> Of) -> std::string {
    return formatv("{0} proved, {1} bounded, {2} undecided, {3} different",
                   Of[Outcome::Proved], Of[Outcome::Bounded],
                   Of[Outcome::Undecided], Of[Outcome::Different]);
  };
  Report All;
  std::map<Outcome, unsigned> Total;
  for (auto &[Symbol, Own] : Records) {
    Outcome Weakest = Own.Counts.rbegin()->first;
    for (auto [Result, Count] : Own.Counts)
      Total[Result] += Count;
    std::string Text =
        formatv("{0}: {1} ({2})\n{3}", nameOf(Weakest), Own.Name,
                Own.Steps.empty() ? "SVEFold changes nothing"
                                  : "steps: " + Tally(Own.Counts),
                Own.Text);
    All.add(json::Object{{"symbol", asUTF8(Symbol)},
                         {"steps", std::move(Own.Steps)}},
            Own.Name, Weakest, Text);
  }
  if (!AsJSON)
    outs() << "all steps: " << Tally(Total) << '\n';
  return All.finish();
}

static Expected<int> verifyFile(ArrayRef<std::string> Flags) {
  if (Error Bad =
          checkSources(ArrayRef<std::string>(Names).take_front(), Flags))
    return Bad;
  const std::string &File = Names.front();
  ArrayRef<std::string> Pairs = ArrayRef<std::string>(Names).drop_front();
  if (Pairs.size() % 2)
    return createStringError(
        "name two functions, the old and the new, or none");
  if (!(Timeout > 0))
    return createStringError("--timeout takes a positive number of seconds");
  if (!Reproducer.empty() && Pairs.empty())
    return createStringError("--reproducer needs the names of two functions");
  if (sys::fs::equivalent(File, Reproducer))
    return createStringError("the reproducer would replace '" + File + "'");
  auto Lengths = chooseLengths(StringRef(LengthList), Flags);
  if (!Lengths)
    return Lengths.takeError();

  Question Q;
  std::set<unsigned> Sorted;
  for (VectorLength Length : *Lengths)
    Sorted.insert(Length.Bits);
  Q.Lengths.assign(Sorted.begin(), Sorted.end());
  Q.Effort = std::max(1., Timeout / Q.Seconds);
  Q.Seconds = Timeout;
  Q.FromSource = !Pairs.empty() && !isIR(File);
  if (Bound.getNumOccurrences())
    Q.Iterations = Bound;

  auto Folder = Workspace::create();
  if (!Folder)
    return Folder.takeError();
  LLVMContext Context;
  auto M = Pairs.empty()
               ? readForOptimiser(File, Flags.vec(), **Folder, Context)
               : readForMeaning(File, Flags.vec(), Pairs, **Folder, Context);
  if (!M)
    return M.takeError();
  return Pairs.empty() ? verifySteps(**M, Flags, Q)
                       : verifyPairs(**M, Pairs, Q, **Folder);
}
