#include "tools/svefold/program/Program.h"
#include "tools/driver/NativeBuild.h"
#include "tools/svefold/program/Lengths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <fcntl.h>
#include <unistd.h>

using namespace llvm;

namespace svefold {

ProgramOptions::ProgramOptions(Command &Sub)
    : Files(cl::Positional, cl::sub(Sub),
            cl::desc("FILE... [-- compiler flags]")),
      Arguments("arg", cl::sub(Sub), cl::value_desc("value"),
                cl::desc("An argument for the program; repeat it for more")),
      Lengths("vl", cl::sub(Sub), cl::value_desc("bits,...|all"),
              cl::desc("Vector lengths (default: -mcpu's, or 128)")),
      Timeout("timeout", cl::sub(Sub), cl::value_desc("seconds"),
              cl::desc("Stop a run that takes longer")),
      Keep("keep", cl::sub(Sub), cl::value_desc("folder"),
           cl::desc("Keep the builds and their output here")),
      QEMU("qemu", cl::sub(Sub), cl::value_desc("program"),
           cl::desc("The emulator (default: $SVEFOLD_QEMU, qemu-aarch64)")),
      Tolerance("tolerance", cl::sub(Sub), cl::value_desc("rel[,abs]"),
                cl::desc("How far printed floating-point numbers may differ")) {
}

static std::string absolute(StringRef Path) {
  SmallString<256> Result(Path);
  (void)sys::fs::make_absolute(Result);
  return std::string(Result);
}

Expected<Program> Program::create(const ProgramOptions &Options,
                                  ArrayRef<std::string> Flags, StringRef Core) {
  Program P;
  P.Options = &Options;
  P.Flags = Flags;
  std::optional<StringRef> List;
  if (Options.Lengths.getNumOccurrences())
    List = Options.Lengths;
  if (Error Failure = chooseLengths(List, Flags, Core).moveInto(P.Lengths))
    return Failure;
  if (Options.Timeout.getNumOccurrences() &&
      !(to_float(Options.Timeout, P.Timeout) && P.Timeout > 0))
    return createStringError("bad timeout '" + Options.Timeout +
                             "'; give a number of seconds above 0");
  if (Options.Tolerance.getNumOccurrences())
    if (Error Failure = Tolerance::parse(Options.Tolerance).moveInto(P.Allowed))
      return Failure;

  if (Options.Files.empty())
    return createStringError("no source file given");
  for (const std::string &File : Options.Files)
    if (Error Failure = identify(File, Flags).moveInto(P.Inputs.emplace_back()))
      return Failure;
  if (CommandLine Built = P.inputs(Input::Program);
      !Built.empty() && Built.size() != P.Inputs.size())
    return createStringError("'" + Built[0] +
                             "' is a built program, so it cannot be linked "
                             "with other files; its arguments go in --arg");

  P.Host.QEMU = Options.QEMU.empty()
                    ? sys::Process::GetEnv("SVEFOLD_QEMU").value_or("")
                    : Options.QEMU.getValue();
  P.Host.Streams =
      any_of(Flags, [](StringRef Flag) { return Flag.contains("+sme"); });
  if (Error Failure = findLibrary("libsvefold-sme.a").moveInto(P.SMERuntime))
    return Failure;
  if (Error Failure = Workspace::create(Options.Keep).moveInto(P.Work))
    return Failure;
  // Nameless, and open for as long as this process lives.
  std::string Record = P.Work->path("stdin-XXXXXX");
  P.Stdin.File = mkostemp(Record.data(), O_CLOEXEC);
  if (P.Stdin.File < 0 || unlink(Record.c_str()) != 0)
    return createFileError(Record, errnoAsErrorCode());
  return P;
}

CommandLine Program::inputs(Input::Kind Kind) const {
  CommandLine Paths;
  for (const Input &File : Inputs)
    if (File.Is == Kind)
      Paths.push_back(File.Path);
  return Paths;
}

static bool enablesAddressSanitizer(StringRef Flag) {
  return Flag.consume_front("-fsanitize=") &&
         is_contained(split(Flag, ','), "address");
}

CommandLine Program::linkArguments(ArrayRef<std::string> Files,
                                   ArrayRef<std::string> Extra) const {
  CommandLine Arguments(Files);
  bool Native = asksForNativeBuild(Extra);
  // Debian's only AArch64 runtime is GCC's.
  if (!Native && any_of(Flags, enablesAddressSanitizer))
    append_values(Arguments, "-fno-sanitize-link-runtime", "-lasan");
  append_range(Arguments, Flags);
  append_range(Arguments, Extra);
  for (const std::string &Library : inputs(Input::Library))
    append_values(Arguments, "-Xlinker", "-rpath", "-Xlinker",
                  sys::path::parent_path(absolute(Library)).str());
  if (!Native)
    append_values(Arguments, "-Xlinker", SMERuntime);
  // Any object or library may hold C++.
  append_values(Arguments, "-Wl,--as-needed", "-lstdc++", "-lm");
  return Arguments;
}

/// Line tables give warnings their line.
static const CommandLine Defaults = {"-O2", "-gline-tables-only",
                                     "-Wno-unused-command-line-argument"};

CommandLine Program::languageFlags() const {
  CommandLine Found;
  for (auto [Index, Flag] : enumerate(Flags))
    if (StringRef(Flag).starts_with("-x"))
      append_range(
          Found, ArrayRef(Flags).slice(Index).take_front(Flag == "-x" ? 2 : 1));
  return Found;
}

/// Clang refuses a standard of C++ for C, and the reverse.
CommandLine Program::flagsFor(StringRef Source) const {
  CommandLine Own = Flags;
  std::optional<Language> Lang = languageOf(Source);
  if (Lang && languageFlags().empty())
    erase_if(Own, [&](StringRef Flag) {
      return (Flag.starts_with("-std=") || Flag.starts_with("--std=")) &&
             Flag.contains("++") != (Lang == Language::CXX);
    });
  return Own;
}

Error Program::compile(const std::string &Source, StringRef Name,
                       Compiler Which, ArrayRef<std::string> Extra) const {
  CommandLine Arguments = Defaults;
  append_range(Arguments, flagsFor(Source));
  append_range(Arguments, Extra);
  append_values(Arguments, "-c", Source);
  return Work->compile(Which, Arguments, Name);
}

Expected<std::string> Program::build(StringRef Name, Compiler Which,
                                     ArrayRef<std::string> Extra) const {
  CommandLine Files;
  for (const Input &File : Inputs) {
    if (File.Is != Input::Source || flagsFor(File.Path) == Flags) {
      Files.push_back(File.Path);
      continue;
    }
    std::string Object = formatv("{0}.{1}.o", Name, Files.size());
    if (Error Failure = compile(File.Path, Object, Which, Extra))
      return Failure;
    Files.push_back(Work->path(Object));
  }
  CommandLine Arguments = Defaults;
  append_range(Arguments, languageFlags());
  append_range(Arguments, linkArguments(Files, Extra));
  if (Error Failure = Work->compile(Which, Arguments, Name))
    return Failure;
  return Work->path(Name);
}

Expected<std::string> Program::buildReference() const {
  Expected<std::string> Path =
      build("reference", Compiler::Stock, {"-w", "-O0"});
  if (!Path)
    return createStringError(toString(Path.takeError()) +
                             "; the program must also build at -O0");
  return Path;
}

Process Program::process(StringRef Executable) {
  // AddressSanitizer's leak check fails in QEMU.
  if (any_of(Flags, enablesAddressSanitizer))
    setenv("LSAN_OPTIONS", "detect_leaks=0", /*replace=*/0);
  // Builds that are compared must not see different names for themselves.
  Process Guest{{absolute(Executable)}, "a.out"};
  append_range(Guest.Command, Options->Arguments);
  Guest.Timeout = Timeout;
  Guest.Replay = &Stdin;
  return Guest;
}

Expected<Ending> Program::run(Process Guest, VectorLength Length) const {
  Expected<Process> Launched = Host.launch(std::move(Guest), Length);
  if (!Launched)
    return Launched.takeError();
  return execute(*Launched);
}

Expected<Outcome> Program::record(StringRef Name, StringRef Executable,
                                  VectorLength Length, bool ShowErrors) {
  Process Guest = process(Executable);
  // Outputs can be large, so unless they are kept each replaces the last.
  Guest.Output = Work->path(
      Work->isKept() ? formatv("{0}.{1}.out", Name, Length.Bits).str()
                     : (Name + ".out").str());
  if (!ShowErrors)
    Guest.Errors = "/dev/null";
  Expected<Ending> End = run(Guest, Length);
  if (!End)
    return End.takeError();
  return Outcome{*End, *Guest.Output};
}

Expected<std::string> Program::difference(const Outcome &Got,
                                          const Outcome &Want) const {
  if (Got.End.exited() && Want.End.exited() && Got.End.Code != Want.End.Code)
    return formatv("exit status {0}, not {1}", Got.End.Code, Want.End.Code);
  if (!(Got.End == Want.End))
    return formatv("it ends with {0}, not {1}", Got.End.describe(),
                   Want.End.describe());
  return compareOutputs(Got.Output, Want.Output, Allowed);
}

} // namespace svefold
