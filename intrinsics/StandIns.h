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

/// Makes \p Call use its stand-in, if it has one. Says whether it changed.
bool useStandIn(llvm::CallBase &Call);
/// Makes \p Call use the real intrinsic. Says whether it changed.
bool useRealIntrinsic(llvm::CallBase &Call);

/// Whether \p M entered the pipeline with SVE intrinsics and has not left it.
/// New calls must then use stand-ins.
bool isShielded(const llvm::Module &M);
void setShielded(llvm::Module &M, bool Shielded);

} // namespace svefold

#endif
