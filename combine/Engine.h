// The interpreter of TableGen rules.

#ifndef SVEFOLD_COMBINE_ENGINE_H
#define SVEFOLD_COMBINE_ENGINE_H

#include "combine/Rules.h"
#include "combine/Site.h"

namespace svefold {

/// Builds what \p R makes of the site's operation, or returns null.
llvm::Value *applyRule(const Rule &R, Site &At);

} // namespace svefold

#endif
