// Runs AArch64 programs under QEMU.

#ifndef SVEFOLD_TOOLS_SVEFOLD_EMULATOR_H
#define SVEFOLD_TOOLS_SVEFOLD_EMULATOR_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace svefold {

/// Vector lengths in bits, outside and inside streaming mode.
struct VectorLength {
  unsigned Bits, StreamingBits;
};

class Emulator {
public:
  /// With \p ReplayInput, every run reads the same standard input.
  static llvm::Expected<Emulator> find(bool ReplayInput);

  /// Runs \p Program with vectors of \p Length. Gives its exit status as a
  /// shell would. A stream without a file is this process's own.
  llvm::Expected<int> run(llvm::StringRef Program, VectorLength Length,
                          std::optional<llvm::StringRef> OutputFile = {},
                          std::optional<llvm::StringRef> ErrorFile = {});

private:
  Emulator(llvm::StringRef Path, bool ReplayInput)
      : Path(Path), ReplayInput(ReplayInput) {}
  void feed(int Pipe);

  std::string Path;
  bool ReplayInput;
  std::string InputSoFar;
  bool InputEnded = false;
};

} // namespace svefold

#endif
