// Rebuilds generic predicate logic as one instruction, once InstCombine has had
// its turn.

#include "combine/Folds.h"
#include "combine/folds/PredicateCone.h"

using namespace llvm;

namespace svefold {

ArrayRef<Fold> logicFormFolds() {
  static const Fold Folds[] = {
      {{"generic_one_compare", "predicate",
        "generic logic on compares -> one compare"},
       rebuilt<&Cone::asCompare>,
       Stage::Select},
      {{"generic_one_logic", "predicate",
        "generic predicate logic -> one instruction"},
       rebuilt<&Cone::asLogic>,
       Stage::Select},
  };
  return Folds;
}

} // namespace svefold
