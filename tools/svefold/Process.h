// Runs a child process that cannot outlive this one, dump core or run for ever.

#ifndef SVEFOLD_TOOLS_SVEFOLD_PROCESS_H
#define SVEFOLD_TOOLS_SVEFOLD_PROCESS_H

#include "tools/driver/Toolchain.h"
#include <functional>
#include <optional>

namespace svefold {

struct Ending {
  enum Kind { Exited, Killed, TimedOut } How = Exited;
  /// The exit status or the signal.
  int Code = 0;

  bool exited() const { return How == Exited; }
  /// As a shell would give it; 124 after a timeout, as timeout(1) does.
  int status() const;
  /// Such as "exit status 3" or "signal SIGSEGV (Segmentation fault)".
  std::string describe() const;
  bool operator==(const Ending &Other) const {
    return How == Other.How && Code == Other.Code;
  }
};

/// Lets several children read the same standard input. It is read only as fast
/// as they ask, since a terminal or a pipe may never end.
struct RecordedInput {
  /// Holds what has been read so far.
  int File = -1;
  bool Ended = false;
};

struct Process {
  CommandLine Command;
  /// Its argv[0], if that is not its path.
  std::string Name;
  /// Files for its standard streams. Without one, a stream is this process's.
  std::optional<std::string> Input, Output, Errors;
  /// If set, takes the place of Input.
  RecordedInput *Replay = nullptr;
  /// In seconds; 0 for none.
  double Timeout = 0;
  /// Called in the child, just before it starts the command.
  std::function<void()> Prepare;
  /// Receive is called whenever Channel can be read.
  int Channel = -1;
  std::function<void()> Receive;
};

llvm::Expected<Ending> execute(const Process &P);

/// Removes \p Folder too when a signal stops this process and its child.
void removeOnSignal(llvm::StringRef Folder);

} // namespace svefold

#endif
