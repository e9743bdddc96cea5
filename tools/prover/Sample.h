// Seeded edge and random inputs, and claims tested on them by the evaluator.

#ifndef SVEFOLD_TOOLS_PROVER_SAMPLE_H
#define SVEFOLD_TOOLS_PROVER_SAMPLE_H

#include "intrinsics/Evaluate.h"
#include "tools/prover/Claim.h"
#include <random>

namespace svefold {

/// A value for each input of a program, at one length.
struct Sample {
  llvm::SmallVector<LaneValues, 4> Inputs;
  unsigned VScale = 1;
};

class Sampler {
public:
  uint64_t below(uint64_t Limit) { return Random() % Limit; }
  /// A lane of type \p Ty: an edge value more often than not.
  uint64_t lane(llvm::Type *Ty);
  /// All the lanes of a value.
  LaneValues value(llvm::Type *Ty, unsigned VScale);
  /// \p From with some inputs changed, often to relatives of the others. An
  /// empty \p From gives all new inputs.
  Sample next(const Claim &C, const Sample &From);

private:
  uint64_t integer(unsigned Bits);
  uint64_t real(llvm::Type *Ty);
  uint64_t relativeOf(uint64_t Bits, llvm::Type *Ty);

  std::mt19937_64 Random;
};

bool meetsAssumptions(const Claim &C, const Sample &S);

struct TestResult {
  /// The last sample that met the assumptions, if any did.
  std::optional<Sample> Witness;
  bool Refutes = false;
};

/// Tries \p Count samples. It walks from one that meets the assumptions to the
/// next, starting at \p Start, so that narrow conditions are still exercised.
TestResult test(const Claim &C, unsigned Count, Sample Start = {});

/// The inputs of \p S and what the two sides of \p C make of them.
std::string describe(const Claim &C, const Sample &S);

} // namespace svefold

#endif
