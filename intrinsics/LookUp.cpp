// The public view of the table.

#include "intrinsics/Table.h"
#include "svefold/Intrinsics.h"

namespace svefold {

std::optional<IntrinsicInfo> lookUpIntrinsic(llvm::Intrinsic::ID ID) {
  const Form *F = formOf(ID);
  if (!F)
    return std::nullopt;
  const Row &R = F->row();
  return IntrinsicInfo{R.Name, R.Topic, F->Inactive, R.LaneWise, R.Commutes};
}

} // namespace svefold
