// The plugin's side of `svefold bisect`.

#ifndef SVEFOLD_TOOLS_PLUGIN_CHANGELIMIT_H
#define SVEFOLD_TOOLS_PLUGIN_CHANGELIMIT_H

#include "llvm/Support/Error.h"

namespace svefold {

/// Heeds -svefold-change-limit and -svefold-change-log, for the whole process.
llvm::Error limitChangesIfAsked();

} // namespace svefold

#endif
