// Widening converts read the even lanes, so SVE code moves the odd ones down
// first. SVE2 has converts that read them where they are.

#include "combine/Folds.h"
#include "combine/Site.h"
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

ArrayRef<Fold> convertFolds() {
  static const Fold Folds[] = {
      {{"convert_of_odd_lanes", "widening",
        "cvt(ext(x, y, 1)) -> cvtlt(x); likewise trn2 and lsr"},
       convertOfOddLanes},
  };
  return Folds;
}

} // namespace svefold
