// Takes back what InstCombine and the back end make of merging instructions.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/analysis/Cost.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// An operand that is 0 where nothing is to change was a merge.
static Value *flagAsMerge(Site &At) {
  Value *X, *P;
  Type *Ty = At.Inst.getType();
  if (!At.Op || At.Op->IsCall || !isPacked(Ty))
    return nullptr;
  if (match(&At.Inst,
            m_c_Xor(m_ElementWiseBitCast(m_Value(X)),
                    m_OneUse(m_Select(m_Value(P), m_SignMask(), m_Zero())))) &&
      isPredicate(P) && row(RowId::FNeg).accepts(X->getType()) &&
      At.Machine.DefaultFloat)
    return At.B.CreateBitCast(At.build(RowId::FNeg, X->getType(), X, P, X), Ty);
  bool Inverts =
      match(&At.Inst, m_c_Xor(m_Value(X), m_OneUse(m_SExt(m_Value(P)))));
  if ((!Inverts &&
       !match(&At.Inst, m_Shift(m_Value(X), m_OneUse(m_ZExt(m_Value(P)))))) ||
      !isPredicate(P))
    return nullptr;
  if (Inverts)
    return At.build(RowId::Not, Ty, X, P, X);
  return At.build(At.Op->Kind->Id, Ty, {X, ConstantInt::get(Ty, 1)}, P, X);
}

/// The back end blends with a vector where a scalar would do, and inverts a
/// predicate to zero the other lanes. In a loop, that leaves the loop or pays.
static Value *constantAsMerge(Site &At) {
  if (!At.is(RowId::Sel) || At.Op->IsCall || !isPacked(At.Op->Ty) ||
      !At.Op->Ty->isIntOrIntVectorTy())
    return nullptr;
  Value *Choice = At.Op->Operands[0], *First = At.Op->Operands[1],
        *Else = At.Op->Operands[2];
  if (Value *Inverse; match(Else, m_Zero()) &&
                      match(Choice, m_OneUse(m_Not(m_Value(Inverse))))) {
    Choice = Inverse;
    std::swap(First, Else);
  }
  auto *Then = dyn_cast<Constant>(First);
  if (!Then || !splatBits(Then) || !Then->getSplatValue())
    return nullptr;
  bool Helps = Then->isNullValue()
                   ? isa<Constant>(Else) && !matchComparison(Choice)
                   : materialisationCost(*Then) > 1 && !match(Else, m_Zero());
  const LoopInfo &Loops =
      At.Analyses.getResult<LoopAnalysis>(*At.Inst.getFunction());
  if (!Helps || Loops.getLoopFor(At.Inst.getParent()))
    return nullptr;
  At.IsSureToPay = true;
  return At.build(RowId::Dup, At.Op->Ty, Then->getSplatValue(), Choice, Else);
}

ArrayRef<Fold> mergeFormFolds() {
  static const Fold Folds[] = {
      {{"flag_is_merge", "select",
        "shift(x, sel(p, 1, 0)) -> shift_m(p, x, 1); eor(x, sel(p, -1, 0)) -> "
        "not_m, or fneg_m for a sign bit"},
       flagAsMerge,
       Stage::Select},
      {{"constant_is_merge", "select",
        "sel(p, a constant past the immediates, x) -> dup_m(x, p, scalar)"},
       constantAsMerge,
       Stage::Select},
  };
  return Folds;
}

} // namespace svefold
