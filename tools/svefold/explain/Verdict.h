// Pairs the loops of two compiles of a function, and says which is faster.

#ifndef SVEFOLD_TOOLS_SVEFOLD_EXPLAIN_VERDICT_H
#define SVEFOLD_TOOLS_SVEFOLD_EXPLAIN_VERDICT_H

#include "tools/svefold/explain/Assembly.h"

namespace svefold {

// Keeps it apart, for the linker, from the Verdict of the prover.
inline namespace command {
/// About the main loops that one source loop became; tails have none.
struct Verdict {
  /// Either is absent if that compiler left no such loop.
  std::optional<AssemblyLoop> Stock, Folded;
  /// How many iterations of each do the same work; 0 if that is not known.
  double StockIterations = 0, FoldedIterations = 0;
  /// The compilers unswitched it into different numbers of versions.
  bool OfSlowest = false;

  const SourceLoop &source() const { return (Stock ? Stock : Folded)->Source; }
  /// The cycles of each for the same work.
  std::optional<std::pair<double, double>> cycles() const;
  std::string text() const;
};
} // namespace command

/// Gives \p Theirs, the other compiler's code for \p Own, the loops that it
/// lacks only because they lie in another of that compiler's \p Functions.
void borrowLoops(const AssemblyFunction &Own, AssemblyFunction &Theirs,
                 llvm::ArrayRef<AssemblyFunction> Functions);

std::vector<Verdict> judgeLoops(const AssemblyFunction &Stock,
                                const AssemblyFunction &Folded);

} // namespace svefold

#endif
