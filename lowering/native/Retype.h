// Gives a module's values other types that have the same bytes.

#ifndef SVEFOLD_LOWERING_NATIVE_RETYPE_H
#define SVEFOLD_LOWERING_NATIVE_RETYPE_H

#include "llvm/IR/Module.h"

namespace svefold::native {

/// The new type for a scalar or a vector.
using TypeChange = llvm::function_ref<llvm::Type *(llvm::Type *)>;

/// \p Ty with \p Change applied to its parts.
llvm::Type *changedType(llvm::Type *Ty, TypeChange Change);

/// Changes every instruction and function of \p M. Calls of intrinsics keep
/// their old callee, for the caller to replace.
void retype(llvm::Module &M, TypeChange Change);

/// The ordinary type that \p Ty is at a known length.
llvm::Type *fixedType(llvm::Type *Ty, unsigned VScale);
/// Also tells the debugger the length.
void fixTypes(llvm::Module &M, unsigned VScale);

} // namespace svefold::native

#endif
