// Writes the table's programs at a fixed length. Lane-wise steps are the
// expander's own; those that move lanes become shuffles.

#ifndef SVEFOLD_LOWERING_NATIVE_EMITTER_H
#define SVEFOLD_LOWERING_NATIVE_EMITTER_H

#include "intrinsics/Program.h"
#include "lowering/native/Steps.h"
#include "llvm/Analysis/TargetFolder.h"
#include "llvm/IR/IRBuilder.h"

namespace svefold::native {

inline unsigned laneCount(const llvm::Value *V) {
  return llvm::cast<llvm::FixedVectorType>(V->getType())->getNumElements();
}

class Emitter : public llvm::IRBuilder<llvm::TargetFolder> {
public:
  /// Inserts before \p At, for vectors of \p VScale times 128 bits.
  Emitter(const Build &Job, llvm::Instruction *At, unsigned VScale);

  llvm::Value *run(const Program &P, llvm::ArrayRef<llvm::Value *> Inputs);

  /// \p Count lanes of \p V from \p First on; zeros past its end.
  llvm::Value *slice(llvm::Value *V, unsigned First, unsigned Count);
  /// A shuffle of \p X and \p Y whose lane I is `Source(I)`.
  llvm::Value *shuffle(llvm::Value *X, llvm::Value *Y, unsigned Count,
                       llvm::function_ref<unsigned(unsigned)> Source);
  /// The lanes of \p Table at \p Indices, which are in range.
  llvm::Value *permute(llvm::Value *Table, llvm::Value *Indices);
  /// The active lanes of \p V, and then zeros.
  llvm::Value *compress(llvm::Value *V, llvm::Value *Mask);

  const Build &Job;
  const unsigned VScale;
  /// If set, stands for the `load` primitive.
  llvm::function_ref<llvm::Value *(llvm::Type *, llvm::Value *Address,
                                   llvm::Value *Mask)>
      Load;

private:
  llvm::Value *apply(const Step &S, llvm::ArrayRef<llvm::Value *> Args);
  llvm::Value *castPredicate(const Step &S, llvm::Value *From);
  llvm::Value *accessFields(llvm::Type *Ty, llvm::Value *Stored,
                            llvm::Value *Addresses, llvm::Value *Mask);
};

/// The value of \p Call, which is of the intrinsic \p Callee, or null if that
/// is not of the function's kind.
llvm::Value *emitFirstFault(Emitter &E, llvm::CallInst &Call,
                            const llvm::Function &Callee);
llvm::Value *emitNeon(const Build &Job, llvm::CallInst &Call);

} // namespace svefold::native

#endif
