// Writes a program as generic scalable IR.

#ifndef SVEFOLD_INTRINSICS_EXPAND_H
#define SVEFOLD_INTRINSICS_EXPAND_H

#include "intrinsics/Program.h"
#include "llvm/IR/IRBuilder.h"

namespace svefold {

/// Emits \p P on \p Inputs, folding constant steps, with the builder's
/// fast-math flags. A step that reads an undefined lane twice may see two
/// values; expandCall guards against that.
llvm::Value *expand(llvm::IRBuilderBase &B, const Program &P,
                    llvm::ArrayRef<llvm::Value *> Inputs);

/// Emits the one step \p S. If it is lane-wise, its type may be of fixed
/// length.
llvm::Value *expandStep(llvm::IRBuilderBase &B, const Step &S,
                        llvm::ArrayRef<llvm::Value *> Args);

/// Emits \p Body, which holds no rows, on \p Variables.
llvm::Value *expandTerm(llvm::IRBuilderBase &B, const Term &Body,
                        llvm::Type *Result,
                        llvm::ArrayRef<llvm::Value *> Variables);

/// Emits the exact generic form of \p Call before it, and returns its value
/// (the store, for a store). Null, changing nothing, if the call is not
/// defined, or if its expansion is illegal in this function.
llvm::Value *expandCall(llvm::CallBase &Call);

} // namespace svefold

#endif
