// What a rewrite sees: one instruction, and the analyses of its function.

#ifndef SVEFOLD_COMBINE_SITE_H
#define SVEFOLD_COMBINE_SITE_H

#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Access.h"
#include "intrinsics/analysis/Demand.h"
#include "intrinsics/analysis/Order.h"
#include "intrinsics/analysis/Predicates.h"
#include "intrinsics/analysis/Surroundings.h"

namespace svefold {

struct Site : Surroundings {
  llvm::Instruction &Inst;
  /// The instruction as an operation of the table, if it is one.
  std::optional<Operation> Op;
  /// Inserts before the instruction, with its location and fast-math flags.
  llvm::IRBuilderBase &B;
  /// The instruction as a load or a store, if it is one.
  std::optional<Access> Accessed;

  bool is(RowId Id) const { return Op && Op->is(Id); }
  /// What a fold returns to delete an instruction that has no value.
  llvm::Value *erased() const { return B.getTrue(); }
  /// Emits a call of \p Id; see buildOperation.
  llvm::Value *build(RowId Id, llvm::Type *Ty,
                     llvm::ArrayRef<llvm::Value *> Operands,
                     llvm::Value *Predicate = nullptr,
                     llvm::Value *Inactive = nullptr) const {
    return buildOperation(B, {&row(Id), Ty,
                              llvm::SmallVector<llvm::Value *, 4>(Operands),
                              Predicate, Inactive});
  }
  /// \p Active in the operation's active lanes, and its own inactive lanes.
  llvm::Value *merged(llvm::Value *Active) const {
    assert(Op && "only an operation has inactive lanes");
    return mergeLanes(B, Op->Predicate, Active, Op->Inactive);
  }
  llvm::Value *castPredicate(llvm::Value *P, llvm::Type *To) const {
    return svefold::castPredicate(B, P, To);
  }
  llvm::Value *demandedLanes() {
    if (!CachedDemand)
      CachedDemand = svefold::demandedLanes(Inst);
    return *CachedDemand;
  }

  /// Set by a fold whose gain lies in more than what dies with the instruction,
  /// and which has weighed that itself.
  bool IsSureToPay = false;
  /// What the function may still spend on idioms.
  class Allowance *Spare = nullptr;

  std::optional<llvm::Value *> CachedDemand;
  /// The instruction's predicate expression, which several folds read.
  std::optional<std::shared_ptr<class Cone>> CachedCone;
  /// Likewise its network of permutes.
  std::shared_ptr<class Network> CachedNetwork;
};

inline bool isAvailable(const llvm::Value *V, const Site &At) {
  return isAvailable(V, At.Inst, At.Dominators);
}

} // namespace svefold

#endif
