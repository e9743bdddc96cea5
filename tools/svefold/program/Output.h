// Compares and copies what programs printed, in constant memory.

#ifndef SVEFOLD_TOOLS_SVEFOLD_PROGRAM_OUTPUT_H
#define SVEFOLD_TOOLS_SVEFOLD_PROGRAM_OUTPUT_H

#include "llvm/Support/Error.h"

namespace svefold {

/// How far two printed floating-point numbers may be apart. Either suffices.
struct Tolerance {
  double Relative = 0, Absolute = 0;

  /// Reads `RELATIVE[,ABSOLUTE]`.
  static llvm::Expected<Tolerance> parse(llvm::StringRef Text);
};

/// The first difference between the files \p Got and \p Want in words, or "".
llvm::Expected<std::string>
compareOutputs(llvm::StringRef Got, llvm::StringRef Want, Tolerance Allowed);

llvm::Error copyOutput(llvm::StringRef File, llvm::raw_ostream &To);

} // namespace svefold

#endif
