// Builds an integer compare that is false outside its governing predicate.

#ifndef SVEFOLD_COMBINE_IDIOMS_COMPARE_H
#define SVEFOLD_COMBINE_IDIOMS_COMPARE_H

#include "combine/Site.h"

namespace svefold {

/// Null if SVE has no such compare. A call, unlike an `and`, keeps poison in
/// the other lanes out of the result.
inline llvm::Value *buildGovernedCompare(Site &At, const Comparison &C) {
  std::optional<Operation> Op =
      matchOperation(At.B.CreateICmp(C.Test, C.Left, C.Right));
  return Op ? At.build(Op->Kind->Id, Op->Ty, Op->Operands, C.Predicate,
                       llvm::Constant::getNullValue(Op->Ty))
            : nullptr;
}

} // namespace svefold

#endif
