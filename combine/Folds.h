// The C++ folds, one file a topic.

#ifndef SVEFOLD_COMBINE_FOLDS_H
#define SVEFOLD_COMBINE_FOLDS_H

#include "combine/Rules.h"

namespace svefold {

llvm::ArrayRef<Fold> laneFolds();

} // namespace svefold

#endif
