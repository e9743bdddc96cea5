// The interpreter of TableGen rules.

#ifndef SVEFOLD_COMBINE_ENGINE_H
#define SVEFOLD_COMBINE_ENGINE_H

#include "combine/Rules.h"
#include "combine/Site.h"

namespace svefold {

/// An operation as the root of a match.
struct View {
  View(Operation Root, Site &At);
  /// A test much cheaper than a match.
  bool mayMatch(const Rule &R) const;

  Operation Root;
  /// The lanes in which a rule must hold; null for all.
  llvm::Value *demanded(Site &At) const;

private:
  mutable std::optional<llvm::Value *> CachedDemand;
  llvm::SmallVector<RowId, 6> OperandRows;
  bool HasConstant = false, HasBounds = false;
};

/// The operations that the site's instruction can be taken for: itself, and a
/// select if it merges under a compare.
llvm::SmallVector<View, 2> viewsOf(Site &At);

/// Builds what \p R makes of one of those views, or returns null.
llvm::Value *applyRule(const Rule &R, const View &Of, Site &At);

} // namespace svefold

#endif
