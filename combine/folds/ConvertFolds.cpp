// Floating-point operations that are spelt with casts, masks and moves.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/analysis/Facts.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static Value *withoutBitCast(Value *V) {
  auto *Cast = dyn_cast<BitCastInst>(V);
  return Cast ? Cast->getOperand(0) : V;
}

/// A vector whose odd lanes are the even lanes of \p V, or null.
static Value *oddLanesIn(Value *V) {
  unsigned Bits = V->getType()->getScalarSizeInBits();
  std::optional<Operation> Op = matchOperation(withoutBitCast(V));
  if (!Op || Op->Predicate)
    return nullptr;
  unsigned Moved = Op->Ty->getScalarSizeInBits();
  const APInt *By;
  bool Matches = (Op->is(RowId::Trn2) && Moved == Bits) ||
                 (Op->is(RowId::Ext) && match(Op->Operands[2], m_APInt(By)) &&
                  By->getZExtValue() * Moved == Bits) ||
                 (Op->is(RowId::Lsr) && Moved == 2 * Bits &&
                  match(Op->Operands[1], m_SpecificInt(Bits)));
  return Matches ? Op->Operands[0] : nullptr;
}

/// Widening converts read the even lanes, so SVE code moves the odd ones down
/// first. SVE2 has converts that read them where they are.
static Value *convertOfOddLanes(Site &At) {
  bool FromHalf = At.is(RowId::FCvtF32F16);
  if (!FromHalf && !At.is(RowId::FCvtF64F32))
    return nullptr;
  Value *Shifted = At.Op->Operands[0], *Source = oddLanesIn(Shifted);
  if (!Source || !At.Machine.has(Extension::SVE2))
    return nullptr;
  return At.build(FromHalf ? RowId::FCvtLTF32F16 : RowId::FCvtLTF64F32,
                  At.Op->Ty, At.B.CreateBitCast(Source, Shifted->getType()),
                  At.Op->Predicate, At.Op->Inactive);
}

/// LLVM would do the same once the operation is lowered, but with a `ptrue` in
/// place of its predicate.
static Value *signBitAsFloat(Site &At) {
  bool Clears = At.is(RowId::And);
  Value *Real;
  if ((!Clears && !At.is(RowId::Eor)) || !At.Op->Predicate ||
      (At.Op->Inactive && At.Op->Inactive != At.Op->Operands[0]) ||
      !match(At.Op->Operands[0], m_ElementWiseBitCast(m_Value(Real))) ||
      !(Clears ? match(At.Op->Operands[1], m_MaxSignedValue())
               : match(At.Op->Operands[1], m_SignMask())) ||
      !row(RowId::FAbs).accepts(Real->getType()) || !At.Machine.DefaultFloat)
    return nullptr;
  return At.B.CreateBitCast(At.build(Clears ? RowId::FAbs : RowId::FNeg,
                                     Real->getType(), Real, At.Op->Predicate,
                                     At.Op->Inactive ? Real : nullptr),
                            At.Op->Ty);
}

/// Among numbers whose last bit is worth 1, the bits count as the numbers do.
static Value *convertByMagic(Site &At) {
  const APFloat *Addend;
  Value *Bits;
  if ((!At.is(RowId::FAdd) && !At.is(RowId::FSub)) ||
      !At.Machine.DefaultFloat ||
      !match(At.Op->Operands[1], m_APFloat(Addend)) ||
      !match(At.Op->Operands[0], m_ElementWiseBitCast(m_Value(Bits))) ||
      !row(RowId::SCvtF).accepts(At.Op->Ty))
    return nullptr;
  APFloat Magic = At.is(RowId::FAdd) ? neg(*Addend) : *Addend;
  unsigned Places = APFloat::semanticsPrecision(Magic.getSemantics()) - 1;
  APInt Base = Magic.bitcastToAPInt(), First = Base.lshr(Places).shl(Places);
  std::optional<Operation> Join = matchOperation(Bits);
  if (Magic.isNegative() || ilogb(Magic) != int(Places) || !Join ||
      !isSubset(At.Op->Predicate, Join->Predicate) ||
      !(Join->is(RowId::Add) || Join->is(RowId::Orr) || Join->is(RowId::Eor)) ||
      !match(Join->Operands[1], m_SpecificInt(Base)))
    return nullptr;
  Value *Whole = Join->Operands[0];
  Facts Known = factsOf(Whole, At.Op->Predicate);
  ConstantRange Counting(First - Base, First - Base + (uint64_t(1) << Places));
  if (!Counting.contains(Known.Range) ||
      (!Join->is(RowId::Add) && !Base.isSubsetOf(Known.Bits.Zero)))
    return nullptr;
  At.B.clearFastMathFlags();
  return At.build(Known.Bits.isNonNegative() ? RowId::UCvtF : RowId::SCvtF,
                  At.Op->Ty, Whole, At.Op->Predicate, At.Op->Inactive);
}

ArrayRef<Fold> convertFolds() {
  static const Fold Folds[] = {
      {{"convert_of_odd_lanes", "widening",
        "cvt(ext(x, y, 1)) -> cvtlt(x); likewise trn2 and lsr"},
       convertOfOddLanes},
      {{"sign_bit_as_float", "float",
        "and or eor(pg, bits of x, sign mask) -> fabs or fneg(pg, x)"},
       signBitAsFloat},
      {{"convert_by_magic", "float",
        "(small x + the bits of 2^23) as a float - 2^23 -> cvt(x)"},
       convertByMagic},
  };
  return Folds;
}

} // namespace svefold
