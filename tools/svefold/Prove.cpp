// svefold prove: proves a user's rules, and writes the file that loads them.

#include "tools/prover/Prove.h"
#include "combine/RuleFile.h"
#include "tools/prover/UserRules.h"
#include "tools/prover/WellFormed.h"
#include "tools/svefold/Command.h"
#include "tools/svefold/Workspace.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace svefold;

static Expected<int> proveRules(ArrayRef<std::string> Flags);

static Command
    Prove("prove", "Prove your own rules, for -svefold-rules", proveRules,
          "svefold prove mine.td -o mine.rules\n"
          "svefold-cc -O2 -mllvm -svefold-rules=mine.rules -c kernel.c");
static cl::opt<std::string> Source(cl::Positional, cl::sub(Prove),
                                   cl::desc("RULES.td"));
static cl::opt<std::string> Output("o", cl::sub(Prove),
                                   cl::value_desc("RULES.rules"),
                                   cl::desc("Where to write the proved rules"));
static cl::opt<bool>
    AllowTested("allow-tested", cl::sub(Prove),
                cl::desc("Pass rules that the solver could not decide, if no "
                         "test refutes them"));
static cl::opt<unsigned> Effort("effort", cl::sub(Prove), cl::init(1),
                                cl::value_desc("N"),
                                cl::desc("Multiply the solver's budget"));

/// The claims of the one rule in \p File. A type error ends the process.
static Subject typed(const RuleFile &File, SMLoc Where, LLVMContext &Context) {
  const Rule &R = File.rules().front();
  std::string Why = misplacedTerm(R);
  if (!Why.empty())
    failAt(Where, Why);
  ScopedFatalErrorHandler OnMismatch(
      [](void *At, const char *Message, bool) {
        failAt(*static_cast<SMLoc *>(At),
               StringRef(Message).rsplit("svefold: ").second);
      },
      &Where);
  Subject Claims = subjectOf(R, Context);
  if (Why = typeError(Claims); !Why.empty())
    failAt(Where, Why);
  return Claims;
}

static Expected<int> proveRules(ArrayRef<std::string> Flags) {
  if (!Flags.empty())
    return createStringError("prove takes no compiler flags");
  if (Source.empty())
    return createStringError("no file of rules given");
  if (sys::fs::equivalent(Source, Output))
    return createStringError("the output would replace '" + Source + "'");
  Expected<std::string> Text = readFile(Source);
  if (!Text)
    return Text.takeError();
  std::vector<UserRule> Rules = readUserRules(Source, *Text);
  // An empty file is how `svefold find` says that it found nothing.
  if (Rules.empty() && !Text->empty())
    return createStringError("'" + Source + "' defines no rule");

  LLVMContext Context;
  std::vector<Subject> Subjects;
  for (const UserRule &R : Rules) {
    auto Alone = RuleFile::create(json::Array{json::Object(R.Entry)});
    if (!Alone)
      failAt(R.Where, toString(Alone.takeError()));
    Subjects.push_back(typed(**Alone, R.Where, Context));
  }

  json::Array Entries;
  Status Weakest = Status::Proved;
  for (auto [R, S] : zip(Rules, Subjects)) {
    Verdict V = prove(S, std::max(1U, Effort.getValue()));
    Weakest = std::max(Weakest, V.Result);
    outs() << placeOf(R.Where) << ": " << S.Name << ": " << nameOf(V.Result);
    if (V.Result == Status::Wrong)
      outs() << ": " << V.Detail;
    else
      outs() << (V.Detail.empty() ? "" : " at ") << V.Detail << '\n';
    outs().flush();
    R.Entry["proof"] = nameOf(V.Result);
    Entries.push_back(std::move(R.Entry));
  }
  if (Weakest == Status::Wrong)
    return 1;
  if (Weakest == Status::Tested && !AllowTested) {
    errs() << "svefold: not every rule is proved; raise --effort, or accept "
              "the tests with --allow-tested\n";
    return 3;
  }
  if (!Output.empty())
    if (Error Failure = writeToOutput(Output, [&](raw_ostream &OS) {
          OS << RuleFile::format(Entries);
          return Error::success();
        }))
      return Failure;
  return 0;
}
