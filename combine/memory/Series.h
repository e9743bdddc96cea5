// A gather or a scatter whose lanes lie a fixed distance apart.

#ifndef SVEFOLD_COMBINE_MEMORY_SERIES_H
#define SVEFOLD_COMBINE_MEMORY_SERIES_H

#include "combine/Site.h"
#include "intrinsics/analysis/Masks.h"

namespace svefold {

struct Series : Access {
  Linear Offset;

  /// Whether each lane lies \p Elements past the one before.
  bool hasStride(int64_t Elements) const {
    return Offset.isSeries() && int64_t(Offset.PerLane) == Elements * size();
  }
  /// The integer or floating-point type that fills each lane of a register.
  llvm::Type *container() const {
    return isPacked(Ty) ? Ty
                        : Ty->getWithNewBitWidth(128 / lanesPerGranule(Ty));
  }
  /// Emits the address of lane 0, moved by \p Extra.
  llvm::Value *start(llvm::IRBuilderBase &B, const Linear &Extra = {}) const;
  /// What a scatter stores, in a type that SVE's permutes take.
  llvm::Value *widenedValue(llvm::IRBuilderBase &B) const;
};

/// \p V, or else the site's instruction, if its offsets may be a series.
std::optional<Series> matchSeries(Site &At, llvm::Value *V = nullptr);

} // namespace svefold

#endif
