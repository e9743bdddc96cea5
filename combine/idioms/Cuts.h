// The ways to cut an instruction, and some of what feeds it, out of a function
// as an expression of a few values.

#ifndef SVEFOLD_COMBINE_IDIOMS_CUTS_H
#define SVEFOLD_COMBINE_IDIOMS_CUTS_H

#include "combine/idioms/Expression.h"
#include "intrinsics/Operation.h"
#include "intrinsics/Target.h"

namespace svefold {

struct Cut {
  Expression Computes;
  /// The value of each of its leaves.
  llvm::SmallVector<llvm::Value *, 4> Leaves;
  /// The instructions that only the root needs, the root first.
  llvm::SmallVector<llvm::Instruction *, 8> Dying;
  /// What is known of the leaves holds only in the lanes that matter, so a
  /// replacement must not read across lanes.
  bool BoundsArePartial = false;
};

class Cuts {
public:
  /// Past these limits, values count as leaves and further cuts are left out.
  static constexpr unsigned MaxParts = 28, MaxDataLeaves = 3, MaxCuts = 10;

  /// Only the lanes of \p Lanes (null: all) of \p Root matter.
  Cuts(llvm::Instruction &Root, llvm::Value *Lanes, const Target &Machine);

  /// How many values were looked at.
  size_t size() const { return Parts.size(); }

  /// What must die with the root of a cut, the root included.
  struct Saving {
    unsigned Instructions;
    bool IncludesCall;
  };
  /// Calls \p Visit on each cut that saves \p Least, the largest first, until
  /// it returns true.
  void forEach(Saving Least, llvm::function_ref<bool(Cut &)> Visit);

private:
  /// A set of parts.
  using Set = uint32_t;
  struct Part {
    llvm::Value *Is;
    Format Ty;
    enum PartKind : uint8_t { Leaf, Known, Cast, Computed } Kind = Leaf;
    std::optional<Operation> Op;
    /// The lanes of it that matter; null for all.
    llvm::Value *Lanes = nullptr;
    /// Each lane of it reaches only the same lane of the root.
    bool Aligned = true, Reached = false;
    /// Its own predicate leaves out lanes that matter.
    bool Partial = false;
    /// It is rounded arithmetic, or feeds some.
    bool Rounds = false, FeedsRounding = false;
    /// The parts that it reads, and those that are its users. It has others if
    /// it is Shared.
    Set Inputs = 0, Users = 0;
    bool Shared = false;
  };
  struct Choice {
    Set Inside, Leaves, Dying;
  };
  class Writer;

  void gather();
  void classify(Part &P) const;
  void passDown(unsigned Index);
  void choose(unsigned Next, Choice So, Set Open);
  bool isPromising(const Choice &C, Saving Least) const;
  int find(llvm::Value *V) const;

  llvm::Instruction &Root;
  llvm::Value *Lanes;
  const Target &Machine;
  /// Users come before what they read.
  llvm::SmallVector<Part, 0> Parts;
  Set Predicates = 0;
  llvm::SmallVector<Choice, 16> Choices;
};

} // namespace svefold

#endif
