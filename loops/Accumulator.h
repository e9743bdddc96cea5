// Loop-carried vectors whose updates may be made in any order.

#ifndef SVEFOLD_LOOPS_ACCUMULATOR_H
#define SVEFOLD_LOOPS_ACCUMULATOR_H

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/IVDescriptors.h"
#include "llvm/IR/IRBuilder.h"

namespace svefold {

struct Accumulator {
  llvm::PHINode *Phi;
  llvm::RecurKind Kind;
  /// The flags that every floating-point update has.
  llvm::FastMathFlags Flags;
  /// The instructions that carry the running value through an iteration.
  llvm::SmallSetVector<llvm::Instruction *, 4> Links;

  /// What further copies start from, when the first starts from \p First.
  llvm::Value *neutral(llvm::Value *First) const;
  llvm::Value *merge(llvm::IRBuilderBase &B, llvm::Value *X,
                     llvm::Value *Y) const;
};

/// \p IsFull says which predicates may be taken as all-true. With
/// \p FreeExtremes, floating-point minima and maxima need no `reassoc`: their
/// order shows only in which NaN comes out.
std::optional<Accumulator>
matchAccumulator(llvm::PHINode &Phi, const llvm::Loop &L, bool FreeExtremes,
                 llvm::function_ref<bool(llvm::Value *)> IsFull);

} // namespace svefold

#endif
