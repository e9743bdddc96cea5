// A user's program, as `run`, `compare` and `bisect` see it: the options that
// describe it, its builds, and their runs.

#ifndef SVEFOLD_TOOLS_SVEFOLD_PROGRAM_PROGRAM_H
#define SVEFOLD_TOOLS_SVEFOLD_PROGRAM_PROGRAM_H

#include "tools/svefold/Command.h"
#include "tools/svefold/Workspace.h"
#include "tools/svefold/program/Inputs.h"
#include "tools/svefold/program/Machine.h"
#include "tools/svefold/program/Output.h"

namespace svefold {

/// Adds itself to a command's options.
struct ProgramOptions {
  explicit ProgramOptions(Command &Sub);

  llvm::cl::list<std::string> Files, Arguments;
  llvm::cl::opt<std::string> Lengths, Timeout, Keep, QEMU, Tolerance;
};

struct Outcome {
  Ending End;
  /// The file that holds the standard output.
  std::string Output;
};

// Keeps it apart, for the linker, from the Program of the table.
inline namespace command {
class Program {
public:
  /// Checks the options and the files. \p Core, if given, takes the place of
  /// -mcpu in choosing the default length.
  static llvm::Expected<Program> create(const ProgramOptions &Options,
                                        llvm::ArrayRef<std::string> Flags,
                                        llvm::StringRef Core = "");

  /// The paths of the inputs of one kind.
  CommandLine inputs(Input::Kind Kind) const;

  /// The user's -x flags, which apply only to the files after them.
  CommandLine languageFlags() const;
  /// What compiles and links \p Files with the user's flags and then \p Extra.
  CommandLine linkArguments(llvm::ArrayRef<std::string> Files,
                            llvm::ArrayRef<std::string> Extra = {}) const;
  /// Compiles \p Source alone into the workspace's \p Name.
  llvm::Error compile(const std::string &Source, llvm::StringRef Name,
                      Compiler Which, llvm::ArrayRef<std::string> Extra) const;
  /// Builds all inputs into the workspace's \p Name, and gives its path.
  llvm::Expected<std::string>
  build(llvm::StringRef Name, Compiler Which,
        llvm::ArrayRef<std::string> Extra = {}) const;
  /// Builds the workspace's "reference" with stock clang at -O0.
  llvm::Expected<std::string> buildReference() const;

  /// How \p Executable is started with the user's arguments and timeout. Every
  /// such process reads the same input.
  Process process(llvm::StringRef Executable);
  llvm::Expected<Ending> run(Process Guest, VectorLength Length) const;
  /// Runs \p Executable with its output in a file that is named after \p Name.
  llvm::Expected<Outcome> record(llvm::StringRef Name,
                                 llvm::StringRef Executable,
                                 VectorLength Length, bool ShowErrors = false);
  /// The first difference between two outcomes in words, or "".
  llvm::Expected<std::string> difference(const Outcome &Got,
                                         const Outcome &Want) const;

  std::vector<Input> Inputs;
  CommandLine Flags;
  llvm::SmallVector<VectorLength> Lengths;
  std::unique_ptr<Workspace> Work;
  Machine Host;
  double Timeout = 0;

private:
  CommandLine flagsFor(llvm::StringRef Source) const;

  const ProgramOptions *Options = nullptr;
  Tolerance Allowed;
  RecordedInput Stdin;
  std::string SMERuntime;
};
} // namespace command

} // namespace svefold

#endif
