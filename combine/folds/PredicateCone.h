// Rebuilds a predicate expression from its truth table. Each way of rebuilding
// returns null unless it leaves fewer instructions.

#ifndef SVEFOLD_COMBINE_FOLDS_PREDICATECONE_H
#define SVEFOLD_COMBINE_FOLDS_PREDICATECONE_H

#include "combine/Site.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/IR/ConstantRange.h"

namespace svefold {

class Cone {
public:
  explicit Cone(Site &At) : At(At) {}
  /// Reads the conjunction of \p Conjuncts; false if that is past the limits.
  bool analyse(llvm::ArrayRef<llvm::Value *> Conjuncts);
  bool isNone() const { return Wanted.none(); }

  /// A constant, or a part of the expression.
  llvm::Value *asPart();
  /// A part that is its complement.
  llvm::Value *asComplement();
  /// One compare of operands that it compares already.
  llvm::Value *asCompare();
  /// One compare in place of several of one vector with constants.
  llvm::Value *asRange();
  /// One logical instruction.
  llvm::Value *asLogic();
  /// Two parts whose conjunction it is, lighter by \p Saving at least.
  std::optional<std::pair<llvm::Value *, llvm::Value *>>
  asPair(unsigned Saving);

  /// What an instruction adds to the weight; a `ptrue` adds 1.
  static constexpr unsigned InstructionWeight = 2;

private:
  using Table = PredicateTables::Table;
  struct Part {
    llvm::Value *Is;
    /// Its bits in the lanes that matter.
    Table Bits;
    /// Some of them, to rule out most candidates quickly.
    uint64_t Sample;
  };
  void collectParts();
  void number(llvm::Value *V, llvm::ArrayRef<llvm::Value *> Inputs);
  /// The measure of progress: the instructions that \p From take.
  unsigned weight(llvm::ArrayRef<llvm::Value *> From) const;
  std::optional<llvm::ConstantRange>
  rangeUnder(const Table &Governing, llvm::ArrayRef<Comparison> Tests);
  llvm::Value *buildCompare(const Comparison &C);

  Site &At;
  llvm::SmallVector<llvm::Value *, 2> Roots;
  llvm::Type *Ty = nullptr;
  PredicateTables Tables;
  Table Wanted, Care;
  unsigned Weight = 0;
  /// Sets of values, a bit each: what each value needs, and what kind it is.
  llvm::SmallDenseMap<llvm::Value *, uint64_t, 32> Reach;
  uint64_t Instructions = 0, Constants = 0;
  /// One value for each distinct table, `ptrue`s first, then the deepest.
  llvm::SmallVector<Part, 12> Parts;
};

/// The expression that makes the site's predicate; null if there is none.
Cone *coneOf(Site &At);

/// The fold that rebuilds the site's predicate in one of the ways above.
template <llvm::Value *(Cone::*Rebuild)()> llvm::Value *rebuilt(Site &At) {
  Cone *Expression =
      At.Inst.getType()->isIntOrIntVectorTy(1) ? coneOf(At) : nullptr;
  return Expression ? (Expression->*Rebuild)() : nullptr;
}

} // namespace svefold

#endif
