// svefold bisect: finds the change of SVEFold's that alters a program's result.

#include "loops/Transforms.h"
#include "tools/svefold/SourceLines.h"
#include "tools/svefold/Text.h"
#include "tools/svefold/bisect/Builds.h"
#include "tools/svefold/bisect/Judge.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace svefold;

static Expected<int> bisect(ArrayRef<std::string> Flags);

static Command
    Bisect("bisect", "Find the rewrite that changes a program's result", bisect,
           "svefold bisect main.cpp kernels.cpp --vl all -- -O3\n"
           "svefold bisect test.c --test 'qemu-aarch64 {} | grep -q PASSED'");
static ProgramOptions Arguments(Bisect);
static cl::opt<std::string>
    Test("test", cl::sub(Bisect), cl::value_desc("command"),
         cl::desc("A shell command that fails if the build {} is bad"));

static void printField(StringRef Label, const Twine &Text) {
  constexpr size_t Width = 12;
  printWrapped(outs(), formatv("{0,-12}{1}", Label, Text.str()), Width);
}

static void printChange(const LoggedChange &C) {
  printField(C.Kind == "rewrite"    ? "rule"
             : C.Kind == "lowering" ? "lowering"
                                    : "transform",
             C.Name);
  printField("function",
             abbreviate(demangle(C.Symbol), 2 * outputWidth()).front());
  SourceLines Source;
  // A path is never broken, so that an editor can follow it.
  for (auto [Index, Place] : enumerate(C.Places)) {
    outs() << formatv("{0,-12}{1}:{2}, in {3}\n",
                      Index ? "inlined at" : "source", Place.File, Place.Line,
                      Place.Function);
    if (StringRef Text = Source.line(Place.File, Place.Line).trim();
        !Index && !Text.empty())
      printField("", Text);
  }
}

static Error printCause(Judge &Oracle, StringRef Otherwise) {
  Expected<Judge::Lanes> Lanes = Oracle.examineLanes();
  if (!Lanes)
    return Lanes.takeError();
  printField("cause",
             *Lanes == Judge::Lanes::Cause
                 ? "the program reads unspecified inactive lanes of an _x "
                   "result; it needs _m or _z there"
             : *Lanes == Judge::Lanes::Read
                 ? "the program reads unspecified lanes of an _x result, but "
                   "that is not all; mend it and bisect again"
                 : "not a read of _x lanes: " + Otherwise);
  return Error::success();
}

/// The symbols of lambdas hold a dollar sign.
static std::string forShell(const std::string &Flag) {
  return StringRef(Flag).find_first_of("*$") == StringRef::npos
             ? Flag
             : "'" + Flag + "'";
}

/// Prints only flags with which the whole build was seen to be good.
static Error printRemedies(const LoggedChange &C, const Program &P,
                           Judge &Oracle) {
  std::string Narrow =
      C.Kind == "rewrite" || is_contained(TransformNames, C.Name)
          ? "-svefold-disable=" + C.Name
      : C.Kind == "lowering" ? "-svefold-lower=none"
                             : "-svefold-disable=loops";
  // Versions and clones have suffixes that the source's function lacks.
  std::string Skip =
      "-svefold-skip=" + StringRef(C.Symbol).split('.').first.str();
  bool Found = false;
  for (const std::string &Flag :
       {Narrow, Skip, std::string("-svefold-skip=*")}) {
    if (Found && Flag.back() == '*')
      break;
    Expected<std::string> Fault = Oracle.faultOf(
        P.build("trial", Compiler::SVEFold, {"-w", "-mllvm", Flag}));
    if (!Fault)
      return Fault.takeError();
    if (!Fault->empty())
      continue;
    outs() << formatv("{0,-12}-mllvm {1}\n", Found ? "or with" : "avoid with",
                      forShell(Flag));
    if (Flag.back() == '*')
      printField("", "More than one change is at fault. To find the next, "
                     "bisect with -mllvm " +
                         forShell(Skip));
    Found = true;
  }
  if (!Found)
    printField("avoid with", "no flag that was tried");
  return Error::success();
}

/// The build is bad without any change that can be refused.
static Error blameOthers(const Program &P, Judge &Oracle) {
  Expected<std::string> Stock =
      Oracle.faultOf(P.build("stock", Compiler::Stock, {"-w"}));
  if (!Stock)
    return Stock.takeError();
  printWrapped(outs(),
               Stock->empty()
                   ? "No rewrite is at fault: the build is bad with none, "
                     "although stock clang's is good."
                   : "No rewrite is at fault: stock clang's build is bad too.");
  Expected<bool> Hopeless =
      Stock->empty() ? false : Oracle.testRejectsReference();
  if (!Hopeless)
    return Hopeless.takeError();
  if (*Hopeless) {
    printField("cause", "the program or the test: even the -O0 build fails it");
    return Oracle.showTestOutput();
  }
  return printCause(Oracle,
                    Stock->empty()
                        ? "undefined behaviour, or a fault in SVEFold's "
                          "workarounds or in an option that you gave it"
                        : "undefined behaviour, floating-point rounding (see "
                          "--tolerance), or a fault in clang");
}

/// The build with no changes is good, and that with all is bad. Gives the
/// change that turns a good one bad.
static Expected<size_t> search(PartialBuilds &Builds, Judge &Oracle) {
  size_t Good = 0, Bad = Builds.Changes.size();
  while (Bad - Good > 1) {
    errs() << formatv("svefold: {0} changes left\n", Bad - Good);
    size_t Middle = Good + (Bad - Good) / 2;
    Expected<std::string> Fault = Oracle.faultOf(Builds.buildFirst(Middle));
    if (!Fault)
      return Fault.takeError();
    (Fault->empty() ? Good : Bad) = Middle;
  }
  return Good;
}

static Error investigate(const Program &P, PartialBuilds &Builds,
                         Judge &Oracle) {
  Expected<std::string> Untouched = Oracle.faultOf(Builds.buildFirst(0));
  if (!Untouched)
    return Untouched.takeError();
  if (!Untouched->empty())
    return blameOthers(P, Oracle);
  if (Builds.Changes.empty())
    return createStringError("the result varies between runs of one build");
  Expected<size_t> Index = search(Builds, Oracle);
  if (!Index)
    return Index.takeError();
  const LoggedChange &Culprit = Builds.Changes[*Index];
  outs() << formatv("It first goes wrong with change {0} of {1}:\n", *Index + 1,
                    Builds.Changes.size());
  printChange(Culprit);
  if (Error Failure = printCause(
          Oracle, "undefined behaviour, rounding that the flags allow (see "
                  "--tolerance), or a fault in SVEFold"))
    return Failure;
  return printRemedies(Culprit, P, Oracle);
}

static Expected<int> bisect(ArrayRef<std::string> Flags) {
  Expected<Program> P = Program::create(Arguments, Flags);
  if (!P)
    return P.takeError();
  if (P->inputs(Input::Source).empty())
    return createStringError("bisect needs source files to build");
  if (Test.getNumOccurrences() && StringRef(Test).trim().empty())
    return createStringError("--test needs a command");
  PartialBuilds Builds(*P);
  Expected<std::string> Whole = Builds.buildWhole();
  if (!Whole)
    return Whole.takeError();

  Judge Oracle(*P, Test);
  for (VectorLength Length : P->Lengths) {
    if (Error Failure = Oracle.start(Length))
      return Failure;
    Expected<std::string> Fault = Oracle.faultOf(*Whole);
    if (!Fault)
      return Fault.takeError();
    if (Fault->empty())
      continue;
    printWrapped(outs(),
                 formatv("At {0} bits{1}: {2}", Length.Bits,
                         Test.empty() ? ", against -O0" : "", *Fault),
                 2);
    if (Error Failure = investigate(*P, Builds, Oracle))
      return Failure;
    return 1;
  }
  outs() << "Nothing to bisect: SVEFold's build "
         << (Test.empty() ? "agrees with -O0" : "passes the test") << ".\n"
         << (P->Lengths.size() == 1 ? "--vl all tries every length.\n" : "");
  return 0;
}
