// One view of the predicates that count lanes from one scalar up to another.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_WHILE_H
#define SVEFOLD_INTRINSICS_ANALYSIS_WHILE_H

#include "llvm/IR/Value.h"
#include <optional>

namespace svefold {

/// A predicate with a lane for each step from Low to High.
struct While {
  llvm::Value *Low, *High;
  bool Signed, Inclusive, FillsFromTop;

  /// Whether lane I is active just if `Low + I < High`.
  bool countsUpBelow() const { return !Inclusive && !FillsFromTop; }
};

/// Matches each `while` row, and the generic IR for `whilelo`.
std::optional<While> matchWhile(llvm::Value *V);

} // namespace svefold

#endif
