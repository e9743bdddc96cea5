// A gather's base may be null, with whole addresses as offsets. LLVM takes such
// an access to touch no object, or to be undefined, so the null is hidden.
//
// Needed by: LLVM 22.1
// Reproducers: gather_null_base_order.c

#include "intrinsics/Table.h"
#include "workarounds/Barrier.h"
#include "workarounds/Workaround.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// The use of the pointer to which \p I adds what may be whole addresses.
static Use *baseOf(Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call || Call->arg_size() < 3 || effectOf(I) == Effect::None)
    return nullptr;
  Use &Base = Call->getArgOperandUse(Call->arg_size() - 2);
  return Base->getType()->isPointerTy() &&
                 Call->getArgOperand(Call->arg_size() - 1)
                     ->getType()
                     ->isVectorTy()
             ? &Base
             : nullptr;
}

static bool mayBeConstantNull(const Value *Pointer) {
  Pointer = getUnderlyingObject(Pointer);
  return isa<ConstantPointerNull>(Pointer) ||
         (isa<PHINode, SelectInst>(Pointer) &&
          any_of(cast<User>(Pointer)->operands(),
                 IsaPred<ConstantPointerNull>));
}

namespace {
struct NullBase final : Workaround {
  ArrayRef<StringLiteral> guardedPasses() const override {
    static constexpr StringLiteral Passes[] = {"EarlyCSEPass",
                                               "InstCombinePass"};
    return Passes;
  }

  Afterwards beforePass(Function &F) const override {
    for (Instruction &I : instructions(F))
      if (Use *Base = baseOf(I); Base && mayBeConstantNull(*Base)) {
        IRBuilder<> B(&I);
        Base->set(hide(B, *Base, "svefold.null-base"));
      }
    return nullptr;
  }

  /// Folds add to a base that may be null as an integer. The addressing modes
  /// want the index second, where InstCombine puts it first.
  void close(Function &F) const override {
    for (Instruction &I : instructions(F))
      if (BinaryOperator *Sum;
          match(&I, m_IntToPtr(m_BinOp(Sum))) &&
          match(Sum, m_Add(m_Shl(m_Value(), m_ConstantInt()),
                           m_PtrToInt(m_Value()))))
        Sum->swapOperands();
  }
};
} // namespace

SVEFOLD_WORKAROUND(NullBase);

} // namespace svefold
