// Networks of permutes that come to something simpler.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "combine/permute/Network.h"
#include "intrinsics/analysis/Masks.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// The site as a shuffle, if it or one of its inputs is a permute.
static std::optional<Shuffle> matchPermute(Site &At) {
  if (!isPermute(&At.Inst) && none_of(At.Inst.operands(), [](Value *Input) {
        return isPermute(sourceOfBytes(Input));
      }))
    return std::nullopt;
  std::optional<Shuffle> S = matchShuffle(&At.Inst);
  return S && S->Kind != Shuffle::Splat && S->Kind != Shuffle::Cast
             ? S
             : std::nullopt;
}

static Network &networkOf(Site &At, const Shuffle &Root) {
  if (!At.CachedNetwork)
    At.CachedNetwork =
        std::make_shared<Network>(Root, At.Inst.getType(), At.Machine);
  return *At.CachedNetwork;
}

/// Whether \p Input dies with its one user.
static bool diesWithUser(Value *Input) {
  for (Value *Bare = sourceOfBytes(Input);
       isa<Instruction>(Input) && Input->hasOneUser();
       Input = cast<Instruction>(Input)->getOperand(0))
    if (Input == Bare)
      return true;
  return false;
}

/// Whether a shuffle of \p Inputs needs less than \p Old does. Without that,
/// shuffles that are equal at some length would replace each other for ever.
static bool needsLess(const Shuffle &Old, ArrayRef<Value *> Inputs) {
  return Old.Control || any_of(Old.Inputs, [&](Value *Input) {
           if (isa<Constant>(Input))
             return none_of(Inputs, IsaPred<Constant>);
           return diesWithUser(Input) && none_of(Inputs, [&](Value *Kept) {
                    return withoutCasts(sourceOfBytes(Kept)) ==
                           withoutCasts(sourceOfBytes(Input));
                  });
         });
}

static Value *permuteIsValue(Site &At) {
  std::optional<Shuffle> S = matchPermute(At);
  Type *Ty = At.Inst.getType();
  Value *Same = S ? networkOf(At, *S).findValue() : nullptr;
  // A cast of the input is what the site already is.
  if (!Same || (At.is(RowId::FromSvbool) && Same->getType() != Ty &&
                sourceOfBytes(Same) == sourceOfBytes(S->Inputs[0])))
    return nullptr;
  return castBytes(At.B, Same, Ty);
}

static Value *permutesAsOne(Site &At) {
  std::optional<Shuffle> S = matchPermute(At);
  Type *Ty = At.Inst.getType();
  if (!S || !Ty->isScalableTy() || !needsLess(*S, {}) ||
      At.is(RowId::FromSvbool) || (S->Control && !isKnown(S->Control)))
    return nullptr;
  // A shuffle of sources can only be bettered by dropping a constant.
  if (!S->Control && none_of(S->Inputs, [](Value *Input) {
        return isa<Constant>(Input) || matchShuffle(sourceOfBytes(Input));
      }))
    return nullptr;
  std::optional<Shuffle> One = networkOf(At, *S).findShuffle(
      [&](const Shuffle &New) { return needsLess(*S, New.Inputs); });
  return One ? One->build(At.B, Ty) : nullptr;
}

static Value *readLane(Site &At, Network::LaneOf Lane, Type *Ty) {
  IRBuilderBase &B = At.B;
  auto *From = dyn_cast<VectorType>(Lane.Source->getType());
  if (!From)
    return B.CreateBitCast(Lane.Source, Ty);
  std::optional<Operation> Series = matchOperation(Lane.Source, RowId::Index);
  if (Series && Lane.Index && laneBytes(From) == laneBytes(Ty)) {
    Value *Start = Series->Operands[0], *Step = Series->Operands[1];
    Value *Steps = ConstantInt::get(Step->getType(), *Lane.Index);
    return B.CreateBitCast(
        *Lane.Index ? B.CreateAdd(Start, B.CreateMul(Step, Steps)) : Start, Ty);
  }
  Value *Vector =
      B.CreateBitCast(Lane.Source, VectorType::get(Ty, 16 / laneBytes(Ty),
                                                   From->isScalableTy()));
  if (Lane.Index)
    return B.CreateExtractElement(Vector, *Lane.Index);
  return B.CreateIntrinsic(Ty, Intrinsic::aarch64_sve_lastb,
                           {maskOrAll(nullptr, Vector->getType()), Vector});
}

static Value *permuteIsLane(Site &At) {
  std::optional<Shuffle> S = matchPermute(At);
  Type *Ty = At.Inst.getType();
  if (!S || (!S->Control && S->Kind != Shuffle::Quadword))
    return nullptr;
  std::optional<Network::LaneOf> Lane = networkOf(At, *S).findLane();
  if (!Lane)
    return nullptr;
  bool IsAsWritten =
      sourceOfBytes(Lane->Source) == sourceOfBytes(S->Inputs[0]) &&
      !matchOperation(Lane->Source, RowId::Index) &&
      S->Kind == Shuffle::ExtractLane && isa<Constant>(S->Control);
  // lastb is slower than most of what leads to it.
  if (IsAsWritten ||
      (!Lane->Index && (Ty->isVectorTy() || (S->Inputs.size() == 1 &&
                                             sourceOfBytes(Lane->Source) ==
                                                 sourceOfBytes(S->Inputs[0])))))
    return nullptr;
  Value *Scalar = readLane(At, *Lane, Ty->getScalarType());
  return Ty->isVectorTy() ? At.build(RowId::Dup, Ty, {Scalar}) : Scalar;
}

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
  if (!S || !is_contained({Shuffle::Zip, Shuffle::Unzip, Shuffle::Transpose,
                           Shuffle::Reverse},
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
  Hoister Through(At, {Shuffle::Reverse, laneBytes(At.Op->Ty), {}});
  Value *Result = Through.throughOperation(&At.Inst, 0);
  return Result && Through.Cancelled > Through.Added + 1
             ? At.B.CreateVectorReverse(Result)
             : nullptr;
}

ArrayRef<Fold> permuteFolds() {
  static const Fold Folds[] = {
      {{"permute_is_value", "permute",
        "permutes that give a constant or one of their sources -> that"},
       permuteIsValue},
      {{"permute_is_lane", "permute",
        "permutes that give one lane -> that lane, or its splat"},
       permuteIsLane},
      {{"permutes_as_one", "permute",
        "permutes that equal a simpler one -> that"},
       permutesAsOne},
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
