#include "tools/driver/NativeBuild.h"
#include "lowering/native/Native.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace svefold {

static constexpr StringLiteral Option = "--svefold-native";
static constexpr const char *Guest = "aarch64-unknown-linux-gnu";

namespace {

struct Request {
  std::string Bits, HostCPU = "native";
  /// The arguments that describe the AArch64 machine, and all others.
  CommandLine Machine, Rest;
};

/// What `clang -###` says.
struct Plan {
  int Status;
  std::vector<CommandLine> Jobs;
  std::string Banner, Messages;
};

class NativeBuild {
public:
  NativeBuild(Request R, std::string Clang, std::string Plugin,
              std::string Folder)
      : R(std::move(R)), Clang(std::move(Clang)), Plugin(std::move(Plugin)),
        Folder(std::move(Folder)) {}
  Expected<int> run(Language Lang);

private:
  Expected<int> execute(const CommandLine &Job) const;
  Expected<int> compile(const CommandLine &Job);
  Expected<int> link(CommandLine Job) const;
  void explainMissingSymbols(CommandLine Job) const;
  Error describeGuest();

  Request R;
  std::string Clang, Plugin, Folder;
  /// The front end's options for the AArch64 machine.
  CommandLine GuestOptions;
  bool Verbose = false;
};

} // namespace

bool asksForNativeBuild(ArrayRef<std::string> Arguments) {
  Expected<CommandLine> Expanded = expandResponseFiles(Arguments);
  if (!Expanded) {
    // Either kind of build would report it.
    consumeError(Expanded.takeError());
    return false;
  }
  return any_of(*Expanded, [](StringRef A) { return A.starts_with(Option); });
}

static Expected<Request> readRequest(ArrayRef<std::string> Arguments) {
  CommandLine All;
  if (Error Failure = expandResponseFiles(Arguments).moveInto(All))
    return Failure;
  Request R;
  for (size_t I = 0; I < All.size(); ++I) {
    StringRef Argument = All[I];
    bool HasNext = I + 1 < All.size();
    if (Argument.consume_front(Option)) {
      if (Argument.consume_front("-cpu="))
        R.HostCPU = Argument;
      else
        R.Bits = Argument.consume_front("=") ? Argument : "";
    } else if (Argument == "-target" && HasNext) {
      R.Machine.push_back("--target=" + All[++I]);
    } else if (Argument.starts_with("--target=") ||
               (Argument.starts_with("-m") &&
                !Argument.starts_with("-mllvm"))) {
      R.Machine.emplace_back(Argument);
    } else if (Argument == "-mllvm" && HasNext) {
      // A plain -mllvm also reaches the front end, which loads no plugin.
      if (StringRef(All[++I]).ltrim('-').starts_with("svefold-"))
        continue;
      append_values(R.Rest, "-mllvm", All[I]);
    } else if (!Argument.starts_with("-mllvm=-svefold-") &&
               !(Argument.starts_with("-fpass-plugin=") &&
                 Argument.ends_with("SVEFold.so"))) {
      R.Rest.emplace_back(Argument);
      // The next argument is not the driver's, whatever it looks like.
      if (HasNext && (Argument.starts_with("-X") ||
                      is_contained({"-o", "-MF", "-MT", "-MQ"}, Argument)))
        R.Rest.push_back(All[++I]);
    }
  }
  if (!is_contained({"128", "256", "512", "1024", "2048"}, R.Bits))
    return createStringError("bad vector length '" + R.Bits + "'; " + Option +
                             "= takes 128, 256, 512, 1024 or 2048");
  return R;
}

/// Reads the quoted words at the start of \p Text, to the end of their line.
static CommandLine readJob(StringRef &Text) {
  CommandLine Job;
  while (Text.consume_front(" \"")) {
    std::string &Word = Job.emplace_back();
    for (; !Text.empty() && !Text.consume_front("\""); Text = Text.substr(1)) {
      Text.consume_front("\\");
      Word += Text.take_front();
    }
  }
  Text.consume_front("\n");
  return Job;
}

/// The files between the jobs will be in \p Folder.
static Expected<Plan> plan(CommandLine Command, const std::string &Folder) {
  Command.insert(Command.begin() + 1, "-###");
  Command.insert(Command.begin(), {"/usr/bin/env", "TMPDIR=" + Folder});
  Expected<Captured> Said = capture(Command);
  if (!Said)
    return Said.takeError();
  Plan P{Said->Status};
  for (StringRef Text = Said->Output, Line; !Text.empty();) {
    if (Text.starts_with(" \"")) {
      P.Jobs.push_back(readJob(Text));
      continue;
    }
    std::tie(Line, Text) = Text.split('\n');
    bool IsMessage = Line.contains("warning: ") || Line.contains("error: ") ||
                     Line.contains("note: ");
    (IsMessage ? P.Messages : P.Banner) += (Line + "\n").str();
  }
  return P;
}

/// Moves the options of \p Job that choose a machine to the result.
static CommandLine takeMachine(CommandLine &Job) {
  CommandLine Machine, Rest;
  for (size_t I = 0; I < Job.size(); ++I) {
    if (is_contained({"-triple", "-target-cpu", "-tune-cpu", "-target-feature",
                      "-target-abi"},
                     Job[I])) {
      append_values(Machine, Job[I], Job[I + 1]);
      ++I;
    } else {
      bool IsLength = StringRef(Job[I]).starts_with("-mvscale-") ||
                      StringRef(Job[I]).starts_with("-mstreaming-vscale-");
      (IsLength ? Machine : Rest).push_back(Job[I]);
    }
  }
  Job = std::move(Rest);
  return Machine;
}

Error NativeBuild::describeGuest() {
  if (!GuestOptions.empty())
    return Error::success();
  CommandLine Command = {Clang, std::string("--target=") + Guest};
  if (none_of(R.Machine, [](StringRef A) {
        return A.starts_with("-march=") || A.starts_with("-mcpu=");
      }))
    Command.push_back("-march=armv9-a");
  append_range(Command, R.Machine);
  append_values(Command, "-fsyntax-only", "-xc", "-");
  Plan P;
  if (Error Failure = plan(Command, Folder).moveInto(P))
    return Failure;
  if (P.Status || P.Jobs.empty())
    return createStringError(
        StringRef(P.Messages).split("error: ").second.rtrim());
  GuestOptions = takeMachine(P.Jobs[0]);
  if (StringRef Triple = GuestOptions[1];
      !Triple.starts_with("aarch64-") || !Triple.contains("-linux"))
    return createStringError("code for " + Triple +
                             " cannot be built natively");
  return Error::success();
}

Expected<int> NativeBuild::execute(const CommandLine &Job) const {
  if (Verbose)
    errs() << " \"" << Job[0] << "\" " << join(drop_begin(Job), " ") << '\n';
  SmallVector<StringRef> Words(Job.begin(), Job.end());
  std::string InFile = "@" + Folder + "/arguments";
  if (!sys::commandLineFitsWithinSystemLimits(Job[0], Words)) {
    std::error_code Failure;
    raw_fd_ostream File(InFile.substr(1), Failure);
    for (StringRef Word : drop_begin(Words)) {
      sys::printArg(File, Word, /*Quote=*/true);
      File << '\n';
    }
    Words = {Job[0], InFile};
  }
  std::string Failure;
  int Status =
      sys::ExecuteAndWait(Job[0], Words, std::nullopt, {}, 0, 0, &Failure);
  if (Status < 0)
    return createStringError(Job[0] + " failed: " + Failure);
  return Status;
}

/// Where the value of the last \p Name is.
static std::string &valueOf(CommandLine &Job, StringRef Name) {
  return *find(reverse(Job), Name).base();
}

Expected<int> NativeBuild::compile(const CommandLine &Job) {
  if (Error Failure = describeGuest())
    return Failure;
  CommandLine Front = Job, Back = Job;
  CommandLine Host = takeMachine(Front);
  Front.insert(Front.begin() + 2, GuestOptions.begin(), GuestOptions.end());
  auto Action = find_if(Front, [](StringRef A) {
    return is_contained({"-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"}, A);
  });
  bool IsIR = valueOf(Front, "-x") == "ir";
  if (!IsIR &&
      (Action == Front.end() || is_contained(Job, "-disable-llvm-passes")))
    return execute(Front);

  if (!IsIR) {
    *Action = "-emit-llvm-bc";
    erase_if(Front, [](StringRef A) { return A.starts_with("-flto"); });
    Back.back() = valueOf(Front, "-o") = Folder + "/front.bc";
    valueOf(Back, "-x") = "ir";
    // Asking for remarks makes clang track source lines, even without -g.
    Front.insert(Front.begin() + 2,
                 {"-disable-llvm-passes", "-Rpass-missed=svefold-native"});
    if (Expected<int> Status = execute(Front); !Status || *Status)
      return Status;
  }
  // The back end would apply these to the table's exact steps too.
  erase_if(Back, [](StringRef A) {
    return A.starts_with("-ffp-contract=") ||
           is_contained({"-ffast-math", "-funsafe-math-optimizations",
                         "-ffinite-math-only", "-menable-no-infs",
                         "-menable-no-nans", "-fno-signed-zeros",
                         "-mreassociate"},
                        A);
  });
  std::string CPU, Features;
  for (size_t I = 0; I + 1 < Host.size(); I += 2)
    if (Host[I] == "-target-cpu")
      CPU = Host[I + 1];
    else if (Host[I] == "-target-feature")
      Features += (Features.empty() ? "" : ",") + Host[I + 1];
  Back.insert(Back.begin() + 2,
              {"-Wno-override-module", "-fpass-plugin=" + Plugin, "-mllvm",
               "-svefold-native-host=" + R.Bits + "," + CPU + "," + Features});
  return execute(Back);
}

/// Links again, for the notes that the objects have on the missing symbols.
void NativeBuild::explainMissingSymbols(CommandLine Job) const {
  std::string Output = valueOf(Job, "-o") = Folder + "/incomplete";
  append_values(Job, "--warn-unresolved-symbols", "--no-demangle",
                "--no-fatal-warnings");
  Expected<Captured> Said = capture(Job);
  auto Linked = MemoryBuffer::getFile(Output);
  if (!Said || !Linked)
    return consumeError(Said.takeError());
  StringSet<> Missing;
  for (StringRef Line : split(Said->Output, '\n'))
    if (Line.contains("undefined "))
      Missing.insert(Line.rsplit(' ').second.trim("`'"));
  for (StringRef Note :
       drop_begin(split((*Linked)->getBuffer(), native::NoteTag)))
    if (auto [Symbol, Text] = Note.split('\0').first.split('\t');
        Missing.erase(Symbol))
      WithColor::error() << Text << '\n';
}

Expected<int> NativeBuild::link(CommandLine Job) const {
  // A host without an instruction for fma or rounding calls the library.
  if (auto Library = find(Job, "-lc"); Library != Job.end())
    Job.insert(Library, {"--push-state", "--as-needed", "-lm", "--pop-state"});
  Expected<int> Status = execute(Job);
  if (Status && *Status)
    explainMissingSymbols(Job);
  return Status;
}

Expected<int> NativeBuild::run(Language Lang) {
  if (is_contained(R.Rest, "-dumpmachine")) {
    outs() << Guest << '\n';
    return 0;
  }
  CommandLine Command = {
      Clang, "--start-no-unused-arguments", "-march=" + R.HostCPU,
      "-fuse-ld=lld", "-funsigned-char",
      // Pointers to members are then the host's.
      "-fc++-abi=itanium", "-D__SVEFOLD_NATIVE__=" + R.Bits, "-isystem",
      (sys::path::parent_path(Plugin) + "/svefold/native").str(),
      "--end-no-unused-arguments"};
  if (Lang == Language::CXX)
    Command.push_back("--driver-mode=g++");
  append_range(Command, R.Rest);

  Plan P;
  if (Error Failure = plan(Command, Folder).moveInto(P))
    return Failure;
  // A question, such as --version, or an error.
  if (P.Jobs.empty() || is_contained(R.Rest, "-###"))
    return execute(Command);
  Verbose = is_contained(R.Rest, "-v");
  errs() << (Verbose ? P.Banner : "") << P.Messages;
  if (P.Status)
    return P.Status;

  StringSet<> Compiled;
  for (CommandLine &Job : P.Jobs) {
    if (Job[1] == "-cc1as" && !Compiled.contains(Job.back()))
      return createStringError(valueOf(Job, "-main-file-name") +
                               ": an assembly file cannot be built natively" +
                               native::Advice);
    if (is_contained(Job, "-S"))
      Compiled.insert(valueOf(Job, "-o"));
    Expected<int> Status = Job[1] == "-cc1"                  ? compile(Job)
                           : is_contained(Job, "elf_x86_64") ? link(Job)
                                                             : execute(Job);
    if (!Status || *Status)
      return Status;
  }
  return 0;
}

Expected<int> buildNatively(Language Lang, ArrayRef<std::string> Arguments) {
  Request R;
  std::string Clang, Plugin;
  if (Error Failure = readRequest(Arguments).moveInto(R))
    return Failure;
  if (Error Failure = findClang().moveInto(Clang))
    return Failure;
  if (Error Failure = findPlugin().moveInto(Plugin))
    return Failure;
  SmallString<128> Folder;
  if (std::error_code Failure =
          sys::fs::createUniqueDirectory("svefold", Folder))
    return createFileError(Folder, Failure);
  scope_exit Remove([&] { sys::fs::remove_directories(Folder); });
  return NativeBuild(std::move(R), Clang, Plugin, Folder.str().str()).run(Lang);
}

} // namespace svefold
