// Questions about predicates whose lanes are known at each vector length.

#ifndef SVEFOLD_INTRINSICS_ANALYSIS_MASKS_H
#define SVEFOLD_INTRINSICS_ANALYSIS_MASKS_H

#include "intrinsics/Target.h"
#include "intrinsics/analysis/Known.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/ADT/SmallBitVector.h"

namespace svefold {

/// The lanes of \p Mask that are active at one length, if all are known.
inline std::optional<llvm::SmallBitVector> activeLanes(llvm::Value *Mask,
                                                       unsigned VScale) {
  std::optional<LaneValues> Known = knownLanes(Mask, VScale);
  if (!Known || llvm::is_contained(*Known, std::nullopt))
    return std::nullopt;
  llvm::SmallBitVector Active(lanesPerGranule(Mask->getType()) * VScale);
  for (unsigned I = 0; I < Active.size(); ++I)
    Active[I] = *laneAt(*Known, I);
  return Active;
}

/// Whether the lanes of \p Mask are known, and pass \p Test, at every length.
template <class Callback>
bool atEveryLength(llvm::Value *Mask, const Target &T, Callback Test) {
  return llvm::all_of(T.VScales, [&](unsigned VScale) {
    std::optional<llvm::SmallBitVector> Active = activeLanes(Mask, VScale);
    return Active && Test(*Active, VScale);
  });
}

/// Whether \p Mask (null: all lanes) is sure to have an active lane.
inline bool hasActiveLane(llvm::Value *Mask, const Target &T) {
  return !Mask || atEveryLength(Mask, T, [](const auto &Active, unsigned) {
    return Active.any();
  });
}

/// How many lanes are active before the first that is not.
inline unsigned leadingLanes(const llvm::SmallBitVector &Active) {
  return Active.all() ? Active.size() : Active.find_first_unset();
}

/// \p Mask, or if that is null, all the lanes of \p Vector.
inline llvm::Value *maskOrAll(llvm::Value *Mask, llvm::Type *Vector) {
  return Mask ? Mask : llvm::Constant::getAllOnesValue(shapeType('P', Vector));
}

/// Whether \p Ty is a scalable vector that fills its register.
inline bool isPacked(const llvm::Type *Ty) {
  return lanesPerGranule(Ty) * Ty->getScalarSizeInBits() == 128;
}

} // namespace svefold

#endif
