// SVE's floating-point intrinsics claim not to depend on the rounding mode, so
// even in a `strictfp` function LLVM folds them, merges them and moves them
// past `fesetround`. Barriers hide their operands and hold them in their place.
//
// Needed by: LLVM 22.1
// Reproducers: rounding_mode.c rounding_mode_order.c

#include "intrinsics/Names.h"
#include "intrinsics/Operation.h"
#include "workarounds/Barrier.h"
#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

static constexpr StringLiteral Purpose = "svefold.rounding";

static bool mayRound(CallInst &Call) {
  if (!callsSVE(Call) || !Call.getType()->isFPOrFPVectorTy() ||
      Call.mayReadOrWriteMemory())
    return false;
  const Form *Known = formOf(Call);
  return !Known || Operation{&Known->row(), Call.getType()}.isFloatArithmetic();
}

static bool mayChangeMode(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && !Call->onlyReadsMemory() && !Call->onlyAccessesArgMemory() &&
         !isa<ConstrainedFPIntrinsic, AssumeInst, NoAliasScopeDeclInst>(Call);
}

namespace {
struct RoundingMode final : Workaround {
  void open(Function &F) const override {
    if (!F.hasFnAttribute(Attribute::StrictFP))
      return;
    removeBarriers(F, Purpose);
    for (Instruction &I : make_early_inc_range(instructions(F))) {
      auto *Call = dyn_cast<CallInst>(&I);
      if (!Call || !mayRound(*Call) || !canHide(I.getType()))
        continue;
      IRBuilder<> B(Call);
      for (Use &Operand : Call->args())
        if (Type *Ty = Operand->getType();
            (Ty->isVectorTy() || Ty->isFloatingPointTy()) &&
            !Ty->isIntOrIntVectorTy(1) && canHide(Ty) &&
            !isa<UndefValue>(Operand))
          Operand = hide(B, Operand, Purpose, /*Ordered=*/true);
      B.SetInsertPoint(I.getNextNode());
      CallInst *Result = hide(B, Call, Purpose, /*Ordered=*/true);
      Call->replaceUsesWithIf(Result,
                              [&](Use &U) { return U.getUser() != Result; });
    }
  }

  /// The back end folds none of them, and has only calls to move them past.
  void release(Function &F) const override {
    if (F.hasFnAttribute(Attribute::StrictFP) &&
        none_of(instructions(F), mayChangeMode))
      removeBarriers(F, Purpose);
  }
};
} // namespace

SVEFOLD_WORKAROUND(RoundingMode);

} // namespace svefold
