// The C++ folds, one file a topic.

#ifndef SVEFOLD_COMBINE_FOLDS_H
#define SVEFOLD_COMBINE_FOLDS_H

#include "combine/Rules.h"

namespace svefold {

llvm::ArrayRef<Fold> constantFolds();
llvm::ArrayRef<Fold> divideFolds();
llvm::ArrayRef<Fold> gatherFolds();
llvm::ArrayRef<Fold> identityFolds();
llvm::ArrayRef<Fold> indexedFolds();
llvm::ArrayRef<Fold> laneFolds();
llvm::ArrayRef<Fold> loadFolds();
llvm::ArrayRef<Fold> memoryFolds();
llvm::ArrayRef<Fold> permuteFolds();
llvm::ArrayRef<Fold> predicateFolds();
llvm::ArrayRef<Fold> reduceFolds();
llvm::ArrayRef<Fold> reuseFolds();
llvm::ArrayRef<Fold> selectFolds();
llvm::ArrayRef<Fold> opaqueFolds();

} // namespace svefold

#endif
