// One view of an SVE operation, whether it is a call in any predication form
// or the generic IR that its row lowers to.

#ifndef SVEFOLD_INTRINSICS_OPERATION_H
#define SVEFOLD_INTRINSICS_OPERATION_H

#include "intrinsics/Table.h"
#include "llvm/IR/IRBuilder.h"
#include <optional>

namespace svefold {

struct Operation {
  const Row *Kind = nullptr;
  llvm::Type *Ty = nullptr;
  llvm::SmallVector<llvm::Value *, 4> Operands;
  /// The lanes that are computed; null for all of them.
  llvm::Value *Predicate = nullptr;
  /// What the other lanes hold; null if they are unknown or there are none.
  llvm::Value *Inactive = nullptr;
  /// What was matched, and whether it is a call of an SVE intrinsic.
  llvm::Instruction *Inst = nullptr;
  bool IsCall = false;

  bool is(RowId Id) const { return Kind->Id == Id; }
  bool touchesMemory() const { return Kind->Effects != Effect::None; }
  /// Whether it computes with floating-point values, and not only moves them.
  bool isFloatArithmetic() const;
  void print(llvm::raw_ostream &OS) const;
};

/// Floating-point arithmetic in `strictfp` functions never matches.
std::optional<Operation> matchOperation(llvm::Value *V);
std::optional<Operation> matchOperation(llvm::Value *V, RowId Id);

/// A value that equals \p V in the lanes of \p Predicate, looking through
/// selects. A null predicate means all lanes.
llvm::Value *insideOf(llvm::Value *V, llvm::Value *Predicate);
/// A value that equals \p V in the other lanes, looking through selects and
/// merging operations; null if those lanes are unknown.
llvm::Value *outsideOf(llvm::Value *V, llvm::Value *Predicate);

/// Whether one call computes \p Op with its inactive lanes, with no select.
bool hasDirectForm(const Operation &Op);

/// Emits \p Op as a call of the form that suits it, followed by a select if no
/// form keeps the right inactive lanes. Selects and splats are generic IR.
llvm::Value *buildOperation(llvm::IRBuilderBase &B, const Operation &Op);

/// \p Active in the lanes of \p Predicate and \p Inactive in the rest. Either
/// of those two may be null, as in Operation.
llvm::Value *mergeLanes(llvm::IRBuilderBase &B, llvm::Value *Predicate,
                        llvm::Value *Active, llvm::Value *Inactive);

llvm::SmallVector<llvm::Type *, 6>
typesOf(llvm::ArrayRef<llvm::Value *> Values);

} // namespace svefold

#endif
