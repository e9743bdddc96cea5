// Small amounts of the form `a + b * vscale`: steps, lane counts and offsets.

#ifndef SVEFOLD_LOOPS_QUANTITY_H
#define SVEFOLD_LOOPS_QUANTITY_H

#include "llvm/Support/TypeSize.h"
#include <optional>

namespace llvm {
class Function;
class SCEV;
class ScalarEvolution;
class Type;
class Value;
} // namespace llvm

namespace svefold {

using Quantity = llvm::StackOffset;

inline Quantity times(Quantity Q, int64_t Factor) {
  return Quantity::get(Q.getFixed() * Factor, Q.getScalable() * Factor);
}

inline int64_t valueAt(Quantity Q, unsigned VScale) {
  return Q.getFixed() + Q.getScalable() * VScale;
}

inline Quantity positivePart(Quantity Q) {
  return Quantity::get(std::max<int64_t>(Q.getFixed(), 0),
                       std::max<int64_t>(Q.getScalable(), 0));
}

/// At every vector length, since vscale is one itself.
inline bool isPowerOfTwo(Quantity Q) {
  return !(Q.getFixed() && Q.getScalable()) &&
         llvm::isPowerOf2_64(valueAt(Q, 1));
}

/// A variable that probably holds a vector length.
struct Guess {
  llvm::Value *Variable;
  Quantity Holds;
};

/// The whole number that gives \p Q when multiplied by \p Unit.
std::optional<int64_t> ratio(Quantity Q, Quantity Unit);

/// The values that vscale can have in one function.
struct VScaleRange {
  unsigned Min, Max;

  explicit VScaleRange(const llvm::Function &F);

  bool isExact() const { return Min == Max; }
  /// Whether it leaves out some of the architecture's five lengths.
  bool isBounded() const { return Max / Min < 16; }
  /// `Count * vscale`, as a plain number if vscale is known.
  Quantity scaled(int64_t Count) const {
    return isExact() ? Quantity::getFixed(Count * Min)
                     : Quantity::getScalable(Count);
  }
  bool isAtMost(Quantity A, Quantity B) const {
    return valueAt(B - A, Min) >= 0 && valueAt(B - A, Max) >= 0;
  }
  bool isPositive(Quantity Q) const {
    return isAtMost(Quantity::getFixed(1), Q);
  }
  /// Whether \p Q survives extension from an integer of \p Bits.
  bool fits(Quantity Q, unsigned Bits, bool Signed) const;
};

/// A quantity equal to \p S modulo the size of its type.
std::optional<Quantity> asQuantity(const llvm::SCEV *S, VScaleRange VScale);

/// The sum of those terms of \p S that are quantities.
Quantity quantityTerms(const llvm::SCEV *S, VScaleRange VScale);

const llvm::SCEV *asSCEV(Quantity Q, llvm::Type *Ty, llvm::ScalarEvolution &SE);

} // namespace svefold

#endif
