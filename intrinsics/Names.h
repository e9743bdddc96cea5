// The names of SVE intrinsics, for code that must also see those without a row.

#ifndef SVEFOLD_INTRINSICS_NAMES_H
#define SVEFOLD_INTRINSICS_NAMES_H

#include "intrinsics/StandIns.h"

namespace svefold {

constexpr llvm::StringLiteral SVEPrefix = "llvm.aarch64.sve.";

/// Such as "sdot.lane" for a declaration or a call of `sve.sdot.lane`; empty
/// for any other value.
inline llvm::StringRef sveName(const llvm::Value *V) {
  const auto *Call = llvm::dyn_cast<llvm::CallBase>(V);
  const auto *Callee =
      Call ? Call->getCalledFunction() : llvm::dyn_cast<llvm::Function>(V);
  if (!Callee || !Callee->getIntrinsicID())
    return "";
  llvm::StringRef Name = llvm::Intrinsic::getBaseName(realIntrinsic(*Callee));
  return Name.consume_front(SVEPrefix) ? Name : "";
}

/// Whether \p I is a call of an SVE intrinsic, with a row or without.
inline bool callsSVE(const llvm::Instruction &I) {
  return !sveName(&I).empty();
}

} // namespace svefold

#endif
