// A network of shuffles, traced byte by byte at each vector length.

#ifndef SVEFOLD_COMBINE_PERMUTE_NETWORK_H
#define SVEFOLD_COMBINE_PERMUTE_NETWORK_H

#include "combine/permute/Shuffle.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/Target.h"

namespace svefold {

class Network {
public:
  /// Past these limits, a value counts as a source.
  static constexpr unsigned MaxDepth = 8, MaxNodes = 16;

  /// Traces \p Root, whose result has type \p Ty.
  Network(const Shuffle &Root, llvm::Type *Ty, const Target &T);

  // Each of these finds something that equals the root at every length, and
  // prefers what lies deepest in the network.

  /// A constant or a value of the network; it may need castBytes.
  llvm::Value *findValue();
  /// One shuffle of values of the network that \p Accept agrees to.
  std::optional<Shuffle>
  findShuffle(llvm::function_ref<bool(const Shuffle &)> Accept);

  struct LaneOf {
    llvm::Value *Source;
    /// At the root's lane size; nothing for the last lane.
    std::optional<unsigned> Index;
  };
  /// One lane, or a scalar, that every lane of the root holds.
  std::optional<LaneOf> findLane();

  /// A vector whose lanes are those of the root in another order.
  llvm::Value *findUnordered();

private:
  /// Names a byte: a constant, or a byte of a node, or the sign of one.
  using Origin = uint32_t;
  using Origins = llvm::SmallVector<Origin, 32>;
  struct Node {
    /// Null for the root.
    llvm::Value *V;
    llvm::Type *Ty;
    std::optional<Shuffle> Moves;
    llvm::SmallVector<unsigned, 2> Inputs;
    /// For each of Target::VScales; traced when first asked for.
    std::array<Origins, 5> Traced = {};
  };

  unsigned add(llvm::Value *V, unsigned Depth);
  const Origins &originsOf(unsigned Index, unsigned Length);
  Origins trace(unsigned Index, unsigned Length);
  Origins traceSource(unsigned Index, unsigned Count) const;
  std::optional<Origins> traceUniform(const Node &N, unsigned Length,
                                      unsigned Count);
  /// Whether \p Test(Length, Byte, Origin) holds for each byte of the root.
  template <class Callback> bool everyByte(Callback Test);
  bool fill(Shuffle &Candidate, unsigned NumInputs);
  unsigned root() const { return Nodes.size() - 1; }

  const Target &Machine;
  /// Inputs come before their users.
  llvm::SmallVector<Node, 0> Nodes;
  unsigned Visited = 0;
};

} // namespace svefold

#endif
