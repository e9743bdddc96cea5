// Shared expressions over words of up to 64 bits. Each is built in a normal
// form, so most equal values are the same pointer and never reach the solver.

#ifndef SVEFOLD_TOOLS_VERIFIER_TERMS_EXPR_H
#define SVEFOLD_TOOLS_VERIFIER_TERMS_EXPR_H

#include "intrinsics/Program.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Allocator.h"
#include <deque>
#include <map>

namespace svefold::verify {

enum class Op : uint8_t {
  Const,
  Var,
  Offset, ///< Its argument plus Value.
  Scale,  ///< Its argument times Value.
  // These take any number of arguments, sorted by age, a constant first.
  Sum,
  Product,
  And,
  Or,
  Xor,
  UMin,
  UMax,
  Not, ///< Of one bit.
  Eq,
  Ult,
  Ite,
  Extract, ///< From bit Value up.
  Concat,  ///< The high part, then the low one.
  SExt,
  Apply, ///< The table's primitive that Terms::operation(Value) names.
  Table, ///< A list, with no value of its own.
  Pick,  ///< (table, index); the last entry if the index is past the end.
  Call,  ///< A function of which only its number, Value, is known.
  // Memory has no width. Value numbers an initial state.
  Memory,
  Store, ///< (memory, guard, address, data). Value is a FloatKind.
  Load,  ///< (memory, address)
};

enum class FloatKind : uint8_t { None, Half, BFloat, Single, Double };
FloatKind floatKindOf(const llvm::Type *Ty);
uint64_t infinityOf(FloatKind Kind);
uint64_t quietNaNOf(FloatKind Kind);

/// What an expression contains.
enum Trait : uint8_t {
  /// A value that the old function leaves open, and a proof may choose.
  OldChoice = 1,
  /// The address of an object that only its own pointers reach.
  PrivateAddress = 2,
  /// A value that is the same for both functions, but not known.
  Uninterpreted = 4,
  /// Of a variable alone: it is an address.
  Pointer = 8,
};

/// The values from Lo to Lo + Span, which may wrap.
struct Range {
  uint64_t Lo = 0, Span = ~uint64_t(0);
};

struct Node;
using Expr = const Node *;

struct Node {
  Op Kind;
  uint8_t Width;
  uint8_t Traits = 0;
  /// How many low bits are known to be zero.
  uint8_t Zeros = 0;
  /// Arguments have smaller numbers than their users.
  unsigned Id = 0;
  uint64_t Value = 0;
  llvm::ArrayRef<Expr> Args;
  Range Values;
  /// A Bloom filter of the one-bit expressions within.
  uint64_t Tests = 0;
  unsigned Hash = 0;
  mutable Expr Negation = nullptr;
  /// The variable that it is a function of, if there is just one.
  Expr Sole = nullptr;

  bool is(Op Other) const { return Kind == Other; }
  bool isConst() const { return Kind == Op::Const; }
  bool equals(uint64_t Bits) const { return isConst() && Value == Bits; }
  bool isTrue() const { return equals(1); }
  bool isFalse() const { return equals(0); }
  Expr arg(unsigned Index) const { return Args[Index]; }
  uint64_t mask() const { return llvm::maskTrailingOnes<uint64_t>(Width); }
  uint64_t signBit() const { return uint64_t(1) << (Width - 1); }
  bool wraps() const { return Values.Span > mask() - Values.Lo; }
  uint64_t least() const { return wraps() ? 0 : Values.Lo; }
  uint64_t most() const { return wraps() ? mask() : Values.Lo + Values.Span; }
  /// Whether it is an offset that keeps the order of its argument's values.
  bool isPlainOffset() const {
    return is(Op::Offset) && Values.Span != mask() && !wraps() &&
           !arg(0)->wraps();
  }
  /// Whether it is a sum whose terms add up without wrapping.
  bool isPlainSum() const {
    uint64_t Most = 0;
    for (Expr Arg : Args)
      Most = llvm::SaturatingAdd(Most, Arg->most());
    return is(Op::Sum) && Most < mask();
  }
  /// Whether a proof takes it as an unknown.
  bool isLeaf() const { return is(Op::Var) || is(Op::Load) || is(Op::Call); }
};

inline bool isOlder(Expr A, Expr B) { return A->Id < B->Id; }

/// \p E as a base, null for a constant, plus a constant.
inline std::pair<Expr, uint64_t> splitOffset(Expr E) {
  if (E->isConst())
    return {nullptr, E->Value};
  return E->is(Op::Offset) ? std::pair(E->arg(0), E->Value)
                           : std::pair(E, uint64_t(0));
}

/// The parts of \p Roots, arguments first. \p Enters says whose arguments are
/// visited.
std::vector<Expr> partsOf(llvm::ArrayRef<Expr> Roots,
                          llvm::function_ref<bool(Expr)> Enters);
/// The same, without looking into leaves.
std::vector<Expr> partsOf(llvm::ArrayRef<Expr> Roots);
std::vector<Expr> leavesOf(llvm::ArrayRef<Expr> Roots);

using Substitution = llvm::DenseMap<Expr, Expr>;

/// One lane of a store.
struct Written {
  Expr Guard, Address, Data;
  FloatKind Float = FloatKind::None;
};

/// Owns expressions and makes them. Nothing here depends on a context, so an
/// expression means the same on every path and at every length.
class Terms {
public:
  Terms();

  Expr constant(unsigned Width, uint64_t Bits);
  Expr like(Expr E, uint64_t Bits) { return constant(E->Width, Bits); }
  Expr truth(bool Holds) const { return Holds ? True : False; }
  Expr variable(unsigned Width, uint64_t Number, uint8_t Traits = 0,
                Range Values = {}, unsigned Zeros = 0);

  // Arithmetic.cpp
  Expr offset(Expr A, uint64_t Amount);
  Expr scale(Expr A, uint64_t Factor);
  Expr sum(llvm::ArrayRef<Expr> Parts);
  Expr add(Expr A, Expr B);
  Expr sub(Expr A, Expr B) { return add(A, scale(B, -1)); }
  Expr product(llvm::ArrayRef<Expr> Parts);
  /// And, Or, Xor, UMin or UMax.
  Expr combine(Op Kind, llvm::ArrayRef<Expr> Parts);
  Expr extract(Expr A, unsigned Low, unsigned Width);
  Expr concat(Expr High, Expr Low);
  Expr resize(Expr A, unsigned Width, bool Signed = false);
  Expr flipSign(Expr A) { return offset(A, A->signBit()); }

  // Logic.cpp
  Expr negate(Expr A);
  Expr all(llvm::ArrayRef<Expr> Parts);
  Expr any(llvm::ArrayRef<Expr> Parts);
  Expr both(Expr A, Expr B);
  Expr either(Expr A, Expr B) { return negate(both(negate(A), negate(B))); }
  Expr eq(Expr A, Expr B);
  Expr ne(Expr A, Expr B) { return negate(eq(A, B)); }
  Expr ult(Expr A, Expr B);
  Expr slt(Expr A, Expr B);
  Expr ite(Expr If, Expr Then, Expr Else);
  /// Something that equals \p E wherever \p Holds is true.
  Expr under(Expr E, Expr Holds);

  // Primitives.cpp
  /// A lane-wise primitive, or one step of a reduction. \p From is the first
  /// argument's type. Where it is undefined the result is some fixed value.
  Expr apply(Prim What, llvm::ArrayRef<Expr> Args, llvm::Type *From,
             llvm::Type *To);
  Expr integer(Prim What, llvm::ArrayRef<Expr> Args);
  Expr isNaN(Expr A, FloatKind Kind);
  /// Equal, or both NaN.
  Expr same(Expr A, Expr B, FloatKind Kind);
  Expr table(llvm::ArrayRef<Expr> Entries);
  Expr pick(Expr Table, Expr Index);
  Expr call(const llvm::Twine &Name, unsigned Width, llvm::ArrayRef<Expr> Args);
  llvm::StringRef nameOf(Expr Call) const { return Names[Call->Value]; }
  /// A program whose last step is the primitive of an Apply.
  const Program &operation(uint64_t Number) const { return Operations[Number]; }

  // Stores.cpp
  Expr memory(uint64_t Number, uint8_t Traits = 0);
  Expr store(Expr Memory, llvm::ArrayRef<Written> Lanes);
  Expr load(Expr Memory, Expr Address, unsigned Width);

  /// \p E with other arguments.
  Expr remake(Expr E, llvm::ArrayRef<Expr> Args);
  /// Replaces the keys of \p Map, which gains every part that is visited. A
  /// part with none of \p Only, if that is given, is left alone.
  Expr substitute(Expr E, Substitution &Map, uint8_t Only = 0);
  /// The value of \p E, which is no leaf, table or pick, from its arguments'.
  uint64_t compute(const Node &E, llvm::ArrayRef<uint64_t> Args) const;

  /// A measure of the time spent, which is the same on every machine.
  uint64_t Work = 0;
  size_t size() const { return Nodes.size(); }
  /// Set by whoever first applies a primitive.
  llvm::LLVMContext *Context = nullptr;

private:
  Expr make(Op Kind, unsigned Width, llvm::ArrayRef<Expr> Args,
            uint64_t Value = 0);
  Expr intern(Node &Made);
  Range rangeOf(const Node &E) const;
  Expr conjunction(llvm::SmallVectorImpl<Expr> &Parts);
  Expr masked(Expr A, uint64_t Mask);
  Expr below(Expr A, uint64_t Limit);
  Expr equalTo(Expr A, uint64_t Bits);
  Expr factored(Expr If, Expr Then, Expr Else);
  Expr assuming(Expr E, Expr Test, bool Holds, unsigned Depth);
  Expr primitiveNode(Prim What, llvm::ArrayRef<Expr> Args, llvm::Type *From,
                     llvm::Type *To);
  Expr floating(Prim What, llvm::ArrayRef<Expr> Args, llvm::Type *From,
                llvm::Type *To);
  Expr push(Expr Memory, const Written &Lane);

  struct NodeInfo : llvm::DenseMapInfo<Expr> {
    static unsigned getHashValue(Expr E) { return E->Hash; }
    static bool isEqual(Expr A, Expr B);
  };

  llvm::BumpPtrAllocator Storage;
  llvm::DenseSet<Expr, NodeInfo> Nodes;
  Expr False, True;
  llvm::DenseMap<std::pair<Expr, Expr>, Expr> Sums, Assumed;
  llvm::DenseMap<std::tuple<Expr, Expr, unsigned>, Expr> Loads;
  llvm::DenseMap<std::tuple<Expr, unsigned, unsigned>, Expr> Extracts;
  /// For a store: the run of stores to one base that ends with it.
  struct Run {
    Expr Before;
    int64_t Begin, End;
  };
  llvm::DenseMap<Expr, Run> Runs;
  std::deque<Program> Operations;
  llvm::DenseMap<std::tuple<unsigned, llvm::Type *, llvm::Type *>, unsigned>
      OperationNumbers;
  llvm::StringMap<unsigned> NameNumbers;
  std::vector<llvm::StringRef> Names;
};

} // namespace svefold::verify

#endif
