// Takes back what InstCombine makes of shifts, where the back end would compile
// that to more instructions than the shifts were.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "combine/select/Registers.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// A select between a value and zero, by the sign of a vector.
static Value *selectBySign(Site &At) {
  CmpPredicate Test;
  Value *Signed, *Then, *Else;
  const APInt *Bound;
  bool IfNegative;
  if (!At.is(RowId::Sel) ||
      !match(&At.Inst,
             m_Select(m_OneUse(m_ICmp(Test, m_Value(Signed), m_APInt(Bound))),
                      m_Value(Then), m_Value(Else))) ||
      Signed->getType() != Then->getType() ||
      !isSignBitCheck(Test, *Bound, IfNegative))
    return nullptr;
  bool Swapped = match(Then, m_Zero());
  if (Swapped)
    std::swap(Then, Else);
  IfNegative ^= Swapped;
  // A small constant is one predicated move.
  if (!match(Else, m_Zero()) || isa<Constant>(Then) || feedsMerge(&At.Inst))
    return nullptr;
  // The select hid poison that a mask does not.
  if (!isGuaranteedNotToBePoison(Then))
    Then = At.B.CreateFreeze(Then);
  Type *Ty = Then->getType();
  Value *Mask = At.B.CreateAShr(Signed, Ty->getScalarSizeInBits() - 1);
  return At.build(IfNegative ? RowId::And : RowId::Bic, Ty, {Then, Mask});
}

static Value *funnelShiftInserts(Site &At) {
  Value *High, *Low;
  const APInt *Amount;
  Type *Ty = At.Inst.getType();
  if (!match(&At.Inst, m_FShl(m_Value(High), m_Value(Low), m_APInt(Amount))) ||
      High == Low || !isPacked(Ty) || !At.Machine.has(Extension::SVE2))
    return nullptr;
  unsigned Bits = Ty->getScalarSizeInBits(), Left = Amount->urem(Bits);
  if (!Left)
    return nullptr;
  Value *Shifted = At.B.CreateShl(High, Left);
  return At.build(RowId::Sri, Ty, {Shifted, Low, At.B.getInt32(Bits - Left)});
}

ArrayRef<Fold> shiftFormFolds() {
  static const Fold Folds[] = {
      {{"select_by_sign", "select", "sel(x < 0, y, 0) -> and(y, asr(x))"},
       selectBySign,
       Stage::Select},
      {{"funnel_shift_inserts", "select", "fshl(x, y, n) -> sri(lsl(x, n), y)"},
       funnelShiftInserts,
       Stage::Select},
  };
  return Folds;
}

} // namespace svefold
