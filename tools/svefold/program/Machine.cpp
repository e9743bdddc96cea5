#include "tools/svefold/program/Machine.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace svefold {

StringRef sysroot() { return SVEFOLD_SYSROOT; }

std::string emulatedCPU(VectorLength Length) {
  return formatv(
      "max,sve-default-vector-length={0},sme-default-vector-length={1}",
      Length.Bits / 8, Length.StreamingBits / 8);
}

static Expected<std::string> findQEMU(StringRef Chosen) {
  auto Path = sys::findProgramByName(Chosen.empty() ? "qemu-aarch64" : Chosen);
  if (Path && sys::fs::can_execute(*Path))
    return *Path;
  if (Chosen.empty())
    return createStringError(
        "cannot find qemu-aarch64 on PATH; install qemu-user");
  return createStringError("cannot find the QEMU '" + Chosen + "'");
}

Expected<Process> Machine::launch(Process Guest, VectorLength Length) const {
  if (Native ||
      (QEMU.empty() && Options.empty() && setHostLength(Length, Streams)))
    return Guest;
  Expected<std::string> Path = findQEMU(QEMU);
  if (!Path)
    return Path.takeError();
  CommandLine Head = {*Path, "-L", sysroot().str(), "-cpu",
                      emulatedCPU(Length)};
  if (!Guest.Name.empty())
    append_values(Head, "-0", std::exchange(Guest.Name, ""));
  append_range(Head, Options);
  Guest.Command.insert(Guest.Command.begin(), Head.begin(), Head.end());
  return Guest;
}

} // namespace svefold
