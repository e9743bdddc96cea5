// Walks a value's users, for the widest predicate under which they read it.

#include "intrinsics/analysis/Demand.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace svefold {

namespace {
/// Each answer is a predicate, or null for all lanes.
class DemandFinder {
public:
  Value *ofValue(Instruction &I);

private:
  Value *ofUse(Use &U);

  /// How many uses one query may look at.
  unsigned Budget = 24;
};
} // namespace

static Value *maskOf(const IntrinsicInst &Access, const Use &U) {
  switch (Access.getIntrinsicID()) {
  case Intrinsic::masked_store:
  case Intrinsic::masked_scatter:
    return U.getOperandNo() < 2 ? Access.getArgOperand(2) : nullptr;
  case Intrinsic::masked_gather:
    return U.getOperandNo() == 0 ? Access.getArgOperand(1) : nullptr;
  default:
    return nullptr;
  }
}

Value *DemandFinder::ofUse(Use &U) {
  auto &User = *cast<Instruction>(U.getUser());
  if (auto *Access = dyn_cast<IntrinsicInst>(&User))
    if (Value *Mask = maskOf(*Access, U))
      return Mask;
  if (isa<CastInst, GetElementPtrInst, FreezeInst>(User))
    return ofValue(User);

  std::optional<Operation> Op = matchOperation(&User);
  if (!Op)
    return nullptr;
  if (Op->Kind->Masked)
    return Op->Operands[Op->Kind->shape().find('P') - 1];
  // A generic division is undefined if any lane divides by zero.
  if (!Op->Kind->LaneWise || User.isIntDivRem())
    return nullptr;
  if (Op->is(RowId::Sel) && U.getOperandNo() == 1)
    return Op->Operands[0];
  if (Op->Predicate && Op->Predicate != U && Op->Inactive != U)
    return Op->Predicate;
  return ofValue(User);
}

Value *DemandFinder::ofValue(Instruction &I) {
  Value *Widest = nullptr;
  for (Use &U : I.uses()) {
    if (!Budget)
      return nullptr;
    --Budget;
    Value *Seen = ofUse(U);
    if (!Seen || Seen == &I ||
        lanesPerGranule(Seen->getType()) != lanesPerGranule(I.getType()))
      return nullptr;
    if (!Widest || isSubset(Widest, Seen))
      Widest = Seen;
    else if (!isSubset(Seen, Widest))
      return nullptr;
  }
  return Widest;
}

Value *demandedLanes(Instruction &I) {
  // Changing a predicate could change the very lanes that are said to be seen.
  bool IsData =
      I.getType()->isVectorTy() && !I.getType()->isIntOrIntVectorTy(1);
  return IsData ? DemandFinder().ofValue(I) : nullptr;
}

} // namespace svefold
