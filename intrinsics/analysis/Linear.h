// Addresses and offsets as linear sums, so that two can be subtracted.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_LINEAR_H
#define SVEFOLD_INTRINSICS_ANALYSIS_LINEAR_H

#include "intrinsics/Target.h"
#include "llvm/IR/IRBuilder.h"
#include <optional>

namespace svefold {

/// Lane I is the sum of Addends + Fixed + PerVScale * vscale + PerLane * I,
/// which wraps at the width of the value that it describes.
struct Linear {
  /// How many operations deep a value is taken apart.
  static constexpr unsigned MaxDepth = 6;

  struct Addend {
    /// A pointer, an integer or a vector of integers.
    llvm::Value *Unknown;
    /// How it is extended, if it is narrower than the sum.
    bool Signed = false;
    uint64_t Factor = 1;
  };
  llvm::SmallVector<Addend, 2> Addends;
  uint64_t Fixed = 0, PerVScale = 0, PerLane = 0;

  /// Adds \p Factor times \p Other.
  Linear &add(const Linear &Other, uint64_t Factor = 1);
  /// Whether each lane is a known distance from the one before.
  bool isSeries() const;
  /// The sum in lane 0, without its addends.
  int64_t at(unsigned VScale) const { return Fixed + PerVScale * VScale; }
  void print(llvm::raw_ostream &OS) const;
};

/// \p V, a pointer or an integer, in the lanes of \p Mask (null: all).
Linear linearOf(llvm::Value *V, llvm::Value *Mask, const Target &T);
/// The same for the integer \p V, extended to 64 bits.
Linear extendedLinearOf(llvm::Value *V, bool Signed, llvm::Value *Mask,
                        const Target &T);

/// Emits \p Base (null: address 0) plus lane 0 of the series \p Offset.
llvm::Value *emitAddress(llvm::IRBuilderBase &B, llvm::Value *Base,
                         const Linear &Offset);

} // namespace svefold

#endif
