// The back end makes `fminnm` of `x < 0 ? x : 0`, and likewise `fmaxnm`. Those
// order -0 below +0, where the select takes one side of a tie. Hiding that side
// keeps the compare.
//
// Needed by: LLVM 22.1
// Reproducers: minimum_of_zeros.c

#include "workarounds/Barrier.h"
#include "workarounds/Workaround.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/KnownFPClass.h"

using namespace llvm;

namespace svefold {

static Value *keepTie(Instruction &I, IRBuilder<> &B) {
  if (!isa<SelectInst>(I) || !I.getType()->isScalableTy() ||
      !I.getType()->isFPOrFPVectorTy() || I.hasNoSignedZeros() ||
      !canHide(I.getType()))
    return nullptr;
  auto *Compare = dyn_cast<FCmpInst>(I.getOperand(0));
  Value *Left, *Right;
  SelectPatternFlavor Flavor = matchSelectPattern(&I, Left, Right).Flavor;
  if (!Compare || (Flavor != SPF_FMINNUM && Flavor != SPF_FMAXNUM))
    return nullptr;
  unsigned OnTie = Compare->getPredicate() & CmpInst::FCMP_OEQ ? 1 : 2;
  auto MayBe = [&](unsigned Operand, FPClassTest Zero) {
    return !computeKnownFPClass(I.getOperand(Operand), I.getDataLayout(), Zero)
                .isKnownNever(Zero);
  };
  FPClassTest Winner = Flavor == SPF_FMINNUM ? fcNegZero : fcPosZero;
  if (MayBe(OnTie, fneg(Winner)) && MayBe(3 - OnTie, Winner))
    I.setOperand(OnTie, hide(B, I.getOperand(OnTie), "svefold.tie"));
  return nullptr;
}

namespace {
struct ExtremeOfZeros final : Workaround {
  void release(Function &F) const override { rewriteInstructions(F, keepTie); }
};
} // namespace

SVEFOLD_WORKAROUND(ExtremeOfZeros);

} // namespace svefold
