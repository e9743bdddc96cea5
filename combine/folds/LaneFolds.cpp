// Folds that follow from which lanes are active and which are seen, for every
// operation alike.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/analysis/Predicates.h"

using namespace llvm;

namespace svefold {

static Value *noLaneActive(Site &At) {
  if (!At.Op || !At.Op->Predicate || splatBits(At.Op->Predicate) != 0U)
    return nullptr;
  return At.Op->Inactive ? At.Op->Inactive : UndefValue::get(At.Op->Ty);
}

static Value *allLanesActive(Site &At) {
  if (!At.Op || !At.Op->IsCall || At.Op->Predicate)
    return nullptr;
  auto &Call = cast<CallBase>(At.Inst);
  const Form &F = *formOf(Call);
  if (F.Inactive != InactiveLanes::Kept)
    return nullptr;
  bool IsBest = F.Layout.contains('i') ? isa<UndefValue>(Call.getArgOperand(0))
                                       : At.Op->Kind->Forms.size() == 1;
  return IsBest ? nullptr : buildOperation(At.B, *At.Op);
}

static Value *inactiveLanesUnseen(Site &At) {
  if (!At.Op || !At.Op->Inactive)
    return nullptr;
  Value *Seen = At.demandedLanes();
  if (!Seen || !isSubset(Seen, At.Op->Predicate))
    return nullptr;
  Operation Relaxed = *At.Op;
  Relaxed.Inactive = nullptr;
  return buildOperation(At.B, Relaxed);
}

static Value *unknownLanesAsSplat(Site &At) {
  if (!At.is(RowId::Dup) || !At.Op->IsCall || At.Op->Inactive)
    return nullptr;
  return buildOperation(At.B, *At.Op);
}

static Value *blendOneSideSeen(Site &At) {
  if (!At.is(RowId::Sel))
    return nullptr;
  return insideOf(&At.Inst, At.demandedLanes());
}

/// Each operand loses the blends and merges that only touch lanes it is not
/// read in.
static Value *operandLanesUnread(Site &At) {
  if (!At.Op || !At.Op->Kind->LaneWise)
    return nullptr;
  Operation Op = *At.Op;
  if (Op.is(RowId::Sel)) {
    Op.Operands[1] = insideOf(Op.Operands[1], Op.Operands[0]);
    if (Value *Outside = outsideOf(Op.Operands[2], Op.Operands[0]))
      Op.Operands[2] = Outside;
    else
      return Op.Operands[1];
  } else if (Op.Predicate) {
    for (Value *&Operand : Op.Operands)
      if (Operand != Op.Inactive)
        Operand = insideOf(Operand, Op.Predicate);
    if (Op.Inactive && !is_contained(Op.Operands, Op.Inactive))
      Op.Inactive = outsideOf(Op.Inactive, Op.Predicate);
  }
  if (Op.Operands == At.Op->Operands && Op.Inactive == At.Op->Inactive)
    return nullptr;
  return buildOperation(At.B, Op);
}

static Value *blendAsMerge(Site &At) {
  if (!At.is(RowId::Sel) || At.Op->Ty->isIntOrIntVectorTy(1))
    return nullptr;
  Value *Choice = At.Op->Operands[0];
  std::optional<Operation> Op = matchOperation(At.Op->Operands[1]);
  if (!Op || !Op->Inst->hasOneUse() || !isSubset(Choice, Op->Predicate) ||
      (Op->is(RowId::Dup) && (isa<ConstantInt>(Op->Operands[0]) ||
                              Op->Inst->getParent() != At.Inst.getParent())))
    return nullptr;
  // A convert that changes size is governed by lanes of the larger one.
  if (auto *Call = dyn_cast<CallBase>(Op->Inst); Op->IsCall) {
    size_t Governing = formOf(*Call)->Layout.find('p');
    if (Governing != StringRef::npos &&
        Call->getArgOperand(Governing)->getType() != Choice->getType())
      return nullptr;
  }
  Op->Predicate = Choice;
  Op->Inactive = At.Op->Operands[2];
  if (!hasDirectForm(*Op) || !At.Machine.has(Op->Kind->Needs))
    return nullptr;
  if (isa<FPMathOperator>(Op->Inst))
    At.B.setFastMathFlags(Op->Inst->getFastMathFlags() &
                          At.Inst.getFastMathFlags());
  return buildOperation(At.B, *Op);
}

static Value *extensionTruncated(Site &At) {
  std::optional<Operation> Op = isa<TruncInst>(At.Inst)
                                    ? matchOperation(At.Inst.getOperand(0))
                                    : std::nullopt;
  if (!Op || Op->Inactive || !Op->Kind->Signed ||
      Op->Kind->Moves.Kind != MoveKind::Extend ||
      8 * Op->Kind->Moves.Amount < At.Inst.getType()->getScalarSizeInBits())
    return nullptr;
  return At.B.CreateTrunc(Op->Operands[0], At.Inst.getType());
}

ArrayRef<Fold> laneFolds() {
  static const Fold Folds[] = {
      {{"no_lane_active", "lanes", "op(none, ...) -> its inactive lanes"},
       noLaneActive,
       Stage::Combine,
       "forms"},
      {{"all_lanes_active", "lanes", "op_m(all, ...) -> op_x(all, ...)"},
       allLanesActive,
       Stage::Combine,
       "forms"},
      {{"dup_x_is_splat", "lanes", "dup_x(pg, s) -> splat(s)"},
       unknownLanesAsSplat,
       Stage::Combine,
       "forms"},
      {{"inactive_unseen", "lanes",
        "op_m or op_z -> op_x if no user sees inactive lanes"},
       inactiveLanesUnseen,
       Stage::Combine,
       "forms masked"},
      {{"select_one_side", "lanes",
        "sel(p, x, y) -> x or y if users see only that side"},
       blendOneSideSeen,
       Stage::Combine,
       "forms masked"},
      {{"operand_unread", "lanes", "op(pg, sel(pg, x, y)) -> op(pg, x)"},
       operandLanesUnread,
       Stage::Combine,
       "forms"},
      {{"select_is_merge", "lanes", "sel(pg, op_x(x, y), x) -> op_m(pg, x, y)"},
       blendAsMerge,
       Stage::Combine,
       "forms generic"},
      {{"extension_truncated", "range", "trunc(sxt(x)) -> trunc(x)"},
       extensionTruncated},
  };
  return Folds;
}

} // namespace svefold
