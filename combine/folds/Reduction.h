// One view of the rows that reduce a vector's active lanes to a scalar.

#ifndef SVEFOLD_COMBINE_FOLDS_REDUCTION_H
#define SVEFOLD_COMBINE_FOLDS_REDUCTION_H

#include "combine/Site.h"

namespace svefold {

struct Reduction {
  const Row *Kind;
  llvm::Instruction *Inst;
  /// Null for all lanes.
  llvm::Value *Mask;
  llvm::Value *Vector;
  /// What `fadda` adds its lanes to; null for the others.
  llvm::Value *Start;

  /// The same operation on two vectors.
  RowId step() const { return *Kind->Reduces; }
  llvm::RecurKind recurrence() const { return row(step()).Accumulates.Kind; }
  llvm::Type *element() const { return Vector->getType()->getScalarType(); }
  bool isSum() const { return recurrence() == llvm::RecurKind::Add; }
  bool isFloatSum() const { return recurrence() == llvm::RecurKind::FAdd; }
  bool isMinMax() const {
    return llvm::RecurrenceDescriptor::isMinMaxRecurrenceKind(recurrence());
  }
  /// A lane that is there twice counts once.
  bool isIdempotent() const {
    return isMinMax() || recurrence() == llvm::RecurKind::And ||
           recurrence() == llvm::RecurKind::Or;
  }
  bool ignoresOrder() const { return !isFloatSum() || Inst->hasAllowReassoc(); }
  /// What an inactive lane counts as.
  llvm::Constant *identity() const;
  /// The result if \p Lane is the only one that counts.
  llvm::Value *ofOneLane(llvm::IRBuilderBase &B, llvm::Value *Lane) const;
  /// Emits the same reduction of \p Other in the lanes of \p Active.
  llvm::Value *of(Site &At, llvm::Value *Active, llvm::Value *Other) const;
};

std::optional<Reduction> asReduction(const std::optional<Operation> &Op,
                                     const Target &T);

} // namespace svefold

#endif
