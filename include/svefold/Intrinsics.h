// What SVEFold's table says about an SVE intrinsic.

#ifndef SVEFOLD_INTRINSICS_H
#define SVEFOLD_INTRINSICS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Intrinsics.h"
#include <optional>

namespace svefold {

/// What an intrinsic leaves in the lanes that its predicate switches off.
enum class InactiveLanes : uint8_t {
  None,    ///< It has no such lanes, or its meaning covers them.
  Unknown, ///< `_x`
  Zero,    ///< `_z`
  Kept,    ///< `_m`
};

struct IntrinsicInfo {
  /// The operation, which all its predication forms share: "UDiv".
  llvm::StringRef Row;
  llvm::StringRef Topic;
  InactiveLanes Inactive;
  /// Each lane of the result depends on that lane of the operands alone.
  bool LaneWise;
  /// The last two operands may be swapped, as far as active lanes go.
  bool Commutes;
};

/// Nothing if the table does not define \p ID.
std::optional<IntrinsicInfo> lookUpIntrinsic(llvm::Intrinsic::ID ID);

} // namespace svefold

#endif
