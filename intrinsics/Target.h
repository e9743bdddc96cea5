// What a function's attributes say about the machine that runs it.

#ifndef SVEFOLD_INTRINSICS_TARGET_H
#define SVEFOLD_INTRINSICS_TARGET_H

#include "intrinsics/Table.h"
#include "llvm/IR/Function.h"

namespace svefold {

/// Whether \p M entered the pipeline with SVE code and has not left it.
bool hasSVECode(const llvm::Module &M);
void setHasSVECode(llvm::Module &M, bool Has);

/// The attribute of a function whose source has SVE code. The vectoriser makes
/// scalable vectors too, so the late stages, and links, go by this.
constexpr llvm::StringLiteral SVEFunctionMark = "svefold.sve";

/// Whether \p F is compiled with \p Feature, such as "+sve2".
bool hasFeature(const llvm::Function &F, llvm::StringRef Feature);
/// Whether the back end may use SVE instructions for \p F.
bool mayUseSVE(const llvm::Function &F);

/// The alignment to state for an access of \p Ty in \p F. The hardware needs
/// none, and code relies on that, unless it is built for aligned accesses.
llvm::Align accessAlignment(const llvm::Function &F, const llvm::Type *Ty);

/// Whether \p F is little-endian AArch64 code with scalable vectors that may be
/// optimised now. SVEFold folds in no other function. A coroutine must be split
/// first, or folds would make vectors live across its suspensions.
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
  /// Without it, the back end crashes on fixed-length vectors beside scalable
  /// ones.
  bool HasNeon;
  /// Gathers, scatters, `compact` and the like may be illegal.
  bool MayStream;
  /// Denormals behave as IEEE 754 says, and the function is not `strictfp`.
  bool DefaultFloat;
  /// Each vector length that it may run at, in units of 128 bits.
  llvm::SmallVector<unsigned, 5> VScales;
};

} // namespace svefold

#endif
