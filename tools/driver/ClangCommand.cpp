#include "tools/driver/ClangCommand.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace svefold {
namespace {

/// What the user's arguments settle.
struct Request {
  std::string Target = "aarch64-linux-gnu";
  std::string Linker = "lld";
  std::string LinkerPath;
  /// A copy of the plugin that the arguments load themselves.
  std::string Plugin;
  bool LoadsPluginInLinker = false;
  bool ChoosesArchitecture = false;
  bool StopsBeforeLink = false;
  /// It is one back end of a distributed ThinLTO link, or a link that starts
  /// those.
  bool IsThinBackEnd = false, StartsThinBackEnds = false;
  CommandLine PluginOptions;
  /// Everything but the plugin's options.
  CommandLine Arguments;

  /// lld's other flavours, and other linkers, reject the plugin's options.
  bool linksWithELFLLD() const {
    return sys::path::filename(LinkerPath.empty() ? Linker : LinkerPath)
               .contains("lld") &&
           Triple(Triple::normalize(Target)).isOSBinFormatELF();
  }
};

} // namespace

static bool isPluginOption(StringRef Argument) {
  return Argument.starts_with("-svefold-") ||
         Argument.starts_with("--svefold-");
}

static void noteChoice(StringRef Argument, Request &R) {
  if (Argument.consume_front("--target="))
    R.Target = Argument;
  else if (Argument.consume_front("-fuse-ld="))
    R.Linker = Argument;
  else if (Argument.consume_front("--ld-path="))
    R.LinkerPath = Argument;
  else if (Argument.starts_with("-march=") || Argument.starts_with("-mcpu="))
    R.ChoosesArchitecture = true;
  else if (Argument.starts_with("-fthinlto-index="))
    R.IsThinBackEnd = true;
  else if (Argument.starts_with("-fthinlto-distributor="))
    R.StartsThinBackEnds = true;
  else if (is_contained({"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"},
                        Argument))
    R.StopsBeforeLink = true;
  else if (Argument.ends_with("SVEFold.so")) {
    R.LoadsPluginInLinker |= Argument.contains("--load-pass-plugin=");
    if (Argument.consume_front("-fpass-plugin="))
      R.Plugin = Argument;
  }
}

static Expected<Request> readRequest(ArrayRef<std::string> Arguments) {
  CommandLine Expanded;
  if (Error Failure = expandResponseFiles(Arguments).moveInto(Expanded))
    return Failure;

  Request R;
  for (size_t I = 0; I < Expanded.size(); ++I) {
    StringRef Argument = Expanded[I];
    StringRef Next = I + 1 < Expanded.size() ? Expanded[I + 1].c_str() : "";
    if (StringRef Joined = Argument;
        Joined.consume_front("-mllvm=") && isPluginOption(Joined)) {
      R.PluginOptions.emplace_back(Joined);
    } else if (Argument == "-mllvm" && isPluginOption(Next)) {
      R.PluginOptions.emplace_back(Expanded[++I]);
    } else {
      R.Arguments.emplace_back(Argument);
      if (Argument == "-target")
        R.Target = Next;
      // The next argument is another tool's, whatever it looks like.
      if (is_contained({"-Xlinker", "-Xclang", "-Xassembler", "-mllvm"},
                       Argument) &&
          !Next.empty() && !Next.ends_with("SVEFold.so"))
        R.Arguments.emplace_back(Expanded[++I]);
      else
        noteChoice(Argument, R);
    }
  }
  // Response files may hold more than a command line can.
  if (R.PluginOptions.empty())
    R.Arguments = Arguments;
  return R;
}

/// Linker options count as inputs, so they would turn `-v` or the build of a
/// precompiled header into a link. Only clang knows every such case.
static Expected<bool> links(CommandLine Command) {
  // -ccc-print-phases reads a value that `-r` and `-lstdc++` do not have.
  Command.insert(Command.begin() + 1, "-ccc-print-bindings");
  Expected<Captured> Tools = capture(Command);
  if (!Tools)
    return Tools.takeError();
  return StringRef(Tools->Output).contains("::Linker\", inputs: [");
}

static CommandLine linkerOptions(const Request &R) {
  CommandLine Options;
  auto Add = [&](const std::string &Option) {
    append_values(Options, "-Xlinker", Option);
  };
  // Even without -flto: lld optimises any bitcode that it is given.
  if (!R.LoadsPluginInLinker)
    Add("--load-pass-plugin=" + R.Plugin);
  // lld reads -mllvm before it loads pass plugins.
  if (!R.PluginOptions.empty())
    Add("-mllvm=-load=" + R.Plugin);
  for (const std::string &Option : R.PluginOptions)
    Add("-mllvm=" + Option);
  if (R.StartsThinBackEnds) {
    Add("--thinlto-remote-compiler=" + besideThisProgram("bin", "svefold-cc"));
    for (const std::string &Option : R.PluginOptions)
      Add("--thinlto-remote-compiler-arg=-mllvm=" + Option);
  }
  return Options;
}

/// What makes a distributed back end run \p Plugin
/// (tools/plugin/ThinBackEnd.cpp).
static CommandLine preloading(StringRef Plugin) {
  auto Prepending = [](StringRef Variable, StringRef Entry) {
    std::optional<std::string> Old = sys::Process::GetEnv(Variable);
    return (Variable + "=" + Entry + (Old ? ":" + *Old : "")).str();
  };
  // A space would split a path in LD_PRELOAD.
  return {"/usr/bin/env",
          Prepending("LD_LIBRARY_PATH", sys::path::parent_path(Plugin)),
          Prepending("LD_PRELOAD", sys::path::filename(Plugin))};
}

Expected<CommandLine> clangCommand(Compiler Which, Language Lang,
                                   ArrayRef<std::string> Arguments) {
  Expected<std::string> Clang = findClang();
  if (!Clang)
    return Clang.takeError();
  Request R;
  if (Error Failure = readRequest(Arguments).moveInto(R))
    return Failure;

  CommandLine Head = {*Clang, "--start-no-unused-arguments",
                      "--target=" + R.Target, "-fuse-ld=" + R.Linker};
  if (Lang == Language::CXX)
    Head.push_back("--driver-mode=g++");
  StringRef Target = R.Target;
  if (!R.ChoosesArchitecture &&
      (Target.starts_with("aarch64") || Target.starts_with("arm64")))
    Head.push_back("-march=armv9-a");
  auto Whole = [&] {
    CommandLine Command = Head;
    Command.push_back("--end-no-unused-arguments");
    append_range(Command, R.Arguments);
    return Command;
  };
  if (Which == Compiler::Stock) {
    erase(R.Arguments, "-fpass-plugin=" + R.Plugin);
    return Whole();
  }

  if (R.Plugin.empty()) {
    if (Error Failure = findPlugin().moveInto(R.Plugin))
      return Failure;
    Head.push_back("-fpass-plugin=" + R.Plugin);
  }
  // A plain -mllvm also reaches the assembler, which loads no plugins.
  for (const std::string &Option : R.PluginOptions)
    append_values(Head, "-Xclang", "-mllvm", "-Xclang", Option);

  if (R.IsThinBackEnd) {
    CommandLine Command = preloading(R.Plugin);
    append_range(Command, Whole());
    return Command;
  }
  if (R.StopsBeforeLink || !R.linksWithELFLLD())
    return Whole();
  Expected<bool> Links = links(Whole());
  if (!Links)
    return Links.takeError();
  if (*Links)
    append_range(Head, linkerOptions(R));
  return Whole();
}

} // namespace svefold
