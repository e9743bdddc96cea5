// Ties the loops of optimised IR to the source, and says how much work an
// iteration of each does. That lets two compilers' loops be compared although
// they are unrolled differently.

#ifndef SVEFOLD_TOOLS_SVEFOLD_EXPLAIN_SOURCELOOPS_H
#define SVEFOLD_TOOLS_SVEFOLD_EXPLAIN_SOURCELOOPS_H

#include "llvm/ADT/StringRef.h"
#include <array>
#include <optional>
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace svefold {

struct SourceLoop {
  /// Equal for all loops that came from one loop, inlined at one place. Each
  /// further inlining appends to it.
  std::string Origin;
  std::string File;
  unsigned Line = 0;

  /// How far something moves in an iteration: a number, times some values that
  /// are known only at run time.
  struct Step {
    double Factor;
    unsigned Unknowns;
  };
  /// The shortest step of its stores, of its loads, and of its counter.
  std::array<std::optional<Step>, 3> Steps;

  /// How many iterations of \p Other do the work of one of this loop.
  std::optional<double> workOver(const SourceLoop &Other) const;
};

/// Appends the innermost loops of \p F to \p Loops, and names their blocks so
/// that loopOfBlock finds them in the assembly.
void labelLoops(llvm::Function &F, unsigned VScale,
                std::vector<SourceLoop> &Loops);
std::optional<size_t> loopOfBlock(llvm::StringRef Name);

} // namespace svefold

#endif
