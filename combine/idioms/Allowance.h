// Bounds the work that one pass over a function spends on idioms. Work is
// counted, not timed, so the same function always gives the same code.

#ifndef SVEFOLD_COMBINE_IDIOMS_ALLOWANCE_H
#define SVEFOLD_COMBINE_IDIOMS_ALLOWANCE_H

#include "combine/Settled.h"
#include "llvm/ADT/DenseSet.h"

namespace svefold {

/// The unit is a step of a diagram, or about as much other work.
class Allowance {
public:
  static constexpr int64_t PerFunction = 60000, PerInstruction = 4,
                           PerIdiom = 3000;

  void start(size_t NumInstructions) {
    Left = PerInstruction * NumInstructions +
           (NumInstructions > LongFunction ? PerIdiom : PerFunction);
    IsShort = NumInstructions <= ShortFunction;
  }
  void grant(int64_t Work) { Left += Work; }
  void spend(int64_t Work) { Left -= Work; }
  /// Spends \p Work if \p Question is new to this function, whether or not its
  /// answer was remembered from another.
  void spendOnce(uint64_t Question, int64_t Work) {
    if (Asked.insert(Question >> 1).second)
      spend(Work);
  }
  bool isSpent() const { return Left <= 0; }
  /// A search for two instructions is much longer, so few may fail. In a short
  /// function, the parts of its one expression may have spent everything.
  bool mayTryPair() const {
    return FailedPairs < MaxFailedPairs && (IsShort || !isSpent());
  }
  void pairFailed() { ++FailedPairs; }

private:
  static constexpr unsigned MaxFailedPairs = 2, ShortFunction = 24;
  int64_t Left = 0;
  bool IsShort = false;
  unsigned FailedPairs = 0;
  llvm::DenseSet<uint64_t> Asked;
};

} // namespace svefold

#endif
