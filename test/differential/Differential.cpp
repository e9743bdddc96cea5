// Holds the table against the machine: each untouched intrinsic under QEMU,
// against the evaluator and against each way of lowering it.

#include "test/differential/Guest.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Program.h"
#include <csignal>
#include <map>

using namespace llvm;
using namespace svefold;

static cl::opt<std::string>
    Only("only", cl::desc("A pattern for intrinsics' names"), cl::init("."));
static cl::opt<uint64_t> Seed("seed", cl::init(1));
static cl::opt<unsigned> TrialCount("trials",
                                    cl::desc("Trials of a case at 128 bits"),
                                    cl::init(24));
static cl::opt<bool>
    AllImmediates("all-immediates",
                  cl::desc("Try each value of each immediate"));
static cl::opt<std::string> EmulatorName("emulator", cl::init("qemu-aarch64"));
static cl::list<std::string>
    Ways("ways", cl::CommaSeparated,
         cl::desc("What to compare (docs/table.md)"),
         cl::list_init<std::string>({"evaluator", "expansion", "vp"}));

namespace {
/// One way to compile the cases with SVEFold.
struct Way {
  StringLiteral Name;
  CommandLine Flags;
  /// Added to the features that each row needs.
  StringLiteral Features = "";
  bool LeavesNoCall = false;
};

/// In order of gravity.
enum Verdict { Passed, EmulatorCannotRun, EmulatorWrong, Failed };

class Batch {
public:
  Batch(const Bench &Tools, StringRef Emulator, ArrayRef<Case> Cases)
      : Verdicts(Cases.size()), Tools(Tools), Cases(Cases),
        Machine(Tools, Emulator, Cases) {}
  void run();

  std::vector<Verdict> Verdicts;

private:
  std::unique_ptr<Module> makeModule(StringRef Features) const;
  void build(Module &M, StringRef Name, StringRef Level);
  void build(const Way &How);
  void runAt(unsigned VScale);
  void judge(size_t Index, StringRef Name, const Trial &T, unsigned VScale,
             const Outcome &Wanted, const LaneValues &Got);
  void judgeEvaluator(size_t Index, const Program &Meaning, const Trial &T,
                      unsigned VScale, const Outcome &Wanted, size_t Number);
  void report(size_t Index, Verdict Found, const Twine &Why);

  const Bench &Tools;
  ArrayRef<Case> Cases;
  Guest Machine;
  /// Each program, and the cases that it has code of its own for.
  std::map<StringRef, std::vector<bool>> Programs;
};
} // namespace

static constexpr StringLiteral Reference = "reference";
static const Way AllWays[] = {
    {"expansion", {"-passes=svefold-lower<all>"}, "", true},
    {"vp", {"-passes=svefold-lower<vp>"}, "", true},
    {"all-O2", {"-O2", "-svefold-lower=all"}, ",+sve2", true},
    {"vp-O2", {"-O2", "-svefold-lower=vp"}, ",+sve2", true},
    {"default-O2", {"-O2"}, ",+sve2", false},
    {"streaming", {"-O2", "-svefold-lower=all"}, ",+sve2,+sme", false},
};

/// These build for this machine, once for each length.
static const Way NativeWays[] = {
    {"native", {"-O2"}},
    {"native-O0", {"-O0"}},
    {"native-avx2", {"-O2", "--svefold-native-cpu=x86-64-v3"}},
    {"native-sse2", {"-O2", "--svefold-native-cpu=x86-64"}},
};

/// Where Debian's QEMU 7.2 differs from the architecture.
static bool emulatorMayBeWrong(const Case &C, const Trial &T, unsigned VScale) {
  RowId Id = C.Use->Of;
  // Addresses less than a lane apart make every lane true; QEMU makes none.
  if (C.Use->row().shape() == "T**")
    return AbsoluteDifference(*T.Args[0][0], *T.Args[1][0]) <
           16 / lanesPerGranule(C.Signature->getReturnType());
  // Mended in QEMU 10.
  return (Id == RowId::UQXtnB || Id == RowId::UQXtnT) && VScale > 8 &&
         C.Signature->getReturnType()->getScalarSizeInBits() == 32;
}

static bool calls(const Function &F, StringRef Prefix) {
  return any_of(instructions(F), [&](const Instruction &I) {
    const auto *Call = dyn_cast<CallInst>(&I);
    return Call && Call->getCalledOperand()->getName().starts_with(Prefix);
  });
}

void Batch::report(size_t Index, Verdict Found, const Twine &Why) {
  if (Found > Verdicts[Index])
    outs() << (Found == Failed ? "FAILED " : "not checked: ")
           << Cases[Index].name() << ": " << Why << '\n';
  Verdicts[Index] = std::max(Verdicts[Index], Found);
}

std::unique_ptr<Module> Batch::makeModule(StringRef Features) const {
  std::unique_ptr<Module> M = newModule(Cases.front().Signature->getContext());
  for (auto [Index, C] : enumerate(Cases)) {
    Function *F = newFunction(*M, C.Signature, functionName(Index),
                              C.features() + Features.str());
    if (Features.contains("+sme") && C.Use->row().Streams)
      F->addFnAttr("aarch64_pstate_sm_compatible");
    IRBuilder<> B(&F->front());
    Value *Result =
        C.call(B, SmallVector<Value *>(make_pointer_range(F->args())));
    B.CreateRet(Result->getType()->isVoidTy() ? nullptr : Result);
  }
  return M;
}

void Batch::build(Module &M, StringRef Name, StringRef Level) {
  std::vector<bool> &HasCode = Programs[Name];
  HasCode.resize(Cases.size(), true);
  Tools.compile(M, {Level.str(), "-filetype=obj"}, Name + ".o",
                [&](Function &F) {
                  size_t Index = caseNumber(F);
                  HasCode[Index] = false;
                  report(Index, Failed,
                         "llc cannot compile the " + Name + " with " +
                             Cases[Index].features());
                });
  Machine.link(Name);
}

void Batch::build(const Way &How) {
  std::unique_ptr<Module> M =
      Tools.optimise(*makeModule(How.Features), true, How.Flags);
  for (size_t Index = 0; Index < Cases.size(); ++Index) {
    Function &F = *M->getFunction(functionName(Index));
    if (How.LeavesNoCall && calls(F, "llvm.aarch64."))
      report(Index, Failed, "a call is left in the " + How.Name);
    // The rest is the plain expansion again.
    bool HasCode = !How.Name.starts_with("vp") || calls(F, "llvm.vp.");
    Programs[How.Name].push_back(HasCode);
    if (!HasCode)
      makeEmpty(F);
  }
  build(*M, How.Name, "-O2");
}

static std::string hex(ArrayRef<Lane> Values, size_t Around) {
  constexpr size_t Shown = 4;
  SmallVector<std::string> Parts;
  for (Lane Value :
       Values.drop_front(Around < Values.size() ? alignDown(Around, Shown) : 0)
           .take_front(Shown))
    Parts.push_back(Value ? utohexstr(*Value, true) : "poison");
  return "[" + join(Parts, " ") + "]";
}

/// Compares one value, which the reference must have given without a signal.
void Batch::judge(size_t Index, StringRef Name, const Trial &T, unsigned VScale,
                  const Outcome &Wanted, const LaneValues &Got) {
  const Case &C = Cases[Index];
  Type *Ty = C.Signature->getReturnType();
  // Arithmetic may give any NaN; a row that takes integers only moves lanes.
  bool AnyNaN =
      Ty->isFPOrFPVectorTy() &&
      none_of(C.Use->row().Types, [](MVT Type) { return Type.isInteger(); });
  auto IsNaN = [&](Lane Bits) {
    return Bits && constantOf(Ty->getScalarType(), *Bits)->isNaN();
  };
  LaneValues Right = decodeLanes(Wanted.Result, Ty, VScale);
  for (auto [At, Bits] : enumerate(Right)) {
    if (laneAt(Got, At) == Bits ||
        (AnyNaN && IsNaN(Bits) && IsNaN(laneAt(Got, At))) ||
        (C.Use->Inactive == InactiveLanes::Unknown &&
         T.Args[C.Use->Layout.find('p')][At] == 0U))
      continue;
    std::string Args;
    for (const LaneValues &Arg : T.Args)
      Args += " " + hex(Arg, At * Arg.size() / Right.size());
    return report(
        Index, emulatorMayBeWrong(C, T, VScale) ? EmulatorWrong : Failed,
        formatv("at {0} bits, around lane {1}, QEMU gives {2} but "
                "the {3} {4} for{5}",
                128 * VScale, At, hex(Right, At), Name, hex(Got, At), Args));
  }
}

/// Every other trial also relies on what the row's traits promise.
void Batch::judgeEvaluator(size_t Index, const Program &Meaning, const Trial &T,
                           unsigned VScale, const Outcome &Wanted,
                           size_t Number) {
  const Form &F = *Cases[Index].Use;
  const Row &R = F.row();
  SmallVector<LaneValues, 6> Args = T.Args;
  StringRef Name = "evaluator";
  if (R.Commutes && Number % 2) {
    Name = "commuted evaluator";
    char Last = char('a' + R.numOperands() - 1);
    LaneValues &X = Args[F.Layout.find(char(Last - 1))],
               &Y = Args[F.Layout.find(Last)];
    if (F.Inactive != InactiveLanes::Kept)
      std::swap(X, Y);
    else
      for (auto [Left, Right, Active] : zip(X, Y, Args[F.Layout.find('p')]))
        if (*Active)
          std::swap(Left, Right);
  } else if (R.Masked && Number % 2) {
    Name = "evaluator, with inactive lanes poison,";
    for (auto [Letter, Arg] : zip(R.shape().drop_front(), Args))
      for (auto [Value, Active] : zip(Arg, T.Args[R.shape().find('P') - 1]))
        if (Letter == 'T' && !*Active)
          Value.reset();
  }
  judge(Index, Name, T, VScale, Wanted,
        evaluate(Meaning, Args, VScale).value_or(LaneValues(1)));
}

void Batch::runAt(unsigned VScale) {
  std::vector<std::vector<Trial>> Trials;
  for (auto [Index, C] : enumerate(Cases)) {
    // A scalar or a predicate gets no more lanes from a longer vector.
    bool FewValues = none_of(C.Signature->params(), [](Type *Ty) {
      return Ty->isVectorTy() && !Ty->isIntOrIntVectorTy(1);
    });
    unsigned Count = FewValues
                         ? TrialCount
                         : std::max(TrialCount / VScale, TrialCount / 8 + 1);
    Trials.push_back(makeTrials(
        C, VScale, Programs[Reference][Index] && C.runsAt(VScale) ? Count : 0,
        Seed));
  }
  Machine.request(Trials, VScale);
  for (const Way &How : NativeWays)
    if (is_contained(Ways, How.Name)) {
      Programs[How.Name].assign(Cases.size(), true);
      Machine.buildNatively(*makeModule(""), How.Name, How.Flags);
    }
  std::map<StringRef, std::vector<std::vector<Outcome>>> Outcomes;
  for (auto &[Name, HasCode] : Programs)
    Outcomes[Name] = Machine.run(Name);

  for (auto [Index, C] : enumerate(Cases)) {
    Program Meaning = Program::forCall(*C.Use, C.Signature);
    bool IsValue = C.Use->row().Effects == Effect::None;
    for (auto [Number, T] : enumerate(Trials[Index])) {
      const Outcome &Wanted = Outcomes[Reference][Index][Number];
      if (Wanted.Status.Signal) {
        bool Illegal = Wanted.Status.Signal == SIGILL;
        report(Index, Illegal ? EmulatorCannotRun : Failed,
               Illegal ? "QEMU lacks the instruction"
                       : "it touches memory that its meaning does not");
        continue;
      }
      if (IsValue && is_contained(Ways, "evaluator"))
        judgeEvaluator(Index, Meaning, T, VScale, Wanted, Number);
      for (auto &[Name, HasCode] : Programs) {
        const Outcome &Got = Outcomes[Name][Index][Number];
        if (!HasCode[Index])
          continue;
        if (Got.Status.Signal)
          report(Index, Failed,
                 formatv("the {0} gets signal {1}", Name, Got.Status.Signal));
        else if (!IsValue && (Got.Result != Wanted.Result ||
                              Got.Status.ArenaHash != Wanted.Status.ArenaHash))
          report(Index, Failed,
                 formatv("at {0} bits, the {1} moves other bytes", 128 * VScale,
                         Name));
        else if (Got.Result != Wanted.Result)
          judge(Index, Name, T, VScale, Wanted,
                decodeLanes(Got.Result, C.Signature->getReturnType(), VScale));
      }
    }
  }
}

void Batch::run() {
  build(*makeModule(""), Reference, "-O0");
  for (const Way &How : AllWays)
    if (is_contained(Ways, How.Name))
      build(How);
  for (unsigned VScale = 1; VScale <= 16; VScale *= 2)
    runAt(VScale);
}

int main(int Argc, char **Argv) {
  InitLLVM Init(Argc, Argv);
  cl::ParseCommandLineOptions(Argc, Argv);
  for (const std::string &Name : Ways)
    if (Name != "evaluator" &&
        none_of(concat<const Way>(AllWays, NativeWays),
                [&](const Way &How) { return How.Name == Name; }))
      reportFatalUsageError("unknown way '" + Twine(Name) + "'");
  ErrorOr<std::string> Emulator = sys::findProgramByName(EmulatorName);
  if (!Emulator)
    reportFatalUsageError("cannot find " + Twine(EmulatorName) +
                          "; install qemu-user");

  LLVMContext Context;
  std::vector<Case> Cases = allCases(
      Context, Regex(Only), AllImmediates ? Sampling::All : Sampling::Edges);
  Bench Tools;
  std::array<unsigned, Failed + 1> CaseCounts{}, FormCounts{};
  DenseMap<const Form *, Verdict> OfForm;
  constexpr size_t BatchSize = 400;
  for (size_t First = 0; First < Cases.size(); First += BatchSize) {
    ArrayRef<Case> Some =
        ArrayRef(Cases).drop_front(First).take_front(BatchSize);
    Batch Next(Tools, *Emulator, Some);
    Next.run();
    for (auto [C, Found] : zip(Some, Next.Verdicts)) {
      ++CaseCounts[Found];
      OfForm[C.Use] = std::max(OfForm[C.Use], Found);
    }
    outs().flush();
  }
  for (auto [Use, Found] : OfForm)
    ++FormCounts[Found];
  for (auto [What, Counts] :
       {std::pair("intrinsics", FormCounts), std::pair("cases", CaseCounts)})
    outs() << formatv("{0}: {1} passed, {2} that QEMU cannot run, {3} that "
                      "QEMU gets wrong, {4} failed\n",
                      What, Counts[Passed], Counts[EmulatorCannotRun],
                      Counts[EmulatorWrong], Counts[Failed]);
  return CaseCounts[Failed] || !CaseCounts[Passed];
}
