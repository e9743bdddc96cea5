// The table of SVE intrinsics. table/Row.td explains the fields.

#ifndef SVEFOLD_INTRINSICS_TABLE_H
#define SVEFOLD_INTRINSICS_TABLE_H

#include "intrinsics/Term.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/CodeGenTypes/MachineValueType.h"
#include "llvm/IR/DerivedTypes.h"

namespace svefold {

enum class InactiveLanes : uint8_t { None, Unknown, Zero, Kept };
enum class Extension : uint8_t {
  SVE,
  SVE2,
  BitPerm,
  BF16,
  I8MM,
  F32MM,
  F64MM,
  SVE2p1,
  AES,
  SHA3,
  SM4,
  Never
};
enum class ImmediateKind : uint8_t {
  None,
  AddSub,
  Unsigned8Shifted,
  Signed8,
  Byte,
  Logical,
  Shift,
  Signed5,
  Unsigned7,
  Zero,
  HalfOrOne,
  HalfOrTwo,
  ZeroOrOne,
};

/// What an intrinsic does besides giving a value.
enum class Effect : uint8_t {
  None,
  Load,
  Store,
  FirstFault,
  ReadsFFR,
  WritesFFR,
  ReadsFPMR,
  Prefetch
};

enum class LatencyClass : uint8_t {
  ByCost,      ///< Its Cost times that of a simple operation.
  MultiplyAdd, ///< The hardware forwards the sum to the next one.
  InOrder,     ///< It takes one lane after another.
};

struct Accumulation {
  llvm::RecurKind Kind;
  /// The letters of the operands that may be the running value.
  llvm::StringLiteral Operands;
};

/// The order matters: the kinds before Mirror, and those from Lookup on but for
/// Blend, take bytes from one lane to another.
enum class MoveKind : uint8_t {
  None,
  // Amount is 0 for the first of a pair of instructions, 1 for the second.
  Zip,
  Unzip,
  Transpose,
  Unpack,
  Reverse,
  Slide,    ///< `ext`, by Control lanes.
  Quadword, ///< `dupq_lane` of quadword Control.
  Insert,   ///< `insr`.
  Mirror,   ///< `revb` and its kin: parts of Amount bytes, within each lane.
  Splat,
  Cast, ///< The same bytes, as far as the input has them.
  // These keep a part of each lane; a Control must be a suitable constant.
  Extend, ///< The low Amount bytes.
  Widen,  ///< The bottom (Amount 0) or top half, shifted by Control.
  Mask,
  ShiftLeft,
  ShiftRight,
  // The rest depend on the lanes of Control.
  Lookup,     ///< `tbl`.
  LookupElse, ///< `tbx`: a table, then what the other lanes keep.
  Splice,
  Compact,
  Blend, ///< `sel`.
  LastA, ///< With a second input, `clasta`, which falls back on it.
  LastB,
  ExtractLane,
};

struct Movement {
  MoveKind Kind;
  /// Letters of operands.
  llvm::StringLiteral Inputs, Control;
  unsigned Amount, Group;
};

enum class AddressKind : uint8_t {
  None,
  Contiguous, ///< One vector, or the interleaved parts of a structure.
  Quadword,   ///< 128 bits, repeated.
  Offsets,    ///< A pointer, and a vector of byte offsets.
  Indices,    ///< A pointer, and a vector of element numbers.
  Bases,      ///< A vector of addresses, and a byte offset.
};

struct Addressing {
  AddressKind Kind;
  bool NonTemporal;
};

/// The pattern of `ptrue`, `cntw` and their kin that stands for every lane.
constexpr unsigned PatternAll = 31;

struct Row;

/// One intrinsic of a row.
struct Form {
  llvm::Intrinsic::ID Callee;
  RowId Of;
  llvm::StringLiteral Layout;
  InactiveLanes Inactive;

  const Row &row() const;
  /// Each type that a call of it may have.
  llvm::SmallVector<llvm::FunctionType *>
  signatures(llvm::LLVMContext &Context) const;
  /// The argument whose inactive lanes a merging form keeps.
  unsigned keptArgument() const { return Layout.find_first_not_of('p'); }
};

struct Row {
  RowId Id;
  llvm::StringLiteral Name, Topic, Shapes;
  llvm::ArrayRef<llvm::MVT::SimpleValueType> Types;
  llvm::ArrayRef<Form> Forms;
  const Term *Meaning, *Generic, *LowerIf;
  /// Each lane of the result depends on that lane of the operands alone.
  bool LaneWise;
  bool Signed, Commutes, Masked;
  unsigned Cost;
  Extension Needs, Unpredicated;
  ImmediateKind Immediate;
  const Term *Requires;
  bool Streams;
  Effect Effects;
  /// The meaning as it is written.
  llvm::StringLiteral Text;
  LatencyClass Latency;

  Accumulation Accumulates;
  Movement Moves;
  Addressing Addresses;
  std::optional<RowId> Reduces;
  const Term *Identity;
  std::optional<RowId> Indexes;
  unsigned LaneGroup;
  llvm::CmpInst::Predicate CountsWhile;
  int StepsBy;
  bool Conjoins;

  /// The first shape: a letter for the result, then one for each operand.
  llvm::StringRef shape() const { return Shapes.split(' ').first; }
  unsigned numOperands() const { return shape().size() - 1; }
  /// Whether it makes a predicate from the lanes of vectors.
  bool isCompare() const { return Shapes.front() == 'P'; }
  /// Whether \p Ty is one of Types.
  bool accepts(llvm::Type *Ty) const;
  /// Whether a use with these types has one of the shapes, at one of Types.
  bool fits(llvm::Type *Result, llvm::ArrayRef<llvm::Type *> Operands) const;
  /// The row's type T in a use with these types, or null if none is T.
  llvm::Type *principalType(llvm::Type *Result,
                            llvm::ArrayRef<llvm::Type *> Operands) const;
};

/// An intrinsic with no meaning; table/Opaque.td explains the fields.
struct OpaqueRow {
  llvm::Intrinsic::ID Callee;
  llvm::StringLiteral Reason, Layout;
  Effect Effects;
  InactiveLanes Inactive;
  Accumulation Accumulates;
  llvm::Intrinsic::ID Unmerged;
};

/// The row of \p Callee if it is opaque, or null.
const OpaqueRow *opaqueRowOf(llvm::Intrinsic::ID Callee);

/// The row of the intrinsic that \p V calls, or null. Unlike matchOperation, it
/// ignores the call's types and the floating-point environment.
const Row *calledRow(const llvm::Value *V);
bool calls(const llvm::Value *V, RowId Id);

/// What \p I does besides giving a value, if it is an SVE intrinsic.
Effect effectOf(const llvm::Instruction &I);

/// The defined rows.
llvm::ArrayRef<Row> rows();
const Row &row(RowId Id);
/// The form that \p Callee is, or null.
const Form *formOf(llvm::Intrinsic::ID Callee);
/// The form that \p Call uses, looking through the shield's stand-ins.
const Form *formOf(const llvm::CallBase &Call);

llvm::Type *typeOf(llvm::MVT Type, llvm::LLVMContext &Context);
/// The type that a letter of a shape stands for in a row of type \p T.
llvm::Type *shapeType(char Letter, llvm::Type *T);
/// How many lanes \p Ty has for each 128 bits; 0 for a scalar.
inline unsigned lanesPerGranule(const llvm::Type *Ty) {
  const auto *Vector = llvm::dyn_cast<llvm::ScalableVectorType>(Ty);
  return Vector ? Vector->getMinNumElements() : 0;
}
llvm::VectorType *vectorOf(llvm::Type *Element, unsigned LanesPerGranule);

} // namespace svefold

#endif
