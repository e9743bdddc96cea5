// Stand-ins for the intrinsics that stock LLVM folds wrongly.
//
// A stand-in is a floating-point intrinsic of the same signature, used at an
// integer type. No real program has one, stock LLVM knows nothing of its
// value, and the inliner and the unroller price it as they do the original.

#ifndef SVEFOLD_INTRINSICS_STANDINS_H
#define SVEFOLD_INTRINSICS_STANDINS_H

#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"

namespace svefold {

/// The intrinsic that \p Call means.
llvm::Intrinsic::ID realIntrinsic(const llvm::CallBase &Call);
llvm::Intrinsic::ID realIntrinsic(const llvm::Function &Callee);

/// Makes \p Call use its stand-in, if its module asks for that. Says whether it
/// changed.
bool useStandIn(llvm::CallBase &Call);
/// Makes \p Call use the real intrinsic. Says whether it changed.
bool useRealIntrinsic(llvm::CallBase &Call);

/// Records in \p M the intrinsics whose calls must use stand-ins from now on.
void requireStandIns(llvm::Module &M, llvm::ArrayRef<llvm::Intrinsic::ID> Real);
llvm::SmallVector<llvm::Intrinsic::ID> requiredStandIns(const llvm::Module &M);

} // namespace svefold

#endif
