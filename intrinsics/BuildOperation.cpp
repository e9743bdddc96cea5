// Emits an operation in the predication form that keeps the lanes it asks for.

#include "intrinsics/Evaluate.h"
#include "intrinsics/Operation.h"
#include "intrinsics/StandIns.h"

using namespace llvm;

namespace svefold {

Value *mergeLanes(IRBuilderBase &B, Value *Predicate, Value *Active,
                  Value *Inactive) {
  if (!Predicate || !Inactive)
    return Active;
  Type *Ty = Active->getType();
  assert(Inactive->getType() == Ty && "lanes of two types cannot be merged");
  Value *Outside = outsideOf(Inactive, Predicate);
  if (!Outside || Outside == outsideOf(Active, Predicate))
    return Active;
  if (Ty->isIntOrIntVectorTy(1) && splatBits(Outside) == 0U)
    return splatBits(Active) == 1U ? Predicate : B.CreateAnd(Predicate, Active);

  // Flags would make poison of inactive lanes that the call passed on whole.
  IRBuilderBase::FastMathFlagGuard Guard(B);
  B.clearFastMathFlags();
  unsigned Lanes = lanesPerGranule(Predicate->getType());
  Type *Container = Lanes == lanesPerGranule(Ty)
                        ? Ty
                        : vectorOf(B.getIntNTy(128 / Lanes), Lanes);
  Active = B.CreateBitCast(Active, Container);
  return B.CreateBitCast(
      B.CreateSelect(Predicate, Active, B.CreateBitCast(Outside, Container)),
      Ty);
}

namespace {
struct Choice {
  const Form *Use = nullptr;
  bool Swapped = false;
};
} // namespace

/// A form whose inactive lanes are the ones that \p Op asks for.
static Choice directForm(const Operation &Op) {
  const Row &R = *Op.Kind;
  auto WithLanes = [&](InactiveLanes Kind) {
    const Form *F =
        find_if(R.Forms, [&](auto &F) { return F.Inactive == Kind; });
    return F == R.Forms.end() ? nullptr : F;
  };
  Value *Outside = Op.Predicate && Op.Inactive
                       ? outsideOf(Op.Inactive, Op.Predicate)
                       : nullptr;
  if (!Outside) {
    for (InactiveLanes Kind : {InactiveLanes::None, InactiveLanes::Unknown})
      if (const Form *F = WithLanes(Kind))
        return {F};
    return {&R.Forms.front()};
  }
  if (splatBits(Outside) == 0U)
    if (const Form *F = WithLanes(InactiveLanes::Zero))
      return {F};

  unsigned Last = R.numOperands() - 1;
  for (bool Swapped : {false, true})
    for (const Form &F : R.Forms) {
      if (F.Inactive != InactiveLanes::Kept || (Swapped && !R.Commutes))
        continue;
      char Letter = F.Layout[F.keptArgument()];
      if (Letter == 'i')
        return {&F};
      unsigned Kept = Letter - 'a';
      if (Swapped && Kept + 1 >= Last)
        Kept = 2 * Last - 1 - Kept;
      if (outsideOf(Op.Operands[Kept], Op.Predicate) == Outside)
        return {&F, Swapped};
    }
  return {};
}

bool hasDirectForm(const Operation &Op) { return directForm(Op).Use; }

/// The predicate that makes every lane of \p Op active in \p F.
static Value *allLanes(const Operation &Op, const Form &F) {
  LLVMContext &Context = Op.Ty->getContext();
  return Constant::getAllOnesValue(
      Intrinsic::isOverloaded(F.Callee)
          ? shapeType('P', Op.Ty)
          : Intrinsic::getType(Context, F.Callee)
                ->getParamType(F.Layout.find('p')));
}

Value *buildOperation(IRBuilderBase &B, const Operation &Op) {
  assert(Op.Operands.size() == Op.Kind->numOperands() &&
         "wrong number of operands");
  auto [F, Swapped] = directForm(Op);
  if (!F) {
    Operation Active = Op;
    Active.Inactive = nullptr;
    return mergeLanes(B, Op.Predicate, buildOperation(B, Active), Op.Inactive);
  }
  if (Op.is(RowId::Sel))
    return mergeLanes(B, Op.Operands[0], Op.Operands[1], Op.Operands[2]);
  if (Op.is(RowId::Dup) && F->Inactive == InactiveLanes::None)
    return B.CreateVectorSplat(cast<VectorType>(Op.Ty)->getElementCount(),
                               Op.Operands[0]);

  SmallVector<Value *, 4> Operands = Op.Operands, Args;
  if (Swapped)
    std::swap(Operands.back(), Operands.end()[-2]);
  for (char Letter : F->Layout) {
    if (Letter == 'p') {
      Args.push_back(Op.Predicate ? Op.Predicate : allLanes(Op, *F));
    } else if (Letter == 'i') {
      Value *Kept = Op.Predicate && Op.Inactive
                        ? outsideOf(Op.Inactive, Op.Predicate)
                        : nullptr;
      // Overwriting the operand needs no second register.
      if (Kept && Operands[0]->getType() == Op.Ty &&
          outsideOf(Operands[0], Op.Predicate) == Kept)
        Kept = Operands[0];
      Args.push_back(Kept ? Kept : UndefValue::get(Op.Ty));
    } else {
      Args.push_back(Operands[Letter - 'a']);
    }
  }
  CallInst *Call = B.CreateIntrinsic(Op.Ty, F->Callee, Args);
  useStandIn(*Call);
  return Call;
}

} // namespace svefold
