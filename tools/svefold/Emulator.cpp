#include "tools/svefold/Emulator.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include <climits>
#include <csignal>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace svefold {

Expected<Emulator> Emulator::find(bool ReplayInput) {
  auto Path = sys::findProgramByName("qemu-aarch64");
  if (!Path)
    return createStringError(
        "cannot find qemu-aarch64 on PATH; install qemu-user");
  sys::Process::PreventCoreFiles();
  return Emulator(*Path, ReplayInput);
}

/// Copies standard input to \p Pipe until either closes. Reading it all first
/// would hang on a terminal, even for a program that reads nothing.
void Emulator::feed(int Pipe) {
  auto OldHandler = signal(SIGPIPE, SIG_IGN);
  StringRef Unsent = InputSoFar;
  while (!Unsent.empty() || !InputEnded) {
    if (!Unsent.empty()) {
      ssize_t Sent = write(Pipe, Unsent.data(), Unsent.size());
      if (Sent < 0)
        break;
      Unsent = Unsent.drop_front(Sent);
      continue;
    }
    pollfd Events[] = {{Pipe, 0, 0}, {STDIN_FILENO, POLLIN, 0}};
    if (poll(Events, 2, -1) < 0 || Events[0].revents)
      break;
    char Chunk[PIPE_BUF];
    ssize_t Size = std::max<ssize_t>(read(STDIN_FILENO, Chunk, PIPE_BUF), 0);
    InputEnded = Size == 0;
    InputSoFar.append(Chunk, Size);
    Unsent = StringRef(InputSoFar).take_back(Size);
  }
  signal(SIGPIPE, OldHandler);
}

Expected<int> Emulator::run(StringRef Program, VectorLength Length,
                            std::optional<StringRef> OutputFile,
                            std::optional<StringRef> ErrorFile) {
  std::string CPU =
      formatv("max,sve-default-vector-length={0},sme-default-vector-length={1}",
              Length.Bits / 8, Length.StreamingBits / 8);
  int Pipe[2];
  std::optional<std::string> Input;
  if (ReplayInput) {
    if (pipe2(Pipe, O_CLOEXEC) != 0)
      return errorCodeToError(errnoAsErrorCode());
    Input = "/dev/fd/" + std::to_string(Pipe[0]);
  }
  std::string Failure;
  // Builds that are compared must not see different names for themselves.
  sys::ProcessInfo Child = sys::ExecuteNoWait(
      Path, {Path, "-L", SVEFOLD_SYSROOT, "-cpu", CPU, "-0", "a.out", Program},
      std::nullopt, {Input, OutputFile, ErrorFile}, 0, &Failure);
  if (ReplayInput) {
    close(Pipe[0]);
    feed(Pipe[1]);
    close(Pipe[1]);
  }
  // sys::Wait would not say which signal ended the program.
  int Status;
  if (!Child.Pid ||
      sys::RetryAfterSignal(-1, waitpid, Child.Pid, &Status, 0) < 0)
    return createStringError("cannot run " + Path + ": " + Failure);
  return WIFSIGNALED(Status) ? 128 + WTERMSIG(Status) : WEXITSTATUS(Status);
}

} // namespace svefold
