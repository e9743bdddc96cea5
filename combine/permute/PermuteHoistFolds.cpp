// Moves a permute through lane-wise operations, to where it cancels another.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "combine/permute/Network.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

namespace {
/// Applies a permute to the operands of lane-wise operations, not their result.
class Hoister {
public:
  static constexpr unsigned MaxDepth = 4;

  Hoister(Site &At, const Shuffle &Permute) : At(At), Permute(Permute) {}
  /// \p Inputs permuted, each of which is the same lane-wise operation.
  Value *throughOperation(ArrayRef<Value *> Inputs, unsigned Depth);

  /// Permutes that are no longer needed, and new ones.
  unsigned Cancelled = 0, Added = 0;

private:
  Value *permuted(ArrayRef<Value *> Inputs, unsigned Depth);

  Site &At;
  Shuffle Permute;
  SmallDenseMap<std::pair<Value *, Value *>, Value *> Done;
};
} // namespace

Value *Hoister::permuted(ArrayRef<Value *> Inputs, unsigned Depth) {
  if (all_equal(Inputs) && (!Inputs[0] || !Inputs[0]->getType()->isVectorTy()))
    return Inputs[0];
  if (Value *Known = Done.lookup({Inputs.front(), Inputs.back()}))
    return Known;
  Type *Ty = Inputs[0]->getType();
  Shuffle Moved = Permute;
  Moved.Inputs.assign(Inputs.begin(), Inputs.end());
  Value *Result = Network(Moved, Ty, At.Machine).findValue();
  if (Result) {
    Cancelled += !isa<Constant>(Result) && !is_contained(Inputs, Result) &&
                 all_of(Inputs, diesWithUser);
    Result = castBytes(At.B, Result, Ty);
  } else if (!(Result = throughOperation(Inputs, Depth + 1))) {
    ++Added;
    Result = Moved.build(At.B, Ty);
  }
  return Done[{Inputs.front(), Inputs.back()}] = Result;
}

Value *Hoister::throughOperation(ArrayRef<Value *> Inputs, unsigned Depth) {
  std::optional<Operation> First = matchOperation(Inputs.front()),
                           Last = matchOperation(Inputs.back());
  if (Depth == MaxDepth || !First || !Last || First->Kind != Last->Kind ||
      !First->Kind->LaneWise || First->is(RowId::Dup) ||
      First->Inst->isIntDivRem() || First->IsCall != Last->IsCall ||
      any_of(Inputs,
             [&](Value *In) { return In != &At.Inst && !In->hasOneUser(); }))
    return nullptr;
  auto PartsOf = [](Operation &Op) {
    SmallVector<Value **, 6> Parts{&Op.Predicate, &Op.Inactive};
    append_range(Parts, make_pointer_range(Op.Operands));
    return Parts;
  };
  auto Moves = [&](Value *A, Value *B) {
    if (!A || !B || !A->getType()->isVectorTy())
      return A == B;
    return A->getType() == B->getType() &&
           lanesPerGranule(A->getType()) * Permute.Size == 16 &&
           (isPacked(A->getType()) || A->getType()->isIntOrIntVectorTy(1));
  };
  auto Pairs = zip(PartsOf(*First), PartsOf(*Last));
  if (!Moves(Inputs.front(), Inputs.back()) || !all_of(Pairs, [&](auto Pair) {
        return Moves(*std::get<0>(Pair), *std::get<1>(Pair));
      }))
    return nullptr;
  unsigned AddedBefore = Added, CancelledBefore = Cancelled;
  for (auto [Own, Other] : Pairs)
    *Own = permuted(ArrayRef({*Own, *Other}).take_front(Inputs.size()), Depth);
  if (Cancelled == CancelledBefore && Added > AddedBefore) {
    Added = AddedBefore;
    return nullptr;
  }
  IRBuilderBase::FastMathFlagGuard Guard(At.B);
  At.B.setFastMathFlags(isa<FPMathOperator>(First->Inst)
                            ? First->Inst->getFastMathFlags() &
                                  Last->Inst->getFastMathFlags()
                            : FastMathFlags());
  return buildOperation(At.B, *First);
}

static Value *permuteOfOperation(Site &At) {
  std::optional<Shuffle> S =
      isPermute(&At.Inst) ? matchShuffle(&At.Inst) : std::nullopt;
  if (!S || !is_contained({MoveKind::Zip, MoveKind::Unzip, MoveKind::Transpose,
                           MoveKind::Reverse},
                          S->Kind))
    return nullptr;
  Hoister Through(At, *S);
  Value *Result = Through.throughOperation(S->Inputs, 0);
  return Through.Cancelled && Through.Added <= 1 ? Result : nullptr;
}

static Value *operationOfReverses(Site &At) {
  if (!At.Op || !At.Op->IsCall || count_if(At.Op->Operands, [](Value *Operand) {
                                    return match(Operand,
                                                 m_VecReverse(m_Value()));
                                  }) < 2)
    return nullptr;
  Hoister Through(At, {MoveKind::Reverse, laneBytes(At.Op->Ty), {}});
  Value *Result = Through.throughOperation(&At.Inst, 0);
  return Result && Through.Cancelled > Through.Added + 1
             ? At.B.CreateVectorReverse(Result)
             : nullptr;
}

ArrayRef<Fold> permuteHoistFolds() {
  static const Fold Folds[] = {
      {{"permute_of_operation", "permute",
        "permute(op(inverse(x), inverse(y))) -> op(x, y)"},
       permuteOfOperation},
      {{"operation_of_reverses", "permute",
        "op(rev(x), rev(y)) -> rev(op(x, y))"},
       operationOfReverses},
  };
  return Folds;
}

} // namespace svefold
