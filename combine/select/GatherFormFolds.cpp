// Picks the cheapest instructions for a gather or a scatter that has to stay.

#include "combine/Folds.h"
#include "combine/memory/Series.h"

using namespace llvm;

namespace svefold {

/// Every other element of two vectors. Two 64-bit lanes gather as quickly.
static Value *alternate(Site &At) {
  std::optional<Series> A = matchSeries(At);
  if (!A || A->Mask || !isPacked(A->Ty) || A->size() != 4 || !A->hasStride(2))
    return nullptr;
  IRBuilderBase &B = At.B;
  Value *Even = At.castPredicate(maskOrAll(nullptr, shapeType('W', A->Ty)),
                                 shapeType('P', A->Ty));
  Value *Low = A->start(B), *High = emitAddress(B, Low, {{}, 0, 16});
  if (!A->isStore())
    return At.build(
        RowId::Uzp1, A->Ty,
        {A->load(B, A->Ty, Low, Even), A->load(B, A->Ty, High, Even)});
  auto Store = [&](RowId Zip, Value *To) {
    return A->store(B, At.build(Zip, A->Ty, {A->Stored[0], A->Stored[0]}), To,
                    Even);
  };
  Store(RowId::Zip1, Low);
  return Store(RowId::Zip2, High);
}

/// The 64-bit forms can extend the low half of each offset themselves.
static Value *extendedOffsets(Site &At) {
  std::optional<Access> A = At.Accessed;
  if (!A || A->Shape != Access::Indexed || A->NonTemporal || !A->Pointer ||
      !A->Offsets->getType()->isIntOrIntVectorTy(64) ||
      !A->Offsets->hasOneUse())
    return nullptr;
  std::optional<Operation> Op = matchOperation(A->Offsets);
  if (!Op || !isSubset(A->Mask, Op->Predicate))
    return nullptr;
  const Movement &Moves = Op->Kind->Moves;
  if (Moves.Kind == MoveKind::Mask
          ? splatBits(Op->Operands[1]) != UINT32_MAX
          : Moves.Kind != MoveKind::Extend || Moves.Amount != 4)
    return nullptr;
  A->SignedOffsets = Op->Kind->Signed;
  A->Offsets =
      At.B.CreateTrunc(Op->Operands[0], Op->Ty->getWithNewBitWidth(32));
  return A->reindexed(At.B);
}

ArrayRef<Fold> gatherFormFolds() {
  static const Fold Folds[] = {
      {{"gather_alternate", "gather",
        "gather or scatter(m, index(i, 2)) -> two accesses of even lanes",
        /*Opinionated=*/true},
       alternate,
       Stage::Select},
      {{"gather_extended", "gather",
        "gather or scatter(m, extw(x)) -> its sxtw or uxtw form"},
       extendedOffsets,
       Stage::Select},
  };
  return Folds;
}

} // namespace svefold
