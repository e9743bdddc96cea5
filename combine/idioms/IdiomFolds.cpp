// Replaces a few operations by the one instruction that means the same.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "combine/idioms/Cuts.h"
#include "combine/idioms/Selection.h"
#include "intrinsics/analysis/Cost.h"
#include "intrinsics/analysis/Known.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace svefold {

using Node = Expression::Node;

namespace {
/// Writes a replacement as IR.
class Emitter {
public:
  Emitter(Site &At, const Expression &E, ArrayRef<Value *> Leaves)
      : At(At), E(E), Leaves(Leaves) {}
  /// The node in \p Lanes (null: all), and \p Inactive (null: anything) in the
  /// other lanes.
  Value *emit(unsigned Index, Value *Lanes, Value *Inactive);

private:
  Value *repeatedQuadword(Type *Ty, ArrayRef<Lane> Lanes);

  Site &At;
  const Expression &E;
  ArrayRef<Value *> Leaves;
};
} // namespace

Value *Emitter::repeatedQuadword(Type *Ty, ArrayRef<Lane> Lanes) {
  Constant *Quadword = ConstantVector::get(map_to_vector(Lanes, [&](Lane Bits) {
    return constantOf(Ty->getScalarType(), *Bits);
  }));
  Value *First =
      At.B.CreateInsertVector(Ty, PoisonValue::get(Ty), Quadword, uint64_t(0));
  return At.build(RowId::DupQLane, Ty, {First, At.B.getInt64(0)});
}

Value *Emitter::emit(unsigned Index, Value *Lanes, Value *Inactive) {
  const Node &N = E[Index];
  Type *Ty = N.Ty.in(At.B.getContext());
  auto Merged = [&](Value *V) { return mergeLanes(At.B, Lanes, V, Inactive); };
  auto Operand = [&](unsigned Arg, bool LaneWise) {
    return emit(Arg,
                LaneWise && E[Arg].Ty.Lanes == N.Ty.Lanes ? Lanes : nullptr,
                nullptr);
  };
  if (N.Kind == Node::Leaf)
    return Merged(Leaves[N.Value]);
  if (N.Kind == Node::Literal)
    return Merged(constantOf(Ty, N.Value));
  if (N.Kind == Node::Known)
    return Merged(repeatedQuadword(Ty, E.Knowns[N.Value][0]));
  if (N.is(Prim::P_reinterpret))
    return Merged(At.B.CreateBitCast(Operand(N.Args[0], true), Ty));
  if (N.is(RowId::ToSvbool) || N.is(RowId::FromSvbool))
    return Merged(At.castPredicate(Operand(N.Args[0], false), Ty));
  if (N.is(Prim::P_select)) {
    Value *Governing = Operand(N.Args[0], false);
    return Merged(emit(N.Args[1], Governing, Constant::getNullValue(Ty)));
  }
  const Row &Made = row(RowId(N.Value));
  SmallVector<Value *, 4> Operands;
  for (unsigned Arg : N.Args)
    Operands.push_back(Operand(Arg, Made.LaneWise));
  // Without SVE2, or with lanes of two sizes, only the whole vector will do.
  if (!At.Machine.has(Made.Needs) || any_of(N.Args, [&](unsigned Arg) {
        return E[Arg].Ty.Lanes && E[Arg].Ty.Lanes < N.Ty.Lanes;
      }))
    return Merged(At.build(Made.Id, Ty, Operands));
  return At.build(Made.Id, Ty, Operands, Lanes, Inactive);
}

static bool isLaneWise(const Expression &E, unsigned Index) {
  const Node &N = E[Index];
  return (N.Kind != Node::Row || row(RowId(N.Value)).LaneWise) &&
         all_of(N.Args, [&](unsigned Arg) {
           return !E[Arg].Ty.Lanes ||
                  (E[Arg].Ty.Lanes == N.Ty.Lanes && isLaneWise(E, Arg));
         });
}

/// Whether what was built after \p Last for \p New costs less than \p Old.
static bool isCheaper(Site &At, Instruction *Last, Value *New, const Cut &Old) {
  SmallVector<Instruction *, 8> Created, Dying;
  for (Instruction *I = At.Inst.getPrevNode(); I != Last; I = I->getPrevNode())
    Created.push_back(I);
  copy_if(Old.Dying, std::back_inserter(Dying), [&](Instruction *I) {
    return I->getParent() == At.Inst.getParent();
  });
  Cost Before = costOf(Dying, At.Machine), After = costOf(Created, At.Machine);
  if (auto *C = dyn_cast<Constant>(New))
    After.Setup += materialisationCost(*C);
  const LoopInfo &Loops =
      At.Analyses.getResult<LoopAnalysis>(*At.Inst.getFunction());
  if (After.Work < Before.Work && !At.Inst.getFunction()->hasOptSize() &&
      Loops.getLoopFor(At.Inst.getParent()))
    return true;
  return After.Work <= Before.Work && After.total() < Before.total();
}

/// The flags that say how arithmetic may be rearranged later, if all of it has
/// them. The others could make poison where a select hid it.
static FastMathFlags flagsOf(const Cut &Old) {
  FastMathFlags Flags;
  Flags.setAllowContract();
  Flags.setAllowReassoc();
  bool HasFloat = false;
  for (Instruction *I : Old.Dying)
    if (std::optional<Operation> Op = matchOperation(I);
        Op && Op->isFloatArithmetic() && isa<FPMathOperator>(I)) {
      Flags &= I->getFastMathFlags();
      HasFloat = true;
    }
  return HasFloat ? Flags : FastMathFlags();
}

static Value *selectWithin(Site &At, Value *Lanes, Value *Inactive,
                           bool CallsOnly) {
  constexpr unsigned WorkPerPart = 4;
  Value *Result = nullptr;
  Cuts Ways(At.Inst, Lanes, At.Machine);
  At.Spare->spend(Ways.size() * WorkPerPart);
  Ways.forEach({2, CallsOnly}, [&](const Cut &Old) {
    if (At.Spare->isSpent())
      return true;
    At.Spare->spend(Old.Computes.Nodes.size() * WorkPerPart);
    const Expression *Better =
        cheaperEqual(Old.Computes, At.Machine, *At.Spare);
    if (!Better || (Old.BoundsArePartial && !isLaneWise(*Better, Better->Root)))
      return false;
    Instruction *Last = At.Inst.getPrevNode();
    At.B.setFastMathFlags(flagsOf(Old));
    Value *New =
        Emitter(At, *Better, Old.Leaves).emit(Better->Root, Lanes, Inactive);
    Result = isCheaper(At, Last, New, Old) ? New : nullptr;
    return Result != nullptr;
  });
  if (Result)
    At.Spare->grant(Allowance::PerIdiom);
  return Result;
}

/// Until the select stage, generic IR is InstCombine's ground.
template <bool CallsOnly> static Value *selectByMeaning(Site &At) {
  if (At.Spare->isSpent() || !isa<ScalableVectorType>(At.Inst.getType()) ||
      isa<PHINode, LoadInst, BitCastInst>(At.Inst) ||
      (At.Op && (!At.Op->Kind->Cost || At.Op->touchesMemory())))
    return nullptr;
  Value *Own = At.Op ? At.Op->Predicate : nullptr;
  if (Own && lanesPerGranule(Own->getType()) == lanesPerGranule(At.Op->Ty)) {
    bool IsLogic = isPredicate(At.Op->Operands[0]);
    if (Value *New = IsLogic
                         ? nullptr
                         : selectWithin(At, Own, At.Op->Inactive, CallsOnly))
      return New;
    // The predicate may be part of the idiom.
    if (!At.Op->Inactive ||
        !(isPredicate(&At.Inst) || isKnown(Own) || matchComparison(Own)))
      return nullptr;
  }
  Value *Seen = At.demandedLanes();
  return selectWithin(At, Seen && isAvailable(Seen, At) ? Seen : nullptr,
                      nullptr, CallsOnly);
}

ArrayRef<Fold> idiomFolds() {
  static const Fold Folds[] = {
      {{"idiom", "idioms",
        "operations on up to three vectors -> the instruction proved equal"},
       selectByMeaning<true>,
       Stage::Idioms},
      {{"generic_idiom", "idioms",
        "the same, once LLVM has simplified generic IR"},
       selectByMeaning<false>,
       Stage::Select},
  };
  return Folds;
}

} // namespace svefold
