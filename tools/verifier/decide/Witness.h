// The new function need only match one of the things that the old one may do,
// so a proof may choose the lanes that the old one leaves unspecified. Any
// choice is sound; these are the likely ones.

#ifndef SVEFOLD_TOOLS_VERIFIER_DECIDE_WITNESS_H
#define SVEFOLD_TOOLS_VERIFIER_DECIDE_WITNESS_H

#include "tools/verifier/Behaviour.h"

namespace svefold::verify {

/// Unless said otherwise, a lane is the new function's unspecified lane of the
/// same operation, or else what the operation would compute.
enum class Witness {
  /// Whatever makes an output equal the new function's.
  Solved,
  Computed,
  /// The operation's first operand.
  Kept,
};

/// \p Old with a value for each of its choices.
Behaviour withWitness(Terms &T, Behaviour Old, const Behaviour &New,
                      Witness How);

} // namespace svefold::verify

#endif
