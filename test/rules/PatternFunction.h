// Writes a rule's pattern as a function, as a user's code could have it.

#ifndef SVEFOLD_TEST_RULES_PATTERNFUNCTION_H
#define SVEFOLD_TEST_RULES_PATTERNFUNCTION_H

#include "tools/prover/Sample.h"
#include "llvm/IR/Module.h"

namespace svefold {

/// The predication of the pattern's operations.
enum class Style {
  AllTrue,
  Unknown,
  Merging,
  Zeroing,
  /// Generic IR, for the rows that always lower to it.
  Generic,
  /// A random form and predicate for each, and perhaps a select around them.
  Mixed,
};

struct PatternFunction {
  llvm::Function *F;
  /// Whether the result's lanes outside the first argument are computed by
  /// nothing in the pattern.
  bool IsGoverned;
};

/// Constants come from \p Witness. So do the bits of the variables in the
/// rule's condition, apart from \p FreeBits, so that analysis can see it hold.
PatternFunction writePattern(llvm::Module &M, const Rule &R, const Claim &C,
                             const Sample &Witness, Style How,
                             uint64_t FreeBits, Sampler &Random);

} // namespace svefold

#endif
