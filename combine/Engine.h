// The interpreter of TableGen rules.

#ifndef SVEFOLD_COMBINE_ENGINE_H
#define SVEFOLD_COMBINE_ENGINE_H

#include "combine/Rules.h"
#include "combine/Site.h"

namespace svefold {

/// The operations that the site's instruction can be taken for: itself, and a
/// select if it merges under a compare.
llvm::SmallVector<Operation, 2> viewsOf(const Site &At);

/// Builds what \p R makes of \p Root, one of those views, or returns null.
llvm::Value *applyRule(const Rule &R, const Operation &Root, Site &At);

} // namespace svefold

#endif
