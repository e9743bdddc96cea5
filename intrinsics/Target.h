// What a function's attributes say about the machine that runs it.

#ifndef SVEFOLD_INTRINSICS_TARGET_H
#define SVEFOLD_INTRINSICS_TARGET_H

#include "intrinsics/Table.h"
#include "llvm/IR/Function.h"

namespace svefold {

/// Whether \p F is little-endian AArch64 code with scalable vectors that may be
/// optimised. SVEFold changes no other function.
bool usesSVE(const llvm::Function &F);

/// Target::DefaultFloat, without the rest of the work.
bool hasDefaultFloat(const llvm::Function &F);

struct Target {
  explicit Target(const llvm::Function &F);

  bool has(Extension E) const {
    return E == Extension::SVE || (E == Extension::SVE2 && HasSVE2) ||
           (E == Extension::I8MM && HasI8MM);
  }

  bool HasSVE2, HasI8MM;
  /// Gathers, scatters, `compact` and the like may be illegal.
  bool MayStream;
  /// Denormals behave as IEEE 754 says, and the function is not `strictfp`.
  bool DefaultFloat;
  /// Each vector length that it may run at, in units of 128 bits.
  llvm::SmallVector<unsigned, 5> VScales;
};

} // namespace svefold

#endif
