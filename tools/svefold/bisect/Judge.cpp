#include "tools/svefold/bisect/Judge.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <chrono>

using namespace llvm;

namespace svefold {

Judge::Judge(Program &P, StringRef Given) : P(P) {
  // The path travels in a variable, so the shell never parses it.
  constexpr StringLiteral Path = "\"$SVEFOLD_PROGRAM\"";
  Test = Given;
  for (StringRef Placeholder : {"'{}'", "\"{}\"", "{}"})
    Test = join(split(Test, Placeholder), Path);
  if (!Given.empty() && !StringRef(Test).contains("SVEFOLD_PROGRAM") &&
      !Given.contains("$1"))
    Test += " " + Path.str();
}

Error Judge::start(VectorLength At) {
  Length = At;
  if (!Test.empty())
    return Error::success();
  if (Reference.empty())
    if (Error Failure = P.buildReference().moveInto(Reference))
      return Failure;
  auto Start = std::chrono::steady_clock::now();
  if (Error Failure = P.record("reference", Reference, Length).moveInto(Wanted))
    return Failure;
  if (!Wanted.End.exited())
    return createStringError(
        formatv("at {0} bits the -O0 build itself ends with {1}", Length.Bits,
                Wanted.End.describe()));
  // A wrong build may never end.
  std::chrono::duration<double> Taken =
      std::chrono::steady_clock::now() - Start;
  if (!P.Timeout)
    P.Timeout = 10 + 20 * Taken.count();
  Expected<std::string> Varies = faultOf(Reference);
  if (Varies && !Varies->empty())
    return createStringError("the result varies between runs of one build: " +
                             *Varies + "; judge it with --test");
  return Varies.takeError();
}

Expected<std::string> Judge::runTest(StringRef Executable) {
  Process Shell = P.process(Executable);
  CommandLine Head = {"/bin/sh", "-c", Test, "sh"};
  Shell.Command.insert(Shell.Command.begin(), Head.begin(), Head.end());
  Shell.Name = "sh";
  Shell.Output = P.Work->path("test.out");
  Shell.Errors = P.Work->path("test.err");
  Shell.Prepare = [&] {
    setenv("SVEFOLD_PROGRAM", Executable.str().c_str(), /*replace=*/1);
    setenv("SVEFOLD_VL", utostr(Length.Bits).c_str(), /*replace=*/1);
    setenv("QEMU_CPU", emulatedCPU(Length).c_str(), /*replace=*/1);
    setenv("QEMU_LD_PREFIX", sysroot().str().c_str(), /*replace=*/0);
  };
  Expected<Ending> End = execute(Shell);
  if (!End)
    return End.takeError();
  // These are the shell's own complaints.
  if (End->exited() && (End->Code == 126 || End->Code == 127)) {
    consumeError(copyOutput(*Shell.Errors, errs()));
    return createStringError("the --test command cannot be run; one that "
                             "works is 'qemu-aarch64 {} | grep -q PASSED'");
  }
  return End->status() ? "the test ends with " + End->describe() : "";
}

Expected<std::string> Judge::faultOf(Expected<std::string> Build) {
  if (!Build)
    return Build.takeError();
  if (!Test.empty())
    return runTest(*Build);
  Expected<Outcome> Got = P.record("trial", *Build, Length);
  if (!Got)
    return Got.takeError();
  return P.difference(*Got, Wanted);
}

Expected<bool> Judge::testRejectsReference() {
  if (Test.empty())
    return false;
  Expected<std::string> Fault = faultOf(P.buildReference());
  if (!Fault)
    return Fault.takeError();
  return !Fault->empty();
}

Error Judge::showTestOutput() const {
  outs().flush();
  return joinErrors(copyOutput(P.Work->path("test.out"), errs()),
                    copyOutput(P.Work->path("test.err"), errs()));
}

Expected<Judge::Lanes> Judge::examineLanes() {
  CommandLine Scramble = {"-w", "-mllvm", "-svefold-scramble-inactive", "-O0"};
  Expected<std::string> Fault =
      faultOf(P.build("scrambled", Compiler::SVEFold, Scramble));
  if (!Fault)
    return Fault.takeError();
  if (Fault->empty())
    return Lanes::NotRead;
  if (!Test.empty()) {
    // The test may be one that no -O0 build passes.
    Expected<bool> Rejected = testRejectsReference();
    if (!Rejected)
      return Rejected.takeError();
    return *Rejected ? Lanes::NotRead : Lanes::Cause;
  }

  Judge Scrambled = *this;
  if (Error Failure = P.record("scrambled", P.Work->path("scrambled"), Length)
                          .moveInto(Scrambled.Wanted))
    return Failure;
  Scramble.pop_back();
  Fault = Scrambled.faultOf(P.build("trial", Compiler::SVEFold, Scramble));
  if (!Fault)
    return Fault.takeError();
  return Fault->empty() ? Lanes::Cause : Lanes::Read;
}

} // namespace svefold
