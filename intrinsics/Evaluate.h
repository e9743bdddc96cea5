// Runs a program on known lanes. It shares no code with LLVM's constant folder
// or with the expander, so tests can hold each against the others.

#ifndef SVEFOLD_INTRINSICS_EVALUATE_H
#define SVEFOLD_INTRINSICS_EVALUATE_H

#include "intrinsics/Program.h"
#include "llvm/IR/Constants.h"
#include <optional>

namespace svefold {

/// A lane's bits, or nothing if it is poison.
using Lane = std::optional<uint64_t>;
/// The lanes of a vector. One lane alone is a scalar or a splat.
using LaneValues = llvm::SmallVector<Lane, 4>;

inline Lane laneAt(llvm::ArrayRef<Lane> Vector, size_t Index) {
  return Vector[Vector.size() == 1 ? 0 : Index];
}

/// One lane of the lane-wise step \p S of \p P. Undefined behaviour is poison.
Lane evaluateLane(const Program &P, const Step &S, llvm::ArrayRef<Lane> Args);

/// The result of \p P at a length of \p VScale times 128 bits. Nothing if it
/// touches memory.
std::optional<LaneValues>
evaluate(const Program &P, llvm::ArrayRef<LaneValues> Inputs, unsigned VScale);

/// The same, with the value of every step.
using StepValues = llvm::SmallVector<LaneValues, 16>;
std::optional<StepValues> evaluateSteps(const Program &P,
                                        llvm::ArrayRef<LaneValues> Inputs,
                                        unsigned VScale);

/// The bits of \p V if it is a constant scalar or splat of at most 64 bits.
Lane splatBits(const llvm::Value *V);
llvm::Constant *constantOf(llvm::Type *Ty, uint64_t Bits);

} // namespace svefold

#endif
