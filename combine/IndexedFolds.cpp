// Products that take a factor from one lane of each 128 bits.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// The row that is \p Base with its last factor taken from one lane of each 128
/// bits. Dot and complex products take whole groups, and do not count.
static const Row *byLane(const Row &Base) {
  static const auto Twins = [] {
    DenseMap<const Row *, const Row *> Indexed;
    for (const Row &R : rows())
      if (StringRef Name = R.Name; Name.consume_back("Lane") &&
                                   !Name.contains("Dot") &&
                                   R.shape().count('i') == 1)
        for (const Row &Plain : rows())
          if (Plain.Name == Name && Plain.shape() == R.shape().drop_back())
            Indexed[&Plain] = &R;
    return Indexed;
  }();
  return Twins.lookup(&Base);
}

/// A factor that is one lane of a vector whose quadwords are all the same.
static Value *factorIsLane(Site &At) {
  const Row *Indexed = At.Op ? byLane(*At.Op->Kind) : nullptr;
  if (!Indexed || At.Op->Inactive || !Indexed->accepts(At.Op->Ty) ||
      !At.Machine.has(Indexed->Needs))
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

ArrayRef<Fold> indexedFolds() {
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
