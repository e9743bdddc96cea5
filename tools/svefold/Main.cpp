// The svefold command: picks a subcommand and reports its errors.

#include "tools/driver/Toolchain.h"
#include "tools/svefold/Command.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/WithColor.h"
#include <map>

using namespace llvm;
using namespace svefold;

static std::map<StringRef, Command *> &commands() {
  static std::map<StringRef, Command *> All;
  return All;
}

Command::Command(StringRef Name, StringRef Summary, Action Run,
                 StringRef Example)
    : SubCommand(Name, Summary), Run(Run), Example(Example) {
  commands()[Name] = this;
}

static void printUsage() {
  outs() << "Usage: svefold COMMAND [options]\n\n";
  for (auto [Name, Sub] : commands())
    if (!Sub->getDescription().empty())
      outs() << formatv("  {0,-12}{1}\n", Name, Sub->getDescription());
  outs() << "\n'svefold COMMAND --help' lists a command's options.\n";
}

static Expected<int> dispatch(ArrayRef<const char *> Arguments) {
  if (Arguments.size() < 2)
    return createStringError("no command given; see 'svefold --help'");
  StringRef Name = Arguments[1];
  if (Name == "--help" || Name == "-h") {
    printUsage();
    return 0;
  }
  if (Name == "--version") {
    outs() << "SVEFold " SVEFOLD_VERSION " for LLVM " LLVM_VERSION_STRING "\n";
    return 0;
  }
  auto Found = commands().find(Name);
  if (Found == commands().end())
    return createStringError(Twine("unknown ") +
                             (Name.starts_with("-") ? "option" : "command") +
                             " '" + Name + "'; see 'svefold --help'");

  BumpPtrAllocator Memory;
  StringSaver Strings(Memory);
  SmallVector<const char *> Own;
  ArrayRef<const char *> Rest = Arguments;
  while (!Rest.empty()) {
    StringRef Word = Rest.consume_front();
    if (Word == "--")
      break;
    // A program's argument is never `--` or a response file of ours.
    if (Word == "--arg" && !Rest.empty())
      Word = Strings.save(Word + "=" + Rest.consume_front());
    Own.push_back(Word.data());
  }
  std::string Examples;
  for (StringRef Line : split(Found->second->Example, '\n'))
    if (!Line.empty())
      Examples +=
          ((Examples.empty() ? "\nEXAMPLES:\n  " : "  ") + Line + "\n").str();
  cl::extrahelp Epilogue(Examples);
  std::string Complaint;
  raw_string_ostream Stream(Complaint);
  if (!cl::ParseCommandLineOptions(Own.size(), Own.data(), "", &Stream)) {
    // An option that rejects its value prints its own line.
    if (Complaint.empty())
      return 2;
    StringRef Line = StringRef(Complaint).split('\n').first;
    Line = Line.split(": ").second.split(".  Try:").first;
    if (Regex("^Unknown .* '-([DILOWfglm]|std=)").match(Line))
      return createStringError(Line + "; compiler flags go after '--'");
    return createStringError(Line + "; see 'svefold " + Name + " --help'");
  }
  auto Flags = expandResponseFiles(CommandLine(Rest.begin(), Rest.end()));
  if (!Flags)
    return Flags.takeError();
  return Found->second->Run(*Flags);
}

int main(int Count, const char **Arguments) {
  if (!sys::Process::GetEnv("NO_COLOR").value_or("").empty())
    WithColor::setAutoDetectFunction([](const raw_ostream &) { return false; });
  Expected<int> Status = dispatch(ArrayRef(Arguments, Count));
  if (Status)
    return *Status;
  WithColor::error(errs(), "svefold") << toString(Status.takeError()) << '\n';
  return 2;
}
