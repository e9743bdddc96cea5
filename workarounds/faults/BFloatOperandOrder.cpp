// Where the result of a bfloat subtraction or multiply-add shares a register
// with the wrong operand, the back end swaps operands but not the instruction.
// The merging forms fix the register.
//
// Needed by: LLVM 22.1
// Reproducers: bfloat_operand_order.c bfloat_generic_fma.c

#include "intrinsics/Target.h"
#include "intrinsics/analysis/Masks.h"
#include "workarounds/Pieces.h"
#include "workarounds/Workaround.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static Value *merging(IRBuilder<> &B, Intrinsic::ID Id,
                      ArrayRef<Value *> Operands) {
  return inScalablePieces(
      B, Operands, 8, [&](ArrayRef<Value *> Pieces) -> Value * {
        Type *Ty = Pieces[0]->getType();
        SmallVector<Value *, 4> Arguments{maskOrAll(nullptr, Ty)};
        append_range(Arguments, Pieces);
        return B.CreateIntrinsic(Ty, Id, Arguments);
      });
}

/// The back end may fuse a product with these into a multiply-add.
static bool addsUp(const User *U) {
  return match(U, m_FAdd(m_Value(), m_Value())) ||
         match(U, m_FSub(m_Value(), m_Value())) ||
         match(U, m_FNeg(m_Value())) ||
         match(U, m_Intrinsic<Intrinsic::aarch64_sve_fadd_u>()) ||
         match(U, m_Intrinsic<Intrinsic::aarch64_sve_fsub_u>());
}

static Value *inFixedOrder(Instruction &I, IRBuilder<> &B) {
  Type *Ty = I.getType();
  if (!Ty->isVectorTy() || !Ty->getScalarType()->isBFloatTy())
    return nullptr;
  auto Operand = [&](unsigned Index) { return I.getOperand(Index); };
  auto Renamed = [&](Intrinsic::ID Id) {
    return B.CreateIntrinsic(Ty, Id,
                             SmallVector<Value *, 4>(cast<CallInst>(I).args()));
  };
  // A whole vector has an unpredicated subtraction, with three registers.
  if (I.getOpcode() == Instruction::FSub && !isPacked(Ty))
    return merging(B, Intrinsic::aarch64_sve_fsub, {Operand(0), Operand(1)});
  if (I.getOpcode() == Instruction::FMul && any_of(I.users(), addsUp))
    return merging(B, Intrinsic::aarch64_sve_fmul, {Operand(0), Operand(1)});
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  switch (Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic) {
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return merging(B, Intrinsic::aarch64_sve_fmla,
                   {Operand(2), Operand(0), Operand(1)});
  case Intrinsic::aarch64_sve_fmla_u:
    return Renamed(Intrinsic::aarch64_sve_fmla);
  case Intrinsic::aarch64_sve_fmls_u:
    return Renamed(Intrinsic::aarch64_sve_fmls);
  case Intrinsic::aarch64_sve_fsub_u:
    return match(Operand(0), m_AllOnes())
               ? nullptr
               : Renamed(Intrinsic::aarch64_sve_fsub);
  case Intrinsic::aarch64_sve_fmul_u:
    return any_of(I.users(), addsUp) ? Renamed(Intrinsic::aarch64_sve_fmul)
                                     : nullptr;
  default:
    return nullptr;
  }
}

namespace {
struct BFloatOperandOrder final : Workaround {
  void close(Function &F) const override {
    if (hasFeature(F, "+sve-b16b16"))
      rewriteInstructions(F, inFixedOrder);
  }
  bool closesUnoptimised() const override { return true; }
};
} // namespace

SVEFOLD_WORKAROUND(BFloatOperandOrder);

} // namespace svefold
