// Uses an equal operation that is already there.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/analysis/Predicates.h"

using namespace llvm;

namespace svefold {

/// How many users of an operand the search looks at.
static constexpr unsigned Window = 12;

static bool haveSameOperands(const Operation &A, Operation B) {
  if (A.Operands != B.Operands && A.Kind->Commutes)
    std::swap(B.Operands.back(), B.Operands.end()[-2]);
  return A.Operands == B.Operands;
}

static Value *computedAlready(Site &At) {
  if (!At.Op || At.Op->touchesMemory() || !At.Op->Kind->Cost)
    return nullptr;
  const auto *Shared = find_if_not(At.Op->Operands, IsaPred<Constant>);
  if (Shared == At.Op->Operands.end())
    return nullptr;
  for (auto [Count, User] : enumerate((*Shared)->users())) {
    if (Count == Window)
      break;
    std::optional<Operation> Twin =
        User == &At.Inst ? std::nullopt : matchOperation(User, At.Op->Kind->Id);
    // Masking a wider compare would cost what the compare does.
    if (Twin && Twin->Ty == At.Op->Ty &&
        (!Twin->Ty->isIntOrIntVectorTy(1) ||
         Twin->Predicate == At.Op->Predicate) &&
        (Twin->IsCall || At.Op->IsCall) && haveSameOperands(*At.Op, *Twin) &&
        !Twin->Inst->hasPoisonGeneratingFlags() &&
        Twin->Inst->getRawSubclassOptionalData() ==
            At.Inst.getRawSubclassOptionalData() &&
        (Twin->IsCall || !Twin->Kind->LowerIf) &&
        isSubset(At.Op->Predicate, Twin->Predicate) &&
        isAvailable(Twin->Inst, At))
      return Twin->Predicate == At.Op->Predicate &&
                     Twin->Inactive == At.Op->Inactive
                 ? Twin->Inst
                 : At.merged(Twin->Inst);
  }
  return nullptr;
}

ArrayRef<Fold> reuseFolds() {
  static const Fold Folds[] = {
      {{"computed_already", "lanes",
        "op(pg, x, y) -> an earlier op(wider pg, x, y) or op(y, x)"},
       computedAlready,
       Stage::Combine,
       "commutes generic forms"},
  };
  return Folds;
}

} // namespace svefold
