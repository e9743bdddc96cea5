// Proves a goal from its small pieces: the parts in which two values differ,
// the lanes of a reduction, and values in the middle that are equal already.

#ifndef SVEFOLD_TOOLS_VERIFIER_DECIDE_LEMMAS_H
#define SVEFOLD_TOOLS_VERIFIER_DECIDE_LEMMAS_H

#include "tools/verifier/decide/Goals.h"
#include "tools/verifier/decide/Solver.h"

namespace svefold::verify {

class Lemmas {
public:
  /// Each of \p Facts may be assumed.
  Lemmas(Terms &T, Solver &Z, llvm::ArrayRef<Expr> Facts, const Deadline &End);

  /// Whether \p G is shown to be impossible, with no look at memory.
  bool refutes(const Goal &G, unsigned Units);
  /// Replaces the parts of the new function that equal a part of the old one.
  /// Says whether there was any.
  bool shareEqualParts(Pair &Both, unsigned Units);
  /// The facts that speak only of unknowns of \p E.
  std::vector<Expr> factsAbout(Expr E);

private:
  bool locally(const Goal &G, unsigned Units);
  bool byGroups(const Goal &G, unsigned Units);

  Terms &T;
  Solver &Z;
  const Deadline &End;
  llvm::ArrayRef<Expr> Facts;
  /// Each fact with its leaves, by the youngest of them.
  llvm::DenseMap<Expr, std::vector<std::pair<Expr, std::vector<Expr>>>> ByLeaf;
};

} // namespace svefold::verify

#endif
