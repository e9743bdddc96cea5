// A few vector operations cut out of a function, or proposed in their place.
// It refers to no IR, so what is learnt of it holds wherever it occurs.

#ifndef SVEFOLD_COMBINE_IDIOMS_EXPRESSION_H
#define SVEFOLD_COMBINE_IDIOMS_EXPRESSION_H

#include "intrinsics/Evaluate.h"
#include <array>

namespace svefold {

/// A scalar or a scalable vector type.
struct Format {
  enum FormatKind : uint8_t { Integer, Real, BFloat };
  uint8_t Bits = 0;
  /// For each 128 bits; 0 for a scalar.
  uint8_t Lanes = 0;
  FormatKind Kind = Integer;

  /// Nothing for any other type, and for lanes of more than 64 bits.
  static std::optional<Format> of(const llvm::Type *Ty);
  static Format packed(unsigned Bits) {
    return {uint8_t(Bits), uint8_t(128 / Bits)};
  }
  llvm::Type *in(llvm::LLVMContext &Context) const;

  bool isPredicate() const { return Bits == 1 && Lanes; }
  bool isPacked() const { return Bits > 1 && Bits * Lanes == 128; }
  bool isFloat() const { return Kind != Integer; }
  Format integer() const { return {Bits, Lanes}; }
  Format predicate() const { return {1, Lanes}; }
  uint16_t code() const { return Bits | Lanes << 7 | Kind << 14; }
  bool operator==(Format Other) const { return code() == Other.code(); }
  bool operator!=(Format Other) const { return code() != Other.code(); }
};

class Expression {
public:
  struct Node {
    enum NodeKind : uint8_t { Leaf, Literal, Known, Primitive, Row } Kind;
    Format Ty;
    /// The number of a leaf or of a known vector, the bits of each lane of a
    /// literal, a Prim, or a RowId. A row computes all its lanes.
    uint64_t Value;
    llvm::SmallVector<unsigned, 4> Args;

    bool is(Prim Op) const { return Kind == Primitive && Prim(Value) == Op; }
    bool is(RowId Id) const { return Kind == Row && RowId(Value) == Id; }
  };
  /// What holds in each lane of a leaf.
  struct Bounds {
    uint64_t Zeros = 0, Ones = 0;
    /// How many bits below the sign bit are copies of it.
    unsigned SignCopies = 0;

    bool any() const { return Zeros || Ones || SignCopies; }
  };
  struct LeafInfo {
    unsigned Node;
    Bounds Holds;
  };
  /// The lanes of a vector that depends on the length alone, by the logarithm
  /// of vscale.
  using KnownVector = std::array<LaneValues, 5>;

  // Each of these appends a node and returns its number.
  unsigned leaf(Format Ty, Bounds Holds);
  unsigned leaf(Format Ty) { return leaf(Ty, Bounds()); }
  unsigned literal(Format Ty, uint64_t Bits);
  unsigned known(Format Ty, KnownVector Lanes);
  unsigned apply(Prim Op, Format Ty, llvm::ArrayRef<unsigned> Args);
  unsigned apply(RowId Id, Format Ty, llvm::ArrayRef<unsigned> Args);
  /// The bytes of \p Of as \p Ty, or its lanes if both are predicates.
  unsigned cast(unsigned Of, Format Ty);

  const Node &operator[](unsigned Index) const { return Nodes[Index]; }
  /// Appends bytes that no other expression has.
  void describe(llvm::SmallVectorImpl<char> &Key) const;

  /// Arguments come before their users.
  llvm::SmallVector<Node, 8> Nodes;
  llvm::SmallVector<LeafInfo, 4> Leaves;
  llvm::SmallVector<KnownVector, 0> Knowns;
  unsigned Root = 0;
  /// The bits that matter in each 64 of the root, if that is data.
  uint64_t Wanted = ~uint64_t(0);
  /// A predicate is at hand for it, so an instruction needs no `ptrue`.
  bool HasPredicate = false;
  /// As a replacement, it holds only of leaves that are not poison.
  bool FreezesLeaves = false;
};

/// \p Body, which is a row's meaning or its requirement, in primitives. Its
/// leaves are the operands.
const Expression &instantiate(const Term &Body, Format Result,
                              llvm::ArrayRef<Format> Operands);

} // namespace svefold

#endif
