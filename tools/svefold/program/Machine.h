// Where an AArch64 program runs: on this processor if it can, or under QEMU.

#ifndef SVEFOLD_TOOLS_SVEFOLD_PROGRAM_MACHINE_H
#define SVEFOLD_TOOLS_SVEFOLD_PROGRAM_MACHINE_H

#include "tools/svefold/Process.h"
#include "tools/svefold/program/Host.h"

namespace svefold {

struct Machine {
  /// The QEMU to use whatever the host; if empty, qemu-aarch64 where needed.
  std::string QEMU;
  /// Further options for QEMU. Any makes it needed.
  CommandLine Options;
  /// The program may enter streaming mode.
  bool Streams = false;
  /// The program is a native build, which runs as it is.
  bool Native = false;

  /// Turns \p Guest, an AArch64 program, into what this host must start.
  llvm::Expected<Process> launch(Process Guest, VectorLength Length) const;
};

/// The value of QEMU's -cpu.
std::string emulatedCPU(VectorLength Length);
/// Where the target's shared libraries are.
llvm::StringRef sysroot();

} // namespace svefold

#endif
