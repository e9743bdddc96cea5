#include "loops/Broadcasts.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/CoreModel.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace svefold {

/// Fewer do not repay the `ptrue` that they need.
static constexpr unsigned MinBroadcasts = 2;
/// Vector operations for each load, from which the load pipes have time to
/// spare.
static constexpr double MinIntensity = 1.5;

/// The floating-point load that only \p I broadcasts, or null.
static LoadInst *broadcastLoad(Instruction &I) {
  if (!isa<ShuffleVectorInst>(I) || !I.getType()->isFPOrFPVectorTy() ||
      I.getType()->getPrimitiveSizeInBits() != TypeSize::getScalable(128))
    return nullptr;
  auto *Load = dyn_cast_or_null<LoadInst>(getSplatValue(&I));
  return Load && Load->isSimple() && Load->getParent() == I.getParent() &&
                 Load->hasOneUse() && Load->user_back()->hasOneUse()
             ? Load
             : nullptr;
}

bool broadcastFromMemory(BasicBlock &Block, bool InLoop) {
  SmallVector<Instruction *> Broadcasts;
  for (Instruction &I : Block)
    if (broadcastLoad(I))
      Broadcasts.push_back(&I);
  if (Broadcasts.size() < MinBroadcasts ||
      !CoreModel::of(*Block.getParent()).avoidsFloatBroadcastLoads())
    return false;
  Mix Code;
  for (Instruction &I : Block)
    if (!isa<ShuffleVectorInst>(I))
      Code.add(I);
  if (InLoop &&
      Code[Work::Simple] + Code[Work::Float] + Code[Work::MultiplyAdd] <
          MinIntensity * Code[Work::Load])
    return false;

  // The tuning leaves integers alone.
  for (Instruction *Splat : Broadcasts) {
    LoadInst *Load = broadcastLoad(*Splat);
    auto *Ty = VectorType::getInteger(cast<VectorType>(Splat->getType()));
    IRBuilder<> B(Load);
    LoadInst *Bits = B.CreateAlignedLoad(
        Ty->getElementType(), Load->getPointerOperand(), Load->getAlign());
    copyMetadataForLoad(*Bits, *Load);
    B.SetInsertPoint(Splat);
    Splat->replaceAllUsesWith(B.CreateBitCast(
        B.CreateVectorSplat(Ty->getElementCount(), Bits), Splat->getType()));
    RecursivelyDeleteTriviallyDeadInstructions(Splat);
  }
  return true;
}

/// The `lasta` or `lastb` that gives \p Scalar, at least on one path to a phi.
static bool isLastLane(Value *Scalar) {
  return calls(Scalar, RowId::LastA) || calls(Scalar, RowId::LastB);
}

static Value *lastLaneAsFloat(Instruction &Last, Type *Ty) {
  Operation Op = *matchOperation(&Last);
  IRBuilder<> B(&Last);
  Value *&Source = Op.Operands[1];
  Source = B.CreateBitCast(Source, Source->getType()->getWithNewType(Ty));
  Op.Ty = Ty;
  Value *Float = buildOperation(B, Op);
  Last.replaceAllUsesWith(B.CreateBitCast(Float, Last.getType()));
  Last.eraseFromParent();
  return Float;
}

bool broadcastFromLanes(BasicBlock &Block) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(Block)) {
    Value *Scalar = isa<ShuffleVectorInst>(I) && I.getType()->isScalableTy()
                        ? getSplatValue(&I)
                        : nullptr;
    unsigned Bits = I.getType()->getScalarSizeInBits();
    if (!Scalar || !Scalar->getType()->isIntegerTy() || Bits < 16 ||
        !isLastLane(Scalar))
      continue;
    IRBuilder<> B(&I);
    Value *Float = lastLaneAsFloat(*cast<Instruction>(Scalar),
                                   Bits == 16   ? B.getHalfTy()
                                   : Bits == 32 ? B.getFloatTy()
                                                : B.getDoubleTy());
    I.replaceAllUsesWith(B.CreateBitCast(
        B.CreateVectorSplat(cast<VectorType>(I.getType())->getElementCount(),
                            Float),
        I.getType()));
    RecursivelyDeleteTriviallyDeadInstructions(&I);
    Changed = true;
  }
  return Changed;
}

} // namespace svefold
