// A QEMU plugin that sends each block of instructions that a program runs to a
// socket. QEMU's own log has the same facts, but costs a system call a block.

#include "tools/tracer/Messages.h"
#include <atomic>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <string>
#include <sys/socket.h>
#include <unistd.h>
#include <vector>

using namespace svefold::tracer;

// The little of QEMU's plugin interface that is needed. Debian has no header.
extern "C" {
using PluginId = uint64_t;
void qemu_plugin_register_vcpu_tb_trans_cb(PluginId,
                                           void (*)(PluginId, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *Block,
                                          void (*)(unsigned, void *), int Flags,
                                          void *Data);
// The callback may leave out the system call's arguments, which come last.
void qemu_plugin_register_vcpu_syscall_cb(PluginId, void (*)(PluginId, unsigned,
                                                             int64_t));
size_t qemu_plugin_tb_n_insns(const void *Block);
uint64_t qemu_plugin_tb_vaddr(const void *Block);
void *qemu_plugin_tb_get_insn(const void *Block, size_t Index);
void *qemu_plugin_insn_haddr(const void *Instruction);

// These calls are the same in every version. QEMU 9 added the function below,
// and refuses version 1; earlier ones refuse version 2.
int qemu_plugin_version = dlsym(RTLD_DEFAULT, "qemu_plugin_num_vcpus") ? 2 : 1;
}

namespace {
struct Mapping {
  uintptr_t Begin, End, Offset;
  std::string Path;
};
} // namespace

static int Socket = -1;
static thread_local uint64_t Pending[MaxWords];
static thread_local size_t PendingCount;
static std::atomic<bool> Unmapped;

static void sendMessage(const void *Data, size_t Size) {
  while (send(Socket, Data, Size, MSG_NOSIGNAL) < 0)
    if (errno != EINTR) {
      perror("svefold: error: cannot send the trace");
      _exit(125);
    }
}

static void flush() {
  Pending[0] = Ran;
  if (PendingCount)
    sendMessage(Pending, (PendingCount + 1) * sizeof *Pending);
  PendingCount = 0;
}

static void onRun(unsigned, void *Key) {
  Pending[++PendingCount] = reinterpret_cast<uintptr_t>(Key);
  if (PendingCount == MaxWords - 1)
    flush();
}

/// Any call may be the thread's last, or a fork.
static void onSystemCall(PluginId, unsigned, int64_t Number) {
  constexpr int64_t Munmap = 215;
  if (Number == Munmap)
    Unmapped = true;
  flush();
}

/// QEMU maps the program's files itself, and translates one block at a time.
static Mapping mappingOf(uintptr_t Address) {
  static std::vector<Mapping> Known;
  if (Unmapped.exchange(false))
    Known.clear();
  for (const Mapping &M : Known)
    if (M.Begin <= Address && Address < M.End)
      return M;
  std::ifstream Maps("/proc/self/maps");
  for (std::string Line; getline(Maps, Line);) {
    Mapping M;
    if (sscanf(Line.c_str(), "%" SCNxPTR "-%" SCNxPTR " %*s %" SCNxPTR,
               &M.Begin, &M.End, &M.Offset) != 3 ||
        Address < M.Begin || Address >= M.End)
      continue;
    if (size_t Slash = Line.find('/'); Slash != std::string::npos)
      M.Path = Line.substr(Slash);
    return Known.emplace_back(M);
  }
  return {};
}

static void onTranslation(PluginId, void *Block) {
  auto CodeOf = [&](size_t Index) {
    return qemu_plugin_insn_haddr(qemu_plugin_tb_get_insn(Block, Index));
  };
  size_t Length = qemu_plugin_tb_n_insns(Block);
  uint64_t Key = keyOf(qemu_plugin_tb_vaddr(Block), Length);
  auto Start = reinterpret_cast<uintptr_t>(CodeOf(0));
  Mapping Where = mappingOf(Start);

  std::vector<uint64_t> Words = {Translated, Key,
                                 Start - Where.Begin + Where.Offset};
  for (size_t Index = 0; Index < Length; ++Index) {
    const auto *Code = static_cast<const uint32_t *>(CodeOf(Index));
    Words.push_back(Code ? *Code : 0);
  }
  std::string Message(reinterpret_cast<char *>(Words.data()),
                      Words.size() * sizeof(uint64_t));
  Message += Where.Path;
  sendMessage(Message.data(), Message.size());
  qemu_plugin_register_vcpu_tb_exec_cb(Block, onRun, /*Flags=*/0,
                                       reinterpret_cast<void *>(Key));
}

/// Takes one argument, `socket=DESCRIPTOR`.
extern "C" int qemu_plugin_install(PluginId Id, const void *, int Count,
                                   char **Arguments) {
  if (Count != 1 || sscanf(Arguments[0], "socket=%d", &Socket) != 1)
    return -1;
  qemu_plugin_register_vcpu_tb_trans_cb(Id, onTranslation);
  qemu_plugin_register_vcpu_syscall_cb(Id, onSystemCall);
  return 0;
}
