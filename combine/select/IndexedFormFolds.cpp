// Picks the indexed form of a product, which saves broadcasting its factor.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// The row that is \p Plain with its last factor taken from each 128 bits.
static const Row *indexedFormOf(const Row &Plain) {
  static const auto Forms = [] {
    DenseMap<const Row *, const Row *> ByPlain;
    for (const Row &R : rows())
      if (R.Indexes)
        ByPlain[&row(*R.Indexes)] = &R;
    return ByPlain;
  }();
  return Forms.lookup(&Plain);
}

/// A factor that is one lane of a vector whose quadwords are all the same.
static Value *factorIsLane(Site &At) {
  const Row *Indexed = At.Op ? indexedFormOf(*At.Op->Kind) : nullptr;
  if (!Indexed || Indexed->LaneGroup != 1 || At.Op->Inactive ||
      !Indexed->accepts(At.Op->Ty) || !At.Machine.has(Indexed->Needs))
    return nullptr;
  // The back end fuses generic operations, but no indexed one.
  if (At.Op->Operands.size() == 2 && any_of(At.Inst.users(), [](User *U) {
        std::optional<Operation> Sum = matchOperation(U);
        return Sum &&
               is_contained({RowId::Add, RowId::Sub, RowId::FAdd, RowId::FSub},
                            Sum->Kind->Id);
      }))
    return nullptr;
  SmallVector<Value *, 4> Operands = At.Op->Operands;
  for (bool Swapped : {false, true}) {
    if (Swapped && At.Op->Kind->Commutes)
      std::swap(Operands.back(), Operands.end()[-2]);
    Value *Scalar = getSplatValue(Operands.back()), *Vector;
    uint64_t Index;
    if (Scalar && Operands.back()->hasOneUse() &&
        match(Scalar, m_ExtractElt(m_Value(Vector), m_ConstantInt(Index))) &&
        Vector->getType() == Operands.back()->getType() &&
        Index < lanesPerGranule(Vector->getType()) &&
        (At.Machine.VScales.back() == 1 ||
         matchOperation(Vector, RowId::Ld1RQ) ||
         matchOperation(Vector, RowId::DupQLane))) {
      Operands.back() = Vector;
      Operands.push_back(At.B.getInt32(Index));
      return At.build(Indexed->Id, At.Op->Ty, Operands);
    }
  }
  return nullptr;
}

ArrayRef<Fold> indexedFormFolds() {
  static const Fold Folds[] = {
      {{"factor_is_lane", "indexed",
        "op(x, dup_lane(v, k)) -> op_lane(x, v, k) if all quadwords of v are "
        "equal"},
       factorIsLane,
       Stage::Select},
  };
  return Folds;
}

} // namespace svefold
