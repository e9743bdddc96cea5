// Reads a `while` predicate's order from its row.

#include "intrinsics/analysis/While.h"
#include "intrinsics/Table.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace svefold {

std::optional<While> matchWhile(Value *V) {
  auto *Call = dyn_cast<IntrinsicInst>(V);
  if (!Call || !isa<ScalableVectorType>(Call->getType()))
    return std::nullopt;
  CmpInst::Predicate Order = CmpInst::BAD_ICMP_PREDICATE;
  if (const Row *Called = calledRow(Call))
    Order = Called->CountsWhile;
  else if (Call->getIntrinsicID() == Intrinsic::get_active_lane_mask)
    Order = CmpInst::ICMP_ULT;
  if (Order == CmpInst::BAD_ICMP_PREDICATE)
    return std::nullopt;
  bool Down = ICmpInst::isGT(Order) || ICmpInst::isGE(Order);
  return While{Call->getArgOperand(Down), Call->getArgOperand(!Down),
               ICmpInst::isSigned(Order), ICmpInst::isNonStrictPredicate(Order),
               Down};
}

} // namespace svefold
