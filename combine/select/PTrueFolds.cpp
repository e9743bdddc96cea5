// Saves a `ptrue`, by governing an operation with a predicate that is at hand.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/analysis/Cost.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/Analysis/LoopInfo.h"

using namespace llvm;

namespace svefold {

/// How many instructions on each side are searched for a `ptrue`.
static constexpr unsigned Window = 12;

/// The all-true predicate that \p Op is compiled with, or null.
static Constant *ptrueOf(const Operation &Op, const Target &Machine) {
  auto IsData = [](Value *V) { return !V->getType()->isIntOrIntVectorTy(1); };
  if (Op.Predicate || none_of(Op.Operands, IsData))
    return nullptr;
  if (Op.Kind->LaneWise)
    return needsPredicate(Op, Machine)
               ? Constant::getAllOnesValue(shapeType('P', Op.Ty))
               : nullptr;
  for (Value *Argument : Op.Inst->operands())
    if (!IsData(Argument) && splatBits(Argument) == 1U)
      return cast<Constant>(Argument);
  return nullptr;
}

/// The lanes in 128 bits of a `ptrue` that \p I has, or may well be given by
/// the back end; 0 if there is none.
static unsigned ptrueLanesAt(Instruction &I, const Target &Machine) {
  std::optional<Operation> Op = matchOperation(&I);
  if (Constant *All = Op ? ptrueOf(*Op, Machine) : nullptr)
    return lanesPerGranule(All->getType());
  // A `ptrue` of wider lanes may govern narrower ones.
  unsigned Lanes = 0;
  for (Value *Argument : I.operands())
    if (Value *Source = isPredicate(Argument) && !uncast(&I)
                            ? withoutCasts(Argument)
                            : nullptr;
        Source && splatBits(Source) == 1U)
      Lanes = std::max(Lanes, lanesPerGranule(Source->getType()));
  // Only an access at a plain address has a form without a predicate.
  if (isa<LoadInst, StoreInst>(I)) {
    Type *Ty = getLoadStoreType(&I);
    if (Ty->isIntOrIntVectorTy(1))
      return 0;
    bool IsSplat =
        !Ty->isVectorTy() && any_of(I.users(), IsaPred<InsertElementInst>);
    if (IsSplat && Ty->getScalarSizeInBits() >= 8)
      return 128 / Ty->getScalarSizeInBits();
    if (!isPacked(Ty) || isa<GetElementPtrInst>(getLoadStorePointerOperand(&I)))
      return lanesPerGranule(Ty);
  }
  return Lanes;
}

/// The `ptrue` that the site pays for and could do without. In a loop it costs
/// nothing: it is made once, outside.
static Constant *avoidablePTrue(Site &At) {
  Constant *All = At.Op ? ptrueOf(*At.Op, At.Machine) : nullptr;
  // A `bic` takes no predicate, and a compare's flags depend on its own.
  auto Absorbs = [&](User *U) {
    return At.is(RowId::Not)
               ? cast<Instruction>(U)->getOpcode() == Instruction::And
               : At.Op->Ty->isIntOrIntVectorTy(1) &&
                     !U->getType()->isVectorTy();
  };
  if (!All || !At.Machine.has(At.Op->Kind->Needs) ||
      any_of(At.Inst.users(), Absorbs))
    return nullptr;
  const LoopInfo &Loops =
      At.Analyses.getResult<LoopAnalysis>(*At.Inst.getFunction());
  return Loops.getLoopFor(At.Inst.getParent()) ? nullptr : All;
}

static Value *governedBy(Site &At, Value *Predicate) {
  if (At.Op->Kind->LaneWise) {
    Operation Op = *At.Op;
    Op.Predicate = Predicate;
    return buildOperation(At.B, Op);
  }
  Instruction *Copy = At.Inst.clone();
  Copy->replaceUsesOfWith(Constant::getAllOnesValue(Predicate->getType()),
                          Predicate);
  return At.B.Insert(Copy);
}

static Value *seenLanesAsPredicate(Site &At) {
  Value *Seen = avoidablePTrue(At) && At.Op->Kind->LaneWise ? At.demandedLanes()
                                                            : nullptr;
  if (!Seen || isa<Constant>(Seen))
    return nullptr;
  // A cast is free, and so can be made again earlier.
  Value *Source = matchOperation(Seen, RowId::FromSvbool) ? uncast(Seen) : Seen;
  return isAvailable(Source, At)
             ? governedBy(At, At.castPredicate(Source, Seen->getType()))
             : nullptr;
}

static Value *finerPTrue(Site &At) {
  Constant *Replaced = avoidablePTrue(At);
  if (!Replaced || (At.Op->touchesMemory() && !At.is(RowId::StNT1)))
    return nullptr;
  unsigned Own = lanesPerGranule(Replaced->getType()), Finest = 0;
  Instruction *Before = &At.Inst, *After = &At.Inst, *First = &At.Inst;
  for (unsigned Step = 0; Step < Window; ++Step) {
    Before = Before ? Before->getPrevNode() : nullptr;
    After = After ? After->getNextNode() : nullptr;
    for (Instruction *Near : {Before, After})
      if (unsigned Lanes = Near && !isa<PHINode>(Near)
                               ? ptrueLanesAt(*Near, At.Machine)
                               : 0) {
        Finest = std::max(Finest, Lanes);
        First = Near == Before ? Near : First;
      }
  }
  // Generic `not` takes a register of ones, where a `ptrue` is at hand.
  if (Finest == Own && At.is(RowId::Not) && !At.Op->IsCall)
    return buildOperation(At.B, *At.Op);
  if (Finest <= Own)
    return nullptr;
  // These casts keep the finer `ptrue` from being folded to one of this size.
  // The back end shares it only if they come before its other users.
  Type *Svbool = shapeType('B', Replaced->getType());
  Value *Shared;
  {
    IRBuilderBase::InsertPointGuard Guard(At.B);
    At.B.SetInsertPoint(First);
    Value *All = At.castPredicate(
        Constant::getAllOnesValue(vectorOf(At.B.getInt1Ty(), Finest)), Svbool);
    Shared = At.build(RowId::FromSvbool, Replaced->getType(), All);
  }
  return governedBy(At, Shared);
}

ArrayRef<Fold> ptrueFolds() {
  static const Fold Folds[] = {
      {{"reuse_predicate", "predicate",
        "op(all, x) -> op(pg, x) if users see only pg"},
       seenLanesAsPredicate,
       Stage::Select,
       "forms masked"},
      {{"share_ptrue", "predicate",
        "op(ptrue.s, x) -> op(ptrue.b, x) beside a user of ptrue.b"},
       finerPTrue,
       Stage::Select},
  };
  return Folds;
}

} // namespace svefold
