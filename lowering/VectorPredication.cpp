#include "lowering/VectorPredication.h"
#include "intrinsics/Expand.h"
#include "intrinsics/Operation.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// Calls \p Id on \p Args, \p Mask if it takes one, and the full length.
static CallInst *callPredicated(IRBuilderBase &B, Intrinsic::ID Id, Type *Ty,
                                SmallVector<Value *, 5> Args, Value *Mask) {
  if (VPIntrinsic::getMaskParamPos(Id))
    Args.push_back(Mask);
  // The back end knows this product, but not a shift, for "every lane".
  Args.push_back(B.CreateMul(B.CreateVScale(B.getInt32Ty()),
                             B.getInt32(lanesPerGranule(Mask->getType()))));
  return B.CreateIntrinsic(Ty, Id, Args);
}

/// Whether AArch64's back end can expand the predicated form of \p I.
static bool survivesBackEnd(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return is_contained(
        {Intrinsic::abs, Intrinsic::smax, Intrinsic::smin, Intrinsic::umax,
         Intrinsic::umin, Intrinsic::sadd_sat, Intrinsic::uadd_sat,
         Intrinsic::ssub_sat, Intrinsic::usub_sat, Intrinsic::bswap,
         Intrinsic::bitreverse, Intrinsic::ctpop, Intrinsic::ctlz,
         Intrinsic::cttz, Intrinsic::fabs, Intrinsic::sqrt, Intrinsic::fma},
        Call->getIntrinsicID());
  return isa<BinaryOperator, UnaryOperator, CmpInst, CastInst>(I) &&
         !isa<BitCastInst>(I);
}

static Value *predicateStep(IRBuilderBase &B, Instruction &I, Value *Mask) {
  if (lanesPerGranule(I.getType()) != lanesPerGranule(Mask->getType()) ||
      !survivesBackEnd(I))
    return nullptr;
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  SmallVector<Value *, 5> Args(Call ? Call->args() : I.operands());
  if (auto *Compare = dyn_cast<CmpInst>(&I))
    Args.push_back(MetadataAsValue::get(
        I.getContext(),
        MDString::get(I.getContext(),
                      CmpInst::getPredicateName(Compare->getPredicate()))));
  Intrinsic::ID Id = Call ? VPIntrinsic::getForIntrinsic(Call->getIntrinsicID())
                          : VPIntrinsic::getForOpcode(I.getOpcode());
  return Id ? callPredicated(B, Id, I.getType(), Args, Mask) : nullptr;
}

/// A reduction of a select with its identity is a reduction under a mask.
static Value *predicateReduction(IRBuilderBase &B, Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  Intrinsic::ID Id =
      Call ? VPIntrinsic::getForIntrinsic(Call->getIntrinsicID()) : 0;
  if (!VPReductionIntrinsic::isVPReduction(Id))
    return nullptr;
  Value *Identity =
      getReductionIdentity(Call->getIntrinsicID(), I.getType(), {});
  Value *Mask, *Data;
  Constant *Inactive;
  if (!match(Call->arg_end()[-1].get(),
             m_Select(m_Value(Mask), m_Value(Data), m_Constant(Inactive))) ||
      Inactive->getSplatValue() != Identity || !Mask->getType()->isVectorTy())
    return nullptr;
  Value *Start = Call->arg_size() == 2 ? Call->getArgOperand(0) : Identity;
  return callPredicated(B, Id, I.getType(), {Start, Data}, Mask);
}

Value *expandCallPredicated(CallBase &Call) {
  std::optional<Operation> Op = matchOperation(&Call);
  Instruction *Previous = Call.getPrevNode();
  WeakTrackingVH Result = expandCall(Call);
  if (!Result)
    return nullptr;

  // Steps that read across lanes need their inactive ones too.
  Value *Mask = Op->Kind->LaneWise ? Op->Predicate : nullptr;
  bool Masks = false;
  auto First =
      Previous ? std::next(Previous->getIterator()) : Call.getParent()->begin();
  for (Instruction &I :
       make_early_inc_range(make_range(First, Call.getIterator()))) {
    IRBuilder<> B(&I);
    if (isa<FPMathOperator>(I))
      B.setFastMathFlags(I.getFastMathFlags());
    Value *New = Mask ? predicateStep(B, I, Mask) : predicateReduction(B, I);
    if (!New)
      continue;
    Masks = Mask;
    I.replaceAllUsesWith(New);
    I.eraseFromParent();
  }
  // Lanes outside a mask are poison, where `_x` leaves unknown values.
  if (Masks && formOf(Call)->Inactive == InactiveLanes::Unknown)
    return IRBuilder<>(&Call).CreateFreeze(Result);
  return Result;
}

static bool predicateAccess(IntrinsicInst &Access) {
  Intrinsic::ID Masked = Access.getIntrinsicID();
  bool Stores =
      Masked == Intrinsic::masked_store || Masked == Intrinsic::masked_scatter;
  if (!Stores && Masked != Intrinsic::masked_load &&
      Masked != Intrinsic::masked_gather)
    return false;
  unsigned Address = Stores;
  Value *Mask = Access.getArgOperand(Address + 1);
  if (!Mask->getType()->isScalableTy())
    return false;

  IRBuilder<> B(&Access);
  CallInst *Call = callPredicated(
      B, VPIntrinsic::getForIntrinsic(Masked), Access.getType(),
      {Access.arg_begin(), Access.arg_begin() + Address + 1}, Mask);
  Call->addParamAttr(
      Address, Attribute::getWithAlignment(
                   B.getContext(), Access.getParamAlign(Address).valueOrOne()));
  Call->setAAMetadata(Access.getAAMetadata());
  if (!Stores)
    Access.replaceAllUsesWith(
        B.CreateSelect(Mask, Call, Access.getArgOperand(2)));
  Access.eraseFromParent();
  return true;
}

bool predicateMemoryAccesses(Function &F) {
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *Access = dyn_cast<IntrinsicInst>(&I))
      Changed |= predicateAccess(*Access);
  return Changed;
}

} // namespace svefold
