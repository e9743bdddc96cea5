// Splits the inputs into cases that each take one path through the loops. A
// case is a range of each count where possible, which leaves nothing of the
// loop's control for the solver.

#ifndef SVEFOLD_TOOLS_VERIFIER_CASES_H
#define SVEFOLD_TOOLS_VERIFIER_CASES_H

#include "tools/verifier/decide/Solver.h"
#include "tools/verifier/execute/Machine.h"

namespace svefold::verify {

struct Case {
  /// Of integer arguments by number, and then of Fields. None of them wraps.
  std::map<unsigned, Range> Ranges;
  /// Loads from the initial memory that are counts.
  std::vector<Expr> Fields;
  /// Pointer arguments that are another one plus a count of elements.
  std::map<unsigned, unsigned> Bases;
  /// The sides of the other branches, by their place in the execution.
  std::map<unsigned, bool> Sides;
  /// On each of its inputs, the old function takes so many back edges or more.
  unsigned Iterations = 0;
};

/// Leads both functions through one case, and stops where it must be split.
class CaseGuide : public Guide {
public:
  CaseGuide(Setting &S, Solver &Z, Case &Current, const llvm::Function &New);
  std::optional<bool> decide(Expr Condition) override;
  Expr settle(Expr E) override;
  Expr filled(Expr Memory) override;

  std::vector<Cells> Arguments;
  std::vector<Expr> Assumed;
  /// What is written into the initial memory for each of Case::Fields.
  std::vector<Written> Fields;
  /// What the case is split into, lower counts first; none if it is empty.
  std::vector<Case> Parts;

private:
  bool splitByDistance(Expr First, Expr Second);
  bool takeAsCount(Expr Leaf);
  bool splitRange(Expr Condition);
  void splitAt(Expr Variable, uint64_t Start);
  bool mayHold(Expr Condition);
  void assume(Expr Fact);
  const std::vector<uint64_t> &valuesOf(Expr E);

  Setting &S;
  Terms &T;
  Solver &Z;
  Case &Current;
  unsigned NumBranches = 0;
  llvm::SmallPtrSet<Expr, 4> Counts;
  Substitution Known, Settled;
  llvm::DenseSet<Expr> AssumedLeaves;
  std::map<Expr, std::vector<uint64_t>> Tables;
};

} // namespace svefold::verify

#endif
