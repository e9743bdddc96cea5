// Guesses at which registers the back end will keep and overwrite.

#ifndef SVEFOLD_COMBINE_SELECT_REGISTERS_H
#define SVEFOLD_COMBINE_SELECT_REGISTERS_H

#include "intrinsics/Operation.h"

namespace svefold {

/// How unlikely \p V is to be in the register that a result is wanted in: that
/// of a loop's running value, or of the first argument.
inline unsigned distanceFromResult(llvm::Value *V) {
  constexpr unsigned Unknown = 100, MaxSteps = 4;
  for (unsigned Step = 0; Step < MaxSteps; ++Step) {
    if (auto *Given = llvm::dyn_cast<llvm::Argument>(V))
      return 1 + Given->getArgNo();
    if (llvm::isa<llvm::PHINode>(V))
      return 0;
    std::optional<Operation> Op = matchOperation(V);
    if (!Op)
      break;
    V = Op->Operands.front();
  }
  return Unknown;
}

/// Whether \p Reader is sure to be the last to need \p V.
inline bool diesAt(llvm::Value *V, llvm::Instruction &Reader) {
  constexpr unsigned Window = 12;
  if (llvm::isa<llvm::Constant>(V) || V->hasNUsesOrMore(Window))
    return false;
  unsigned Left = V->getNumUses();
  llvm::Instruction *I = &Reader;
  for (unsigned Step = 0; I && Left && Step < Window;
       ++Step, I = I->getPrevNode())
    Left -= llvm::count(I->operands(), V);
  return !Left;
}

/// Whether the one user of \p V keeps its other operand where \p V is zero, and
/// so can take a select of zero as its predicate.
inline bool feedsMerge(llvm::Value *V) {
  auto *User = V->hasOneUse()
                   ? llvm::dyn_cast<llvm::BinaryOperator>(V->user_back())
                   : nullptr;
  llvm::Constant *Identity =
      User && !User->isShift() && V->getType()->isIntOrIntVectorTy()
          ? llvm::ConstantExpr::getBinOpIdentity(
                User->getOpcode(), V->getType(), User->getOperand(1) == V)
          : nullptr;
  return Identity && Identity->isNullValue();
}

} // namespace svefold

#endif
