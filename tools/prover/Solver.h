// The methods by which Z3 is asked about a claim, each within a budget.

#ifndef SVEFOLD_TOOLS_PROVER_SOLVER_H
#define SVEFOLD_TOOLS_PROVER_SOLVER_H

#include "tools/prover/Encode.h"

namespace svefold {

/// Serves one subject, so that no verdict depends on what else is proved.
class Solver {
public:
  explicit Solver(unsigned Effort = 1);

  /// Whether \p C can be violated at \p VScale (0: in one lane).
  z3::check_result refute(const Claim &C, unsigned VScale);
  /// Whether the assumptions of \p C can be met.
  z3::check_result satisfy(const Claim &C);

  /// The inputs behind the last answer of `sat`.
  Sample Found;

private:
  enum class Split { None, Branches, Constant };
  struct Method {
    Encoding How;
    Split Cases;
  };
  struct Goal {
    const Claim &C;
    unsigned VScale;
    FixedInputs Fixed;
  };

  static llvm::SmallVector<Method> methodsFor(const Claim &C);
  z3::check_result tryMethods(const Goal &G);
  z3::check_result tryMethod(const Goal &G, Method M);
  z3::check_result byConstants(const Goal &G, Encoding How);
  z3::check_result byBranches(const Encoder &E, Encoding How,
                              const z3::expr &Formula, const z3::expr &Path,
                              unsigned Depth);
  z3::check_result check(const Encoder &E, Encoding How, z3::expr Formula);
  z3::expr simplified(const z3::expr &Formula, Encoding How);

  z3::context Z;
  std::optional<z3::tactic> BitBlast;
  /// What a method may spend on a claim, and what the current one has left.
  unsigned Budget, Left = 0;
  /// The width at which each method ran out; it gets nothing at greater ones.
  std::map<std::pair<Encoding, Split>, unsigned> ExhaustedAt;
  /// Many typings and lanes give the same formula. Holding each keeps its id.
  std::map<unsigned, z3::expr> Unsatisfiable;
};

} // namespace svefold

#endif
