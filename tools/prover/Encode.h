// A claim's program as Z3 terms, with poison and undefined behaviour.

#ifndef SVEFOLD_TOOLS_PROVER_ENCODE_H
#define SVEFOLD_TOOLS_PROVER_ENCODE_H

#include "tools/prover/Arithmetic.h"
#include "tools/prover/Sample.h"
#include <map>

namespace svefold {

struct SymbolicLane {
  z3::expr Bits, Poison;
};

struct SymbolicValue {
  std::vector<SymbolicLane> Lanes;
  /// Whether computing it has undefined behaviour.
  z3::expr Traps;
};

/// Inputs that one case of a proof takes as constants, by number.
using FixedInputs = std::map<unsigned, uint64_t>;

/// The value of each step that \p Fixed and the literals decide.
LaneValues constantSteps(const Program &P, const FixedInputs &Fixed);

class Encoder {
public:
  /// A \p VScale of 0 encodes one lane of a lane-wise claim.
  Encoder(z3::context &Z, const Claim &C, Encoding How, unsigned VScale,
          const FixedInputs &Fixed = {});

  /// False if the claim uses a primitive that has no encoding.
  bool isComplete() const { return Complete; }
  const SymbolicValue &value(unsigned Step) const { return Values[Step]; }
  z3::expr assumptions() const;
  /// Formulas of which one is satisfiable if the claim is false.
  std::vector<z3::expr> violations() const;
  /// The inputs in \p Model.
  Sample sampleOf(const z3::model &Model) const;

private:
  size_t laneCount(llvm::Type *Ty) const;
  SymbolicValue input(const Step &S);
  SymbolicValue apply(const Step &S);
  SymbolicLane laneWise(const Step &S, llvm::ArrayRef<SymbolicLane> Args,
                        z3::expr &Traps);
  SymbolicLane acrossLanes(const Step &S, size_t Index, z3::expr &Traps);
  void applyRowPoison(const Claim::Use &U);

  z3::context &Z;
  const Claim &C;
  Encoding How;
  unsigned VScale;
  std::vector<SymbolicValue> Values;
  /// Over the reals: that no divisor is zero, and what square roots are.
  z3::expr Domain;
  bool Complete = true;
};

} // namespace svefold

#endif
