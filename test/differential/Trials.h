// Seeded arguments for a case: edge values, random ones, and addresses beside
// unmapped pages.

#ifndef SVEFOLD_TEST_DIFFERENTIAL_TRIALS_H
#define SVEFOLD_TEST_DIFFERENTIAL_TRIALS_H

#include "intrinsics/Evaluate.h"
#include "test/differential/Cases.h"

namespace svefold {

struct Trial {
  /// Every lane of each argument.
  llvm::SmallVector<LaneValues, 6> Args;
  /// The same as runner.c reads them: a vector's length for each, and
  /// predicates as svbool_t with random bits between their lanes.
  std::string Bytes;
};

std::vector<Trial> makeTrials(const Case &C, unsigned VScale, unsigned Count,
                              uint64_t Seed);

/// The lanes of a value of type \p Ty that runner.c wrote.
LaneValues decodeLanes(llvm::StringRef Bytes, llvm::Type *Ty, unsigned VScale);

} // namespace svefold

#endif
