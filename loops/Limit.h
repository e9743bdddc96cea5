// Bounds on how many iterations of a loop are sure to be full.

#ifndef SVEFOLD_LOOPS_LIMIT_H
#define SVEFOLD_LOOPS_LIMIT_H

#include "loops/Quantity.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace svefold {

/// Allows the first N iterations if, in unbounded arithmetic,
///
///     Low <= High  and  (N - 1) * Speed + Gap <= High - Low.
///
/// Low and High are 64-bit values known on entry to the loop.
struct Limit {
  const llvm::SCEV *Low, *High;
  bool Signed;
  Quantity Speed, Gap;
  /// Only keeps a counter from wrapping, so it seldom ends the loop.
  bool GuardsWrap = false;

  /// Allows one more iteration: for what the last one need not satisfy.
  Limit exceptLast() const {
    Limit Relaxed = *this;
    Relaxed.Gap -= Speed;
    return Relaxed;
  }

  /// The most iterations allowed at \p VScale, if Low and High are constants.
  std::optional<uint64_t> iterationsAt(unsigned VScale,
                                       VScaleRange Range) const;
};

using Limits = llvm::SmallVector<Limit, 2>;

/// Limits of which none implies another.
class LimitSet {
public:
  LimitSet(llvm::ScalarEvolution &SE, VScaleRange VScale)
      : SE(&SE), VScale(VScale) {}

  void add(llvm::ArrayRef<Limit> More);
  /// Whether a member measures the same distance as \p Other.
  bool hasLike(const Limit &Other) const;
  /// The member that is expected to end the loop, or null.
  const Limit *primary() const;
  llvm::ArrayRef<Limit> all() const { return Members; }
  /// The most iterations that all members allow at \p AtVScale, if constant.
  std::optional<uint64_t> iterationsAt(unsigned AtVScale) const;

private:
  bool implies(const Limit &A, const Limit &B) const;

  llvm::ScalarEvolution *SE;
  VScaleRange VScale;
  Limits Members;
};

} // namespace svefold

#endif
