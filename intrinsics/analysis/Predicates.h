// The predicate analysis that every pass shares.
//
// Predicate logic, svbool casts and compares all work bit by bit, so an
// expression of them is a truth table over its unknowns and over where the bit
// lies within a 64-bit lane.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_PREDICATES_H
#define SVEFOLD_INTRINSICS_ANALYSIS_PREDICATES_H

#include "intrinsics/analysis/PairCache.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"
#include <bitset>
#include <optional>

namespace svefold {

inline bool isPredicate(const llvm::Value *V) {
  return llvm::isa<llvm::ScalableVectorType>(V->getType()) &&
         V->getType()->isIntOrIntVectorTy(1);
}

// In these, a null predicate stands for all lanes. Predicates of different
// element sizes are never known to be related.
bool isAllTrue(llvm::Value *P);
bool isNone(llvm::Value *P);
bool isSubset(llvm::Value *P, llvm::Value *Of);
bool areDisjoint(llvm::Value *P, llvm::Value *Q);

/// What \p P is a cast of, to or from svbool_t; null if it is no cast.
llvm::Value *uncast(llvm::Value *P);
llvm::Value *withoutCasts(llvm::Value *P);
/// Emits \p P as a predicate of another element size, by way of svbool_t.
llvm::Value *castPredicate(llvm::IRBuilderBase &B, llvm::Value *P,
                           llvm::Type *To);

struct Overlap {
  bool Subset = false, Disjoint = false;
};
using OverlapCache = PairCache<Overlap>;

/// A compare of two vectors, as a call or as generic IR.
struct Comparison {
  llvm::CmpInst::Predicate Test;
  llvm::Value *Left, *Right;
  /// The governing predicate; null for all lanes.
  llvm::Value *Predicate = nullptr;

  Comparison swapped() const {
    return {llvm::CmpInst::getSwappedPredicate(Test), Right, Left, Predicate};
  }
};
std::optional<Comparison> matchComparison(llvm::Value *V);

class PredicateTables {
public:
  /// Past these limits, a part of the expression counts as an unknown, or the
  /// analysis gives up. Casts do not count towards the depth.
  static constexpr unsigned MaxDepth = 4, MaxUnknowns = 8, MaxNodes = 48;
  explicit PredicateTables(unsigned DepthLimit = MaxDepth)
      : DepthLimit(DepthLimit) {}
  using Table = std::bitset<(4U << MaxUnknowns)>;

  struct Node {
    /// When each bit of the value, widened to svbool_t, is set.
    Table Bits;
    /// The predicates that it was derived from; none for an unknown.
    llvm::SmallVector<llvm::Value *, 3> Inputs;
  };

  Table tableOf(llvm::Value *P, unsigned Depth = 0);
  /// The table of \p C, ignoring its governing predicate.
  Table tableOf(const Comparison &C);
  /// The bits that are lanes of predicate type \p Ty.
  static Table lanesOf(const llvm::Type *Ty);
  static Table lanesOf(unsigned LanesPerGranule);

  /// False once the limit on unknowns has made the tables meaningless.
  bool valid() const { return Valid; }
  /// Every predicate visited, inputs before their users.
  const llvm::SmallMapVector<llvm::Value *, Node, 8> &nodes() const {
    return Nodes;
  }

private:
  using Unknown = std::tuple<llvm::Value *, llvm::Value *, unsigned>;
  Table unknown(llvm::Value *A, llvm::Value *B = nullptr, unsigned Tag = 0);
  Table derive(llvm::Value *P, Node &N, unsigned Depth);

  llvm::SmallMapVector<llvm::Value *, Node, 8> Nodes;
  llvm::SmallVector<Unknown, MaxUnknowns> Unknowns;
  unsigned DepthLimit;
  bool Valid = true;
};

} // namespace svefold

#endif
