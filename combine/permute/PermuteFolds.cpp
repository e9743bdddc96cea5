// Networks of permutes that come to something simpler.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "combine/permute/Network.h"
#include "intrinsics/analysis/Masks.h"
#include "intrinsics/analysis/Predicates.h"

using namespace llvm;

namespace svefold {

/// The site as a shuffle, if it or one of its inputs is a permute.
static std::optional<Shuffle> matchPermute(Site &At) {
  if (!isPermute(&At.Inst) && none_of(At.Inst.operands(), [](Value *Input) {
        return isPermute(sourceOfBytes(Input));
      }))
    return std::nullopt;
  std::optional<Shuffle> S = matchShuffle(&At.Inst);
  return S && S->Kind != MoveKind::Splat && S->Kind != MoveKind::Cast
             ? S
             : std::nullopt;
}

static Network &networkOf(Site &At, const Shuffle &Root) {
  if (!At.CachedNetwork)
    At.CachedNetwork =
        std::make_shared<Network>(Root, At.Inst.getType(), At.Machine);
  return *At.CachedNetwork;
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
  return At.build(RowId::LastB, Ty,
                  {maskOrAll(nullptr, Vector->getType()), Vector});
}

static Value *permuteIsLane(Site &At) {
  std::optional<Shuffle> S = matchPermute(At);
  Type *Ty = At.Inst.getType();
  if (!S || (!S->Control && S->Kind != MoveKind::Quadword))
    return nullptr;
  std::optional<Network::LaneOf> Lane = networkOf(At, *S).findLane();
  if (!Lane)
    return nullptr;
  bool IsAsWritten =
      sourceOfBytes(Lane->Source) == sourceOfBytes(S->Inputs[0]) &&
      !matchOperation(Lane->Source, RowId::Index) &&
      S->Kind == MoveKind::ExtractLane && isa<Constant>(S->Control);
  // lastb is slower than most of what leads to it.
  if (IsAsWritten ||
      (!Lane->Index && (Ty->isVectorTy() || (S->Inputs.size() == 1 &&
                                             sourceOfBytes(Lane->Source) ==
                                                 sourceOfBytes(S->Inputs[0])))))
    return nullptr;
  Value *Scalar = readLane(At, *Lane, Ty->getScalarType());
  return Ty->isVectorTy() ? At.build(RowId::Dup, Ty, {Scalar}) : Scalar;
}

static Value *firstLaneSet(Site &At) {
  auto *Set = dyn_cast<InsertElementInst>(&At.Inst);
  std::optional<Operation> Slide =
      Set && splatBits(Set->getOperand(2)) == 0U
          ? matchOperation(Set->getOperand(0), RowId::Insr)
          : std::nullopt;
  return Slide ? At.build(RowId::Insr, Slide->Ty,
                          {Slide->Operands[0], Set->getOperand(1)})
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
      {{"first_lane_set", "permute",
        "insr(x, s) with lane 0 set to t -> insr(x, t)"},
       firstLaneSet},
  };
  return Folds;
}

} // namespace svefold
