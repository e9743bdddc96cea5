// Collects the expressions that remain in optimised code and that a rule could
// match, with the places where each occurs.

#ifndef SVEFOLD_TOOLS_FINDER_HARVEST_H
#define SVEFOLD_TOOLS_FINDER_HARVEST_H

#include "combine/idioms/Expression.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Module.h"

namespace svefold::finder {

struct Occurrence {
  /// `FILE:LINE`, and the function that it ended up in.
  std::string Place, Function;
  /// How often it is expected to run in each call of that function.
  double Frequency;
  bool InLoop;
  /// Numbers that no other instruction has: the root's, then the others'.
  llvm::SmallVector<unsigned, 4> Instructions;
};

/// An expression of leaves, literals and rows alone.
struct Specimen {
  Expression Computes;
  bool HasSVE2, MayStream;
  std::vector<Occurrence> Occurrences;

  double frequency() const;
};

/// What the rows that \p Node needs cost together.
unsigned workOf(const Expression &E, unsigned Node);

class Harvest {
public:
  static constexpr unsigned MaxOperations = 6;

  void add(llvm::Module &M, llvm::StringRef File);
  /// The hottest first, and otherwise in the order in which they were met.
  std::vector<Specimen> take();

private:
  void add(llvm::Function &F, llvm::StringRef File);

  std::vector<Specimen> Specimens;
  llvm::StringMap<size_t> Known;
  unsigned NumInstructions = 0;
};

} // namespace svefold::finder

#endif
