// Whether a rewrite costs no more than the code that it makes dead.

#ifndef SVEFOLD_COMBINE_PROFIT_H
#define SVEFOLD_COMBINE_PROFIT_H

#include "combine/Site.h"

namespace svefold {

/// \p New, which needs the \p Created instructions, is to replace the site's.
/// \p Absorbs says that the rewrite is meant to make an operand needless.
bool pays(const Site &At, llvm::Value *New,
          llvm::ArrayRef<llvm::Instruction *> Created, bool Absorbs);

} // namespace svefold

#endif
