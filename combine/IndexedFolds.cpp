// Products that take a factor from one lane of each 128 bits.

#include "combine/Folds.h"
#include "combine/Known.h"
#include "combine/Shuffle.h"
#include "combine/Site.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// Pairs of rows: one, and the same with its last factor taken from one lane or
/// one group of each 128 bits.
static const DenseMap<const Row *, const Row *> &indexedTwins() {
  static const auto Twins = [] {
    DenseMap<const Row *, const Row *> Pairs;
    for (const Row &Indexed : rows())
      if (StringRef Name = Indexed.Name;
          Name.consume_back("Lane") && Indexed.shape().count('i') == 1)
        for (const Row &Base : rows())
          if (Base.Name == Name && Base.shape() == Indexed.shape().drop_back())
            Pairs.insert_range(ArrayRef<std::pair<const Row *, const Row *>>{
                {&Base, &Indexed}, {&Indexed, &Base}});
    return Pairs;
  }();
  return Twins;
}

/// A factor that is one lane of a vector whose quadwords are all the same.
static Value *factorIsLane(Site &At) {
  const Row *Indexed = At.Op ? indexedTwins().lookup(At.Op->Kind) : nullptr;
  if (!Indexed || Indexed->numOperands() < At.Op->Operands.size() ||
      At.Op->Inactive || Indexed->Name.contains("Dot") ||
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

static Value *indexedFactorIsConstant(Site &At) {
  const Row *Base = At.Op ? indexedTwins().lookup(At.Op->Kind) : nullptr;
  if (!Base || Base->numOperands() > At.Op->Operands.size())
    return nullptr;
  SmallVector<Value *, 4> Operands(drop_end(At.Op->Operands));
  Value *&Factor = Operands.back();
  Type *Ty = Factor->getType();
  // A dot product takes as many lanes as lie in one of its own.
  unsigned Group =
      Base->Name.contains("Dot") ? laneBytes(At.Op->Ty) / laneBytes(Ty) : 1;
  uint64_t First = *splatBits(At.Op->Operands.back()) * Group;
  SmallVector<Lane, 16> Used;
  for (unsigned VScale : At.Machine.VScales) {
    std::optional<Lanes> Known = knownLanes(Factor, VScale);
    if (!Known || First >= lanesPerGranule(Ty))
      return nullptr;
    for (unsigned I = 0; I < VScale * Group; ++I)
      Used.push_back(
          laneAt(*Known, I / Group * lanesPerGranule(Ty) + First + I % Group));
  }
  if (!all_equal(Used))
    return nullptr;
  Factor = constantOf(Ty, *Used[0]);
  return At.build(Base->Id, At.Op->Ty, Operands);
}

ArrayRef<Fold> indexedFolds() {
  static const Fold Folds[] = {
      {{"lane_factor_known", "indexed",
        "op_lane(x, v, k) -> op(x, c) if lane k of each quadword is c"},
       indexedFactorIsConstant},
      {{"factor_is_lane", "indexed",
        "op(x, dup_lane(v, k)) -> op_lane(x, v, k) if all quadwords of v are "
        "equal"},
       factorIsLane,
       Stage::Select},
  };
  return Folds;
}

} // namespace svefold
