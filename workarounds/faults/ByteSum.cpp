// Without SVE2, the back end loses part of a fixed-length partial sum that
// doubles the lanes' width, if the vectors are longer than the sum. Bytes
// summed in 64 bits end with such a step. It is spelt as plain additions.
//
// Needed by: LLVM 22.1 (upstream issue 204939)
// Reproducers: vectorised_byte_sum.c vectorised_byte_dot.c versions_byte_sum.c
// vectorised_halves.c vectorised_masked_dot.c

#include "intrinsics/Target.h"
#include "workarounds/Workaround.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static constexpr unsigned MaxDepth = 4;

static bool isStepOfDot(const Instruction &I) {
  return is_contained<unsigned>(
      {Instruction::Select, Instruction::Mul, Instruction::Sub}, I.getOpcode());
}

static unsigned lanesOf(Value *V) {
  return cast<FixedVectorType>(V->getType())->getNumElements();
}

/// \p V in \p Narrow, in a shape that the back end knows for a dot product.
static Value *narrowed(IRBuilder<> &B, Value *V, Type *Narrow,
                       unsigned Depth = 0) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxDepth)
    return B.CreateTrunc(V, Narrow);
  if (isa<ZExtInst, SExtInst>(I))
    return B.CreateIntCast(I->getOperand(0), Narrow, isa<SExtInst>(I));
  if (!isStepOfDot(*I))
    return B.CreateTrunc(V, Narrow);
  bool Selects = isa<SelectInst>(I);
  Value *Left = narrowed(B, I->getOperand(Selects ? 1 : 0), Narrow, Depth + 1);
  Value *Right = narrowed(B, I->getOperand(Selects ? 2 : 1), Narrow, Depth + 1);
  return Selects ? B.CreateSelect(I->getOperand(0), Left, Right)
                 : B.CreateNAryOp(I->getOpcode(), {Left, Right});
}

/// Whether all that \p V multiplies is extended to \p Ratio times its width.
/// The back end may split any other sum into those that it gets wrong.
static bool isDotProduct(Value *V, unsigned Ratio, unsigned Depth = 0) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || Depth == MaxDepth)
    return isa<Constant>(V);
  if (isa<ZExtInst, SExtInst>(I))
    return I->getOperand(0)->getType()->getScalarSizeInBits() * Ratio ==
           I->getType()->getScalarSizeInBits();
  return isStepOfDot(*I) &&
         all_of(
             drop_begin(I->operand_values(), isa<SelectInst>(I)),
             [&](Value *Part) { return isDotProduct(Part, Ratio, Depth + 1); });
}

/// Adds \p Terms to \p Sum a part at a time, unless Neon does so.
static Value *addInParts(IRBuilder<> &B, Value *Sum, Value *Terms) {
  Type *Ty = Sum->getType();
  if (Ty->getPrimitiveSizeInBits() <= 128)
    return B.CreateIntrinsic(Ty, Intrinsic::vector_partial_reduce_add,
                             {Sum, Terms});
  for (unsigned At = 0; At < lanesOf(Terms); At += lanesOf(Sum))
    Sum =
        B.CreateAdd(Sum, B.CreateShuffleVector(
                             Terms, createSequentialMask(At, lanesOf(Sum), 0)));
  return Sum;
}

static Value *sumInSteps(Instruction &I, IRBuilder<> &B) {
  Value *Sum, *Terms;
  auto *Ty = dyn_cast<FixedVectorType>(I.getType());
  if (!Ty || !match(&I, m_Intrinsic<Intrinsic::vector_partial_reduce_add>(
                            m_Value(Sum), m_Value(Terms))))
    return nullptr;
  Target Machine(*I.getFunction());
  unsigned Bits = Ty->getPrimitiveSizeInBits();
  if (Machine.HasSVE2 || 128 * Machine.VScales.back() <= Bits)
    return nullptr;
  unsigned Ratio = lanesOf(Terms) / lanesOf(Sum);
  if (Bits > 128 && (Ratio == 2 || !isDotProduct(Terms, Ratio)))
    return addInParts(B, Sum, Terms);
  // Products of bytes have 17 bits; wider terms take another path.
  constexpr unsigned MostBits = 24;
  if (!Ty->isIntOrIntVectorTy(64) || Ratio < 8 ||
      ComputeMaxSignificantBits(Terms, I.getDataLayout()) > MostBits)
    return nullptr;
  Type *Quads = FixedVectorType::get(B.getInt32Ty(), lanesOf(Terms) / 4);
  Value *Partial = B.CreateIntrinsic(
      Quads, Intrinsic::vector_partial_reduce_add,
      {Constant::getNullValue(Quads),
       narrowed(B, Terms, Terms->getType()->getWithNewBitWidth(32))});
  return addInParts(B, Sum,
                    B.CreateSExt(Partial, Quads->getWithNewBitWidth(64)));
}

namespace {
struct ByteSum final : Workaround {
  void close(Function &F) const override { rewriteInstructions(F, sumInSteps); }
};
} // namespace

SVEFOLD_WORKAROUND(ByteSum);

} // namespace svefold
