// Known bits, ranges and floating-point classes across SVE calls, found by
// running the rows' meanings on what is known of their operands.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_FACTS_H
#define SVEFOLD_INTRINSICS_ANALYSIS_FACTS_H

#include "intrinsics/Evaluate.h"
#include "intrinsics/analysis/PairCache.h"
#include "llvm/ADT/FloatingPointMode.h"
#include "llvm/IR/ConstantRange.h"

#include "llvm/Support/KnownBits.h"

namespace svefold {

/// What holds in every lane of interest.
struct Facts {
  /// How many operations deep the analysis looks.
  static constexpr unsigned MaxDepth = 4;

  explicit Facts(const llvm::KnownBits &Bits);
  explicit Facts(const llvm::ConstantRange &Range);
  static Facts unknown(llvm::Type *Ty);
  static Facts exactly(llvm::Type *Ty, uint64_t Bits);

  /// The value, if there is only one.
  Lane constant() const;

  llvm::KnownBits Bits;
  llvm::ConstantRange Range;
  llvm::FPClassTest Classes = llvm::fcAllFlags;
};

/// To be cleared after each rewrite, which may change lanes that nothing saw.
using FactsCache = PairCache<Facts>;

/// What holds of \p V in the lanes of \p Predicate (null: all lanes).
Facts factsOf(llvm::Value *V, llvm::Value *Predicate, unsigned Depth = 0);

/// A quick guess at whether factsOf would find anything.
bool mayBeBounded(llvm::Value *V);

/// Whether \p Condition on \p Variables is sure to be true in those lanes.
bool holds(const Term &Condition, llvm::ArrayRef<llvm::Value *> Variables,
           llvm::Value *Predicate);

} // namespace svefold

#endif
