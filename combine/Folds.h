// The C++ folds, one file a topic.

#ifndef SVEFOLD_COMBINE_FOLDS_H
#define SVEFOLD_COMBINE_FOLDS_H

#include "combine/Rules.h"

namespace svefold {

llvm::ArrayRef<Fold> constantFolds();
llvm::ArrayRef<Fold> convertFolds();
llvm::ArrayRef<Fold> copyFolds();
llvm::ArrayRef<Fold> divideFolds();
llvm::ArrayRef<Fold> gatherFolds();
llvm::ArrayRef<Fold> identityFolds();
llvm::ArrayRef<Fold> indexedFolds();
llvm::ArrayRef<Fold> laneFolds();
llvm::ArrayRef<Fold> loadFolds();
llvm::ArrayRef<Fold> memoryFolds();
llvm::ArrayRef<Fold> opaqueFolds();
llvm::ArrayRef<Fold> permuteFolds();
llvm::ArrayRef<Fold> permuteHoistFolds();
llvm::ArrayRef<Fold> predicateFolds();
llvm::ArrayRef<Fold> reduceFolds();
llvm::ArrayRef<Fold> reduceMergeFolds();
llvm::ArrayRef<Fold> reuseFolds();

// In idioms/.
llvm::ArrayRef<Fold> countFolds();
llvm::ArrayRef<Fold> guardFolds();
llvm::ArrayRef<Fold> idiomFolds();
llvm::ArrayRef<Fold> maskFolds();
llvm::ArrayRef<Fold> pairFolds();
llvm::ArrayRef<Fold> totalFolds();

// The select stage's, in select/.
llvm::ArrayRef<Fold> formFolds();
llvm::ArrayRef<Fold> gatherFormFolds();
llvm::ArrayRef<Fold> indexedFormFolds();
llvm::ArrayRef<Fold> logicFormFolds();
llvm::ArrayRef<Fold> mergeFormFolds();
llvm::ArrayRef<Fold> ptrueFolds();
llvm::ArrayRef<Fold> shiftFormFolds();

} // namespace svefold

#endif
