// svefold run: builds a program and runs it at each vector length.

#include "tools/svefold/program/Program.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"
#include <csignal>

using namespace llvm;
using namespace svefold;

static Expected<int> run(ArrayRef<std::string> Flags);

static Command
    Run("run", "Build a program and run it at any vector length", run,
        "svefold run main.c kernels.o --arg input.dat -- -mcpu=a64fx\n"
        "svefold run test.cpp --vl all --check --tolerance 1e-6");
static ProgramOptions Options(Run);
static cl::opt<bool>
    Check("check", cl::sub(Run),
          cl::desc("Compare with -O0, also with junk in unspecified lanes"));
static cl::opt<bool> Debug("gdb", cl::sub(Run),
                           cl::desc("Wait for a debugger before starting"));
static cl::opt<bool>
    Native("native", cl::sub(Run),
           cl::desc("Build for this machine; --check compares with QEMU"));

static void report(VectorLength Length, const Twine &Problem) {
  WithColor::error(errs(), "svefold")
      << Length.Bits << " bits: " << Problem << '\n';
}

static std::string abnormalEnd(StringRef Subject, Ending End) {
  if (End.How == Ending::TimedOut)
    return formatv("{0} timed out after {1} s", Subject, Options.Timeout);
  std::string Text = formatv("{0} was killed by {1}", Subject, End.describe());
  if (End.Code == SIGILL)
    Text += "; if the machine lacks an instruction, choose another -march or "
            "--qemu";
  return Text;
}

/// Makes QEMU wait for a debugger, and says how to start one.
static void awaitDebugger(Program &P, StringRef Executable) {
  std::string Socket = P.Work->path("gdb.socket");
  (void)sys::fs::remove(Socket);
  P.Host.Options = {"-g", Socket};
  errs() << "svefold: waiting for a debugger; in another terminal, run:\n"
            "  gdb-multiarch";
  for (const std::string &Word :
       CommandLine{Executable.str(), "-ex", ("set sysroot " + sysroot()).str(),
                   "-ex", "target remote " + Socket})
    sys::printArg(errs() << ' ', Word, /*Quote=*/false);
  errs() << '\n';
}

static Expected<int> runOnce(Program &P, StringRef Executable,
                             VectorLength Length) {
  if (P.Lengths.size() > 1)
    errs() << formatv("svefold: {0} bits\n", Length.Bits);
  Process Guest = P.process(Executable);
  if (P.Lengths.size() == 1)
    Guest.Replay = nullptr;
  if (!P.inputs(Input::Program).empty())
    Guest.Name = Executable;
  if (Debug)
    awaitDebugger(P, Guest.Command[0]);
  Expected<Ending> End = P.run(Guest, Length);
  if (!End)
    return End.takeError();
  if (!End->exited())
    report(Length, abnormalEnd("the program", *End));
  return End->status();
}

/// The real build always runs last, so that the files which the program writes
/// end as that build leaves them.
static Expected<int> check(Program &P, VectorLength Length) {
  Outcome Reference, Scrambled, Optimised, Again;
  for (auto [Name, Result] : {std::pair("reference", &Reference),
                              {"scrambled", &Scrambled},
                              {"optimised", &Optimised}})
    if (Error Failure = P.record(Name, P.Work->path(Name), Length,
                                 /*ShowErrors=*/Result == &Optimised)
                            .moveInto(*Result))
      return Failure;
  if (Error Failure = copyOutput(Optimised.Output, outs()))
    return Failure;
  if (!Optimised.End.exited() && !Reference.End.exited()) {
    report(Length, abnormalEnd("the program", Optimised.End) +
                       "; nothing was checked, as the -O0 build also ends "
                       "with " +
                       Reference.End.describe());
    return Optimised.End.status();
  }

  std::string Problem;
  auto Blame = [&](const Outcome &Got, const Outcome &Want, StringRef Cause) {
    Expected<std::string> How = P.difference(Got, Want);
    if (How && !How->empty())
      Problem = (Cause + *How).str();
    return How.takeError();
  };
  // Each later cause explains the earlier ones.
  if (Error Failure = Blame(Optimised, Reference,
                            "the result differs from the -O0 build's: "))
    return Failure;
  bool Differs = !Problem.empty();
  if (Error Failure = Blame(Scrambled, Optimised,
                            "the program reads unspecified inactive lanes of "
                            "an _x result; with them scrambled, "))
    return Failure;
  if (Problem.empty()) {
    errs() << formatv("svefold: {0} bits: same as the -O0 build\n",
                      Length.Bits);
    return Optimised.End.status();
  }
  // A program that prints the time is no evidence against any build.
  if (Optimised.End.exited()) {
    if (Error Failure = P.record("again", P.Work->path("optimised"), Length)
                            .moveInto(Again))
      return Failure;
    if (Error Failure = Blame(Again, Optimised,
                              "the result varies between runs of one build: "))
      return Failure;
  }
  report(Length, Problem);
  if (Differs)
    WithColor::note(errs(), "svefold") << "'svefold bisect' finds the cause\n";
  return 1;
}

static Expected<int> checkNatively(Program &P, StringRef Executable,
                                   VectorLength Length) {
  Outcome Reference, Got;
  P.Host.Native = false;
  if (Error Failure = P.record("reference", P.Work->path("reference"), Length)
                          .moveInto(Reference))
    return Failure;
  P.Host.Native = true;
  if (Error Failure =
          P.record("native", Executable, Length, /*ShowErrors=*/true)
              .moveInto(Got))
    return Failure;
  if (Error Failure = copyOutput(Got.Output, outs()))
    return Failure;
  Expected<std::string> How = P.difference(Got, Reference);
  if (!How)
    return How.takeError();
  if (!How->empty()) {
    report(Length,
           "the result differs from QEMU's: " + *How +
               "; --check without --native looks for a cause in the program");
    return 1;
  }
  if (Got.End.exited())
    errs() << formatv("svefold: {0} bits: same as under QEMU\n", Length.Bits);
  else
    report(Length, abnormalEnd("the program", Got.End) + ", as under QEMU");
  return Got.End.status();
}

/// Each length needs a build of its own.
static Expected<int> runNatively(Program &P, VectorLength Length) {
  Expected<std::string> Executable =
      P.build(formatv("native.{0}", Length.Bits).str(), Compiler::SVEFold,
              {formatv("--svefold-native={0}", Length.Bits).str()});
  if (!Executable)
    return Executable.takeError();
  P.Host.Native = true;
  return Check ? checkNatively(P, *Executable, Length)
               : runOnce(P, *Executable, Length);
}

/// Gives the program to run, and makes the builds that --check needs.
static Expected<std::string> build(Program &P) {
  CommandLine Built = P.inputs(Input::Program);
  if (Built.size() > 1)
    return createStringError("run takes one built program; its arguments go "
                             "in --arg");
  if (Check && P.inputs(Input::Source).empty())
    return createStringError("--check needs source files, to build at -O0");
  if (!Built.empty() && !P.Flags.empty())
    return createStringError("a built program takes no compiler flags; its "
                             "arguments go in --arg");
  if (Native && (Debug || !Built.empty()))
    return createStringError("--native takes source files, and no --gdb; with "
                             "--keep, any debugger can run its builds");
  if (!Built.empty())
    return Built[0];
  if (Native)
    return Check ? P.buildReference() : std::string();

  Expected<std::string> Optimised =
      P.build("optimised", Compiler::SVEFold, CommandLine(Debug ? 1 : 0, "-g"));
  if (!Optimised || !Check)
    return Optimised;
  if (Error Failure = P.buildReference().takeError())
    return Failure;
  if (Error Failure = P.build("scrambled", Compiler::SVEFold,
                              {"-w", "-mllvm", "-svefold-scramble-inactive"})
                          .takeError())
    return Failure;
  return Optimised;
}

static Expected<int> run(ArrayRef<std::string> Flags) {
  Expected<Program> P = Program::create(Options, Flags);
  if (!P)
    return P.takeError();
  if (Debug && (Check || P->Lengths.size() > 1))
    return createStringError("--gdb takes one vector length, and no --check");
  Expected<std::string> Executable = build(*P);
  if (!Executable)
    return Executable.takeError();

  int FirstFailure = 0;
  for (VectorLength Length : P->Lengths) {
    Expected<int> Status = Native  ? runNatively(*P, Length)
                           : Check ? check(*P, Length)
                                   : runOnce(*P, *Executable, Length);
    if (!Status)
      return Status.takeError();
    if (!FirstFailure)
      FirstFailure = *Status;
  }
  return FirstFailure;
}
