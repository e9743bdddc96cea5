#include "tools/svefold/Process.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include <chrono>
#include <climits>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace svefold {

int Ending::status() const {
  return How == Exited ? Code : How == Killed ? 128 + Code : 124;
}

std::string Ending::describe() const {
  if (How == TimedOut)
    return "a timeout";
  if (How == Exited)
    return formatv("exit status {0}", Code);
  // Real-time signals have no abbreviation.
  const char *Short = sigabbrev_np(Code);
  return formatv("signal {0} ({1})",
                 Short ? std::string("SIG") + Short : std::to_string(Code),
                 strsignal(Code));
}

/// The running child, negated if it leads a process group; 0 if there is none.
static volatile sig_atomic_t Victim;
static std::vector<std::string> DoomedFolders;

static void killChild() {
  kill(Victim, SIGKILL);
  waitpid(std::abs(Victim), nullptr, 0);
  Victim = 0;
}

/// LLVM's RemoveFileOnSignal takes neither folders nor children.
static void cleanUpOnSignals() {
  auto CleanUpAndStop = [](int Signal) {
    if (Victim)
      killChild();
    for (const std::string &Folder : DoomedFolders)
      (void)sys::fs::remove_directories(Folder);
    signal(Signal, SIG_DFL);
    raise(Signal);
  };
  for (int Signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM})
    if (signal(Signal, CleanUpAndStop) == SIG_IGN)
      signal(Signal, SIG_IGN);
}

void removeOnSignal(StringRef Folder) {
  DoomedFolders.emplace_back(Folder);
  cleanUpOnSignals();
}

static Error systemError() { return errorCodeToError(errnoAsErrorCode()); }

namespace {
/// Writes a RecordedInput into one child's pipe.
class Feeder {
public:
  ~Feeder() {
    close(Pipe[0]);
    close(Pipe[1]);
  }

  Error open(RecordedInput &From) {
    Input = &From;
    if (pipe2(Pipe, O_CLOEXEC) != 0)
      return systemError();
    return Error::success();
  }
  int readEnd() const { return Pipe[0]; }

  /// What must happen before the next step.
  pollfd awaited() {
    if (Pipe[1] < 0)
      return {-1, 0, 0};
    if (Sent < lseek(Input->File, 0, SEEK_END))
      return {Pipe[1], POLLOUT, 0};
    if (!Input->Ended)
      return {STDIN_FILENO, POLLIN, 0};
    close(std::exchange(Pipe[1], -1));
    return {-1, 0, 0};
  }

  Error step(int Ready) {
    // A pipe that polls as writable takes this much without blocking.
    char Chunk[PIPE_BUF];
    if (Ready == STDIN_FILENO) {
      ssize_t Size = read(Ready, Chunk, sizeof Chunk);
      Input->Ended = Size <= 0;
      if (Size > 0 && write(Input->File, Chunk, Size) != Size)
        return systemError();
      return Error::success();
    }
    ssize_t Size = pread(Input->File, Chunk, sizeof Chunk, Sent);
    if (Size < 0 || write(Ready, Chunk, Size) != Size)
      return systemError();
    Sent += Size;
    return Error::success();
  }

private:
  RecordedInput *Input = nullptr;
  /// The read end stays open here too, so a write never raises SIGPIPE.
  int Pipe[2] = {-1, -1};
  off_t Sent = 0;
};
} // namespace

static bool redirect(int Stream, const std::optional<std::string> &File) {
  int Mode = Stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
  return !File ||
         dup2(open(File->c_str(), Mode | O_CLOEXEC, 0666), Stream) >= 0;
}

/// Returns only if it fails.
static void becomeCommand(const Process &P, int ReplayedInput) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // LLVM's PreventCoreFiles leaves a limit of 1, at which QEMU still dumps.
  rlimit NoCore = {0, 0};
  setrlimit(RLIMIT_CORE, &NoCore);
  if (!(P.Replay ? dup2(ReplayedInput, STDIN_FILENO) >= 0
                 : redirect(STDIN_FILENO, P.Input)) ||
      !redirect(STDOUT_FILENO, P.Output) || !redirect(STDERR_FILENO, P.Errors))
    return;
  if (P.Prepare)
    P.Prepare();
  std::vector<const char *> Words;
  for (const std::string &Word : P.Command)
    Words.push_back(Word.c_str());
  if (!P.Name.empty())
    Words[0] = P.Name.c_str();
  Words.push_back(nullptr);
  execv(P.Command[0].c_str(), const_cast<char **>(Words.data()));
}

static Error start(const Process &P, int ReplayedInput, const sigset_t &Mask) {
  // A group lets its own children be killed too, but cannot read a terminal.
  bool LeadsGroup = P.Replay || P.Input || !isatty(STDIN_FILENO);
  int Report[2];
  if (pipe2(Report, O_CLOEXEC) != 0)
    return systemError();
  pid_t Child = fork();
  int Cause = errno;
  if (Child == 0) {
    if (LeadsGroup)
      setpgid(0, 0);
    sigprocmask(SIG_SETMASK, &Mask, nullptr);
    becomeCommand(P, ReplayedInput);
    _exit(write(Report[1], &errno, sizeof errno) < 0);
  }
  close(Report[1]);
  Victim = Child < 0 ? 0 : LeadsGroup ? -Child : Child;
  bool Failed = Child < 0 || read(Report[0], &Cause, sizeof Cause) > 0;
  close(Report[0]);
  if (Failed)
    return createStringError("cannot run " + P.Command[0] + ": " +
                             sys::StrError(Cause));
  return Error::success();
}

Expected<Ending> execute(const Process &P) {
  using Clock = std::chrono::steady_clock;
  cleanUpOnSignals();
  outs().flush();
  Feeder Feed;
  if (P.Replay)
    if (Error Failure = Feed.open(*P.Replay))
      return Failure;

  // If SIGCHLD were ignored, the child's status would be lost.
  signal(SIGCHLD, SIG_DFL);
  sigset_t ChildSignal, OldMask;
  sigemptyset(&ChildSignal);
  sigaddset(&ChildSignal, SIGCHLD);
  sigprocmask(SIG_BLOCK, &ChildSignal, &OldMask);
  int Signals = signalfd(-1, &ChildSignal, SFD_CLOEXEC);
  scope_exit Restore([&] {
    if (Victim)
      killChild();
    close(Signals);
    sigprocmask(SIG_SETMASK, &OldMask, nullptr);
  });
  if (Signals < 0)
    return systemError();
  if (Error Failure = start(P, Feed.readEnd(), OldMask))
    return Failure;

  for (Clock::time_point Start = Clock::now();;) {
    double Left =
        P.Timeout - std::chrono::duration<double>(Clock::now() - Start).count();
    if (P.Timeout && Left <= 0)
      return Ending{Ending::TimedOut};
    pollfd Events[] = {
        {Signals, POLLIN, 0}, {P.Channel, POLLIN, 0}, Feed.awaited()};
    poll(Events, 3, P.Timeout ? int(std::min(Left, 60.0) * 1000) + 1 : -1);
    if (Events[1].revents)
      P.Receive();
    if (Events[2].revents)
      if (Error Failure = Feed.step(Events[2].fd))
        return Failure;
    signalfd_siginfo Info;
    if (int Status; Events[0].revents &&
                    read(Signals, &Info, sizeof Info) > 0 &&
                    waitpid(std::abs(Victim), &Status, WNOHANG) > 0) {
      Victim = 0;
      return WIFSIGNALED(Status) ? Ending{Ending::Killed, WTERMSIG(Status)}
                                 : Ending{Ending::Exited, WEXITSTATUS(Status)};
    }
  }
}

} // namespace svefold
