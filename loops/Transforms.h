// The loop transforms that have a switch of their own.

#ifndef SVEFOLD_LOOPS_TRANSFORMS_H
#define SVEFOLD_LOOPS_TRANSFORMS_H

#include "svefold/Options.h"
#include "llvm/ADT/StringRef.h"
#include <bitset>

namespace llvm {
class BasicBlock;
class OptimizationRemark;
} // namespace llvm

namespace svefold {

enum class Transform : uint8_t {
  EarlyExits,
  Blocks,
  FloatExtremes,
  VariableSteps,
  Reloads,
  Cases,
  VectorCounts,
  SharedBases,
  OwnDestinations,
  BroadcastLoads,
  ColdCalls,
  LaneBroadcasts,
  ScalarDetours,
};

/// Their names in `-svefold-disable` and `-svefold-only`, in the same order.
constexpr llvm::StringLiteral TransformNames[] = {
    "loop_early_exits",     "loop_blocks",       "loop_float_extremes",
    "loop_variable_steps",  "loop_reloads",      "loop_cases",
    "loop_vector_counts",   "loop_shared_bases", "loop_own_destinations",
    "loop_broadcast_loads", "loop_cold_calls",   "loop_lane_broadcasts",
    "loop_scalar_detours"};

inline llvm::StringRef nameOf(Transform Which) {
  return TransformNames[unsigned(Which)];
}

class Transforms {
public:
  /// All of them.
  Transforms() = default;
  /// Those that \p Opts leaves on, as members of \p Group.
  Transforms(const Options &Opts, llvm::StringRef Group);

  bool has(Transform Which) const { return !Off[unsigned(Which)]; }
  bool any() const { return !Off.all(); }

private:
  std::bitset<std::size(TransformNames)> Off;
};

/// Says that \p Which has been applied, in the form of a rule's remark.
llvm::OptimizationRemark remarkOf(Transform Which,
                                  const llvm::BasicBlock &Where);

} // namespace svefold

#endif
