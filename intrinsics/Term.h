// Expressions of the table's language (table/Language.td), as generated data.

#ifndef SVEFOLD_INTRINSICS_TERM_H
#define SVEFOLD_INTRINSICS_TERM_H

#include "llvm/ADT/StringRef.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"
#include <cstdint>

namespace svefold {

#include "intrinsics/Names.inc"

/// How a primitive's type follows from its arguments.
enum class Typing : uint8_t {
  Same,
  Compare,
  Select,
  Cast,
  Literal,
  Count,
  Splat,
  Iota,
  Reinterpret,
  Half,
  Double,
  First,
  Element,
  Permute,
  Load,
  Store,
  Address,
  Tuple,
  // These name a type and compute nothing.
  ResultType,
  WideType,
  NarrowType,
  IntegerType,
  ContainerType,
};

struct Primitive {
  llvm::StringLiteral Name;
  Typing Types;
  /// The instruction or the intrinsic that it is, if it is just one.
  unsigned Opcode;
  llvm::CmpInst::Predicate Predicate;
  llvm::Intrinsic::ID Callee;
  bool LaneWise;
};

llvm::ArrayRef<Primitive> primitives();
const Primitive &primitive(Prim Id);

struct Term {
  enum TermKind : uint8_t {
    Primitive,
    Row,      ///< In rules only.
    Variable, ///< An operand of a row, or a variable of a rule.
    Constant, ///< A variable of a rule that matches only constant splats.
    Integer,
    Real, ///< Value holds the bits of a double.
    Type, ///< Value is an MVT.
  } Kind;
  /// It is made of literals, and takes its type from its context.
  bool Untyped;
  uint8_t NumArgs;
  uint16_t ArgDistances[6];
  uint64_t Value;

  const Term &arg(unsigned Index) const {
    assert(Index < NumArgs && "no such argument");
    return *(this - ArgDistances[Index]);
  }
  Prim prim() const {
    assert(Kind == Primitive);
    return Prim(Value);
  }
  RowId rowId() const {
    assert(Kind == Row);
    return RowId(Value);
  }
  bool is(Prim Id) const { return Kind == Primitive && prim() == Id; }
  bool isVariable() const { return Kind == Variable || Kind == Constant; }
};

} // namespace svefold

#endif
