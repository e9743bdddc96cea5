// Builds programs that call a list of cases, and runs them under QEMU.

#ifndef SVEFOLD_TEST_DIFFERENTIAL_GUEST_H
#define SVEFOLD_TEST_DIFFERENTIAL_GUEST_H

#include "test/differential/Bench.h"
#include "test/differential/Trials.h"
#include "test/differential/runner.h"
#include "llvm/ADT/StringSet.h"

namespace svefold {

/// What one call did.
struct Outcome {
  Reply Status;
  /// The result's bytes, with a tuple's vectors in order.
  llvm::StringRef Result;
};

class Guest {
public:
  Guest(const Bench &Tools, llvm::StringRef Emulator,
        llvm::ArrayRef<Case> Cases);

  /// Links the object file \p Name.o, which defines each case's function.
  void link(llvm::StringRef Name) const;
  /// Builds the program \p Name for this machine and the length last requested,
  /// from \p M, which defines each case's function.
  void buildNatively(const llvm::Module &M, llvm::StringRef Name,
                     const CommandLine &Flags);
  /// Sets the trials of each case, for the runs that follow.
  void request(llvm::ArrayRef<std::vector<Trial>> Trials, unsigned VScale);
  /// The outcome of each trial of each case, in the program \p Name.
  std::vector<std::vector<Outcome>> run(llvm::StringRef Name);

private:
  unsigned resultBytes(const Case &C) const;

  const Bench &Tools;
  std::string Emulator;
  llvm::ArrayRef<Case> Cases;
  llvm::ArrayRef<std::vector<Trial>> Trials;
  unsigned VScale = 1;
  llvm::StringMap<std::string> Replies;
  llvm::StringSet<> Native;
};

} // namespace svefold

#endif
