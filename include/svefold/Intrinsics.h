// What SVEFold knows about each llvm.aarch64.sve.* intrinsic.

#ifndef SVEFOLD_INTRINSICS_H
#define SVEFOLD_INTRINSICS_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <vector>

namespace svefold {

/// The strings live as long as the program.
struct IntrinsicInfo {
  /// Without a type suffix, such as `llvm.aarch64.sve.add.u`.
  llvm::StringRef Name;
  /// Whether it has an exact meaning and generic expansion, or is opaque.
  bool Defined;
  /// If it is defined: its row, and what an active lane computes.
  llvm::StringRef Row, Meaning;
  /// If it is opaque: why.
  llvm::StringRef Reason;
  /// What inactive lanes hold: `kept`, `zero`, `unknown`, or empty if the
  /// intrinsic has no governing predicate apart from its operands.
  llvm::StringRef InactiveLanes;
  /// What it does besides giving a value, in words; `none` if nothing.
  llvm::StringRef Effects;
};

/// \p Name may have a type suffix, and may lack `llvm.aarch64.sve.`.
std::optional<IntrinsicInfo> lookupIntrinsic(llvm::StringRef Name);

/// Every SVE intrinsic, sorted by name.
std::vector<IntrinsicInfo> allIntrinsics();

} // namespace svefold

#endif
