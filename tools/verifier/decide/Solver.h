// Asks Z3 whether some truth values can all hold. An answer is remembered by
// the shape of the question, so all lanes and lengths share one proof.

#ifndef SVEFOLD_TOOLS_VERIFIER_DECIDE_SOLVER_H
#define SVEFOLD_TOOLS_VERIFIER_DECIDE_SOLVER_H

#include "tools/verifier/Behaviour.h"
#include "tools/verifier/terms/Sample.h"

namespace svefold::verify {

enum class Answer { Impossible, Possible, Unknown };

struct Allowance {
  /// In the solver's own units, which load does not change.
  unsigned Units;
  const Deadline &End;
};

class Solver {
public:
  Solver();
  ~Solver();

  /// Takes each load, call and member of \p Cuts as an unknown, so only
  /// Impossible is sure.
  Answer abstractly(Terms &T, llvm::ArrayRef<Expr> All,
                    const llvm::DenseSet<Expr> &Cuts, Allowance Most);
  /// Follows loads through the stores before them, and fills in \p Model. It
  /// meets \p Wishes too if it can.
  Answer exactly(Terms &T, llvm::ArrayRef<Expr> All,
                 llvm::ArrayRef<Expr> Wishes, Allowance Most, Sample &Model);
  /// In all so far. It wraps.
  unsigned unitsSpent() const;

private:
  struct State;
  /// Made on first use: most checks never need Z3.
  std::unique_ptr<State> Z3;
  /// With the units that an Unknown was given.
  std::map<std::vector<uint64_t>, std::pair<Answer, unsigned>> Shapes;
};

} // namespace svefold::verify

#endif
