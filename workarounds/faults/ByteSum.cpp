// Without SVE2, the back end loses part of a fixed-length partial sum of bytes
// in 64-bit lanes if the vectors are longer than the sum. It is right when the
// same work is spelt in two steps, through 32-bit lanes.
//
// Needed by: LLVM 22.1 (upstream issue 204939)
// Reproducers: vectorised_byte_sum.c vectorised_byte_dot.c versions_byte_sum.c

#include "intrinsics/Target.h"
#include "workarounds/Workaround.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// \p V in \p Narrow, in a shape that the back end knows for a dot product.
static Value *narrowed(IRBuilder<> &B, Value *V, Type *Narrow,
                       unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 4;
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxDepth)
    return B.CreateTrunc(V, Narrow);
  if (isa<ZExtInst, SExtInst>(I))
    return B.CreateIntCast(I->getOperand(0), Narrow, isa<SExtInst>(I));
  bool Selects = isa<SelectInst>(I);
  if (!Selects && I->getOpcode() != Instruction::Mul &&
      I->getOpcode() != Instruction::Sub)
    return B.CreateTrunc(V, Narrow);
  Value *Left = narrowed(B, I->getOperand(Selects ? 1 : 0), Narrow, Depth + 1);
  Value *Right = narrowed(B, I->getOperand(Selects ? 2 : 1), Narrow, Depth + 1);
  return Selects ? B.CreateSelect(I->getOperand(0), Left, Right)
                 : B.CreateNAryOp(I->getOpcode(), {Left, Right});
}

static Value *sumInTwoSteps(Instruction &I, IRBuilder<> &B) {
  Value *Sum, *Terms;
  auto *Ty = dyn_cast<FixedVectorType>(I.getType());
  if (!Ty || !Ty->isIntOrIntVectorTy(64) ||
      !match(&I, m_Intrinsic<Intrinsic::vector_partial_reduce_add>(
                     m_Value(Sum), m_Value(Terms))))
    return nullptr;
  unsigned Lanes = Ty->getNumElements();
  Target Machine(*I.getFunction());
  // Products of bytes have 17 bits; wider terms take another path.
  constexpr unsigned MostBits = 24;
  if (Machine.HasSVE2 || 2 * Machine.VScales.back() <= Lanes ||
      cast<FixedVectorType>(Terms->getType())->getNumElements() < 8 * Lanes ||
      ComputeMaxSignificantBits(Terms, I.getDataLayout()) > MostBits)
    return nullptr;
  unsigned Count = cast<FixedVectorType>(Terms->getType())->getNumElements();
  Type *Quads = FixedVectorType::get(B.getInt32Ty(), Count / 4);
  Value *Partial = B.CreateIntrinsic(
      Quads, Intrinsic::vector_partial_reduce_add,
      {Constant::getNullValue(Quads),
       narrowed(B, Terms, Terms->getType()->getWithNewBitWidth(32))});
  return B.CreateIntrinsic(
      Ty, Intrinsic::vector_partial_reduce_add,
      {Sum, B.CreateSExt(Partial, Quads->getWithNewBitWidth(64))});
}

namespace {
struct ByteSum final : Workaround {
  void close(Function &F) const override {
    rewriteInstructions(F, sumInTwoSteps);
  }
};
} // namespace

SVEFOLD_WORKAROUND(ByteSum);

} // namespace svefold
