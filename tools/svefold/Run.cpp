// svefold run: builds a program and runs it under QEMU.

#include "tools/svefold/Command.h"
#include "tools/svefold/Emulator.h"
#include "tools/svefold/Workspace.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace svefold;

static Expected<int> run(ArrayRef<std::string> Flags);

static Command Run("run", "Build a program and run it under QEMU", run);
static cl::list<std::string> Files(cl::Positional, cl::sub(Run),
                                   cl::desc("FILE... [-- compiler flags]"));
static cl::opt<std::string>
    LengthList("vl", cl::sub(Run), cl::value_desc("bits,...|all"),
               cl::desc("Vector lengths to run at (default: 128)"));
static cl::opt<bool>
    Check("check", cl::sub(Run),
          cl::desc("Compare with the -O0 build, also with junk in the "
                   "unspecified lanes of _x results"));

static constexpr unsigned AllLengths[] = {128, 256, 512, 1024, 2048};

/// The shortest and the longest length that \p Flags allow: \p Option with N
/// allows one, and with N+ that one or more.
static std::pair<unsigned, unsigned> allowedLengths(ArrayRef<std::string> Flags,
                                                    StringRef Option) {
  for (StringRef Flag : reverse(Flags))
    if (unsigned Bits; Flag.consume_front(Option) &&
                       !Flag.consumeInteger(10, Bits) &&
                       is_contained(AllLengths, Bits))
      return {Bits, Flag.empty() ? Bits : 2048};
  return {128, 2048};
}

static Expected<SmallVector<unsigned>>
chooseLengths(ArrayRef<std::string> Flags) {
  auto Range = allowedLengths(Flags, "-msve-vector-bits=");
  auto Allowed = [&](unsigned Bits) {
    return Bits >= Range.first && Bits <= Range.second;
  };

  if (!LengthList.getNumOccurrences())
    return SmallVector<unsigned>{Range.first};
  if (LengthList == "all")
    return SmallVector<unsigned>(make_filter_range(AllLengths, Allowed));
  SmallVector<StringRef> Items;
  StringRef(LengthList).split(Items, ',');
  SmallVector<unsigned> Lengths;
  for (StringRef Item : Items) {
    unsigned Bits;
    if (Item.trim().getAsInteger(10, Bits) || !is_contained(AllLengths, Bits))
      return createStringError(
          "bad vector length '" + Item +
          "'; --vl takes 128, 256, 512, 1024, 2048 or all");
    if (!Allowed(Bits))
      return createStringError("vector length " + Item +
                               " contradicts -msve-vector-bits");
    Lengths.push_back(Bits);
  }
  return Lengths;
}

namespace {

struct Outcome {
  int Status;
  std::string Output;
};

/// The builds of one program, and their runs.
struct Session {
  Workspace &Work;
  Emulator &QEMU;

  Error build(ArrayRef<std::string> Flags);
  Expected<Outcome> record(StringRef Build, VectorLength Length,
                           bool ShowErrors);
  Expected<int> check(VectorLength Length);
};

} // namespace

static bool enablesAddressSanitizer(StringRef Flag) {
  return Flag.consume_front("-fsanitize=") &&
         is_contained(split(Flag, ','), "address");
}

Error Session::build(ArrayRef<std::string> Flags) {
  CommandLine Runtime;
  if (any_of(Flags, enablesAddressSanitizer)) {
    // Debian's only AArch64 runtime is GCC's. Its leak check fails in QEMU.
    Runtime = {"-fno-sanitize-link-runtime", "-lasan"};
    setenv("LSAN_OPTIONS", "detect_leaks=0", /*replace=*/0);
  }
  auto Build = [&](StringRef Name, Compiler Which, const CommandLine &Extra) {
    // Line tables give warnings their line.
    CommandLine Arguments = {"-O2", "-gline-tables-only"};
    append_range(Arguments, Files);
    append_range(Arguments, Runtime);
    append_range(Arguments, Flags);
    append_range(Arguments, Extra);
    if (any_of(Arguments,
               [](StringRef A) { return languageOf(A) == Language::CXX; }))
      Arguments.push_back("-lstdc++");
    Arguments.push_back("-lm");
    return Work.compile(Which, Arguments, Name);
  };
  if (Error Failure = Build("optimised", Compiler::SVEFold, {}))
    return Failure;
  if (!Check)
    return Error::success();
  if (Error Failure = Build("reference", Compiler::Stock, {"-w", "-O0"}))
    return Failure;
  return Build("scrambled", Compiler::SVEFold,
               {"-w", "-mllvm", "-svefold-scramble-inactive"});
}

Expected<Outcome> Session::record(StringRef Build, VectorLength Length,
                                  bool ShowErrors) {
  std::string Log = Work.path(formatv("{0}.{1}.out", Build, Length.Bits));
  FileRemover Remover(Log);
  Outcome Result;
  if (Error Failure =
          QEMU.run(Work.path(Build), Length, Log,
                   ShowErrors ? std::nullopt : std::optional<StringRef>(""))
              .moveInto(Result.Status))
    return Failure;
  if (Error Failure = readFile(Log).moveInto(Result.Output))
    return Failure;
  return Result;
}

/// The first difference between two outcomes, or nothing.
static std::string difference(const Outcome &Got, const Outcome &Want) {
  if (Got.Status != Want.Status)
    return formatv("exit status {0}, not {1}", Got.Status, Want.Status);
  if (Got.Output == Want.Output)
    return "";
  StringRef Same(Got.Output.data(),
                 mismatch(Got.Output, Want.Output).first - Got.Output.begin());
  auto Line = [&](StringRef Output) {
    std::string Text;
    raw_string_ostream(Text).write_escaped(
        Output.substr(Same.rfind('\n') + 1).split('\n').first.take_front(200));
    return Text;
  };
  return formatv("line {0} is \"{1}\", not \"{2}\"", Same.count('\n') + 1,
                 Line(Got.Output), Line(Want.Output));
}

Expected<int> Session::check(VectorLength Length) {
  Outcome Optimised, Reference, Scrambled, Again;
  if (Error Failure = record("optimised", Length, true).moveInto(Optimised))
    return Failure;
  (outs() << Optimised.Output).flush();
  if (Error Failure = record("reference", Length, false).moveInto(Reference))
    return Failure;
  if (Error Failure = record("scrambled", Length, false).moveInto(Scrambled))
    return Failure;

  std::string Problem;
  if (std::string How = difference(Scrambled, Optimised); !How.empty())
    Problem = "the program reads unspecified inactive lanes of an _x result; "
              "with them scrambled, " +
              How;
  else if (How = difference(Optimised, Reference); !How.empty())
    Problem = "the result differs from the -O0 build's: " + How;
  if (Problem.empty()) {
    errs() << formatv("svefold: {0} bits: same as the -O0 build\n",
                      Length.Bits);
    return Optimised.Status;
  }
  // A program that prints the time is no evidence against any build.
  if (Error Failure = record("optimised", Length, false).moveInto(Again))
    return Failure;
  if (std::string How = difference(Again, Optimised); !How.empty())
    Problem = "the result varies between runs of one build: " + How;
  WithColor::error(errs(), "svefold")
      << Length.Bits << " bits: " << Problem << '\n';
  return 1;
}

static Expected<int> run(ArrayRef<std::string> Flags) {
  auto Lengths = chooseLengths(Flags);
  if (!Lengths)
    return Lengths.takeError();
  if (Error Unusable = checkSources(Files))
    return Unusable;
  Expected<Emulator> QEMU = Emulator::find(Check || Lengths->size() > 1);
  if (!QEMU)
    return QEMU.takeError();
  auto Work = Workspace::create();
  if (!Work)
    return Work.takeError();

  Session Builds{**Work, *QEMU};
  if (Error Failure = Builds.build(Flags))
    return Failure;
  auto [Least, Most] = allowedLengths(Flags, "-msve-streaming-vector-bits=");
  int FirstFailure = 0;
  for (unsigned Bits : *Lengths) {
    VectorLength Length{Bits, std::clamp(Bits, Least, Most)};
    if (Lengths->size() > 1 && !Check)
      errs() << formatv("svefold: {0} bits\n", Bits);
    Expected<int> Status = Check
                               ? Builds.check(Length)
                               : QEMU->run((*Work)->path("optimised"), Length);
    if (!Status)
      return Status.takeError();
    if (!FirstFailure)
      FirstFailure = *Status;
  }
  return FirstFailure;
}
