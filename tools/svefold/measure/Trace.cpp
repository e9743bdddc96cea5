#include "tools/svefold/measure/Trace.h"
#include "tools/svefold/Workspace.h"
#include "tools/tracer/Messages.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <sys/socket.h>
#include <unistd.h>

using namespace llvm;

namespace svefold {
namespace {

class Receiver {
public:
  Receiver(int Socket, TraceObserver &Observer)
      : Socket(Socket), Observer(Observer) {}

  /// Takes one message, if there is one.
  bool receive() {
    ssize_t Size = recv(Socket, Words, sizeof Words, MSG_DONTWAIT);
    if (Size <= 0)
      return false;
    if (Words[0] == tracer::Translated) {
      define(StringRef(reinterpret_cast<char *>(Words), Size));
      return true;
    }
    Numbers.clear();
    for (uint64_t Key : ArrayRef(Words, Size / sizeof *Words).drop_front())
      Numbers.push_back(NumberOf.at(Key));
    Observer.ran(Numbers);
    return true;
  }
  bool heardAnything() const { return Defined; }

private:
  void define(StringRef Message) {
    constexpr size_t Header = 3;
    uint64_t Key = Words[1];
    ArrayRef<uint64_t> Code(Words + Header, tracer::lengthOf(Key));
    NumberOf[Key] = Defined++;
    Observer.define(
        {tracer::addressOf(Key),
         Message.drop_front((Header + Code.size()) * sizeof *Words).str(),
         Words[2], std::vector<uint32_t>(Code.begin(), Code.end())});
  }

  int Socket;
  TraceObserver &Observer;
  uint64_t Words[tracer::MaxWords];
  DenseMap<uint64_t, unsigned> NumberOf;
  unsigned Defined = 0;
  std::vector<unsigned> Numbers;
};

} // namespace

Expected<Ending> trace(Machine Host, Process Guest, VectorLength Length,
                       TraceObserver &Observer) {
  // Far from the descriptors that the program opens.
  constexpr int Descriptor = 200;
  Expected<std::string> Tracer = findLibrary("svefold-tracer.so");
  if (!Tracer)
    return Tracer.takeError();
  // QEMU's options escape a comma by doubling it.
  append_values(Host.Options, "-plugin",
                formatv("file={0},socket={1}", join(split(*Tracer, ','), ",,"),
                        Descriptor));
  // The program's random bytes would vary its stack and its hashes.
  append_values(Host.Options, "-seed", "1");
  Expected<Process> QEMU = Host.launch(std::move(Guest), Length);
  if (!QEMU)
    return QEMU.takeError();

  int Ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, Ends) != 0)
    return errorCodeToError(errnoAsErrorCode());
  scope_exit Close([&] { for_each(Ends, close); });
  Receiver Messages(Ends[0], Observer);
  QEMU->Prepare = [&] { dup2(Ends[1], Descriptor); };
  QEMU->Channel = Ends[0];
  QEMU->Receive = [&] { Messages.receive(); };
  Expected<Ending> End = execute(*QEMU);
  while (Messages.receive())
    ;
  if (End && End->exited() && !Messages.heardAnything())
    return createStringError(
        QEMU->Command[0] +
        " ran nothing. It must be able to load the program, and plugins, "
        "which a static QEMU cannot; name another with --qemu");
  return End;
}

} // namespace svefold
