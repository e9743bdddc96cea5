// Identities, absorbing values and equal operands of every row, derived from
// the row: its meaning is simplified with the operands at hand, and kept if no
// more than one operation is left.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/Expand.h"
#include "intrinsics/analysis/Known.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/Analysis/InstSimplifyFolder.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace svefold {

/// A value at which operations tend to become simpler.
static bool isSpecial(Value *V) {
  Lane Bits = splatBits(V);
  if (!Bits)
    return false;
  Type *Ty = V->getType()->getScalarType();
  APInt Value(Ty->getScalarSizeInBits(), *Bits);
  if (Ty->isIntegerTy())
    return Value.abs().ule(1) || Value.isMinSignedValue() ||
           Value.isMaxSignedValue() || Value == Value.getBitWidth();
  APFloat Real = abs(APFloat(Ty->getFltSemantics(), Value));
  return !Real.isFiniteNonZero() || Real.isExactlyValue(1);
}

static bool isPromising(ArrayRef<Value *> Operands) {
  auto IsConstantVector = [](Value *V) {
    return isa<Constant>(V) && V->getType()->isVectorTy();
  };
  return any_of(Operands, isSpecial) ||
         count_if(Operands, IsConstantVector) > 1 ||
         any_of(Operands, [&](Value *V) { return count(Operands, V) > 1; });
}

/// Makes \p P lane-wise. Moving the lanes of a splat gives that splat; any
/// other step across lanes becomes a new input, which \p MakeOpaque supplies.
static void flatten(Program &P, SmallVectorImpl<Value *> &Inputs,
                    function_ref<Value *(Type *)> MakeOpaque) {
  LaneValues Uniform;
  SmallDenseMap<std::pair<unsigned, Value *>, Value *> Moves;
  for (Step &S : P.Steps) {
    LaneValues Args;
    for (unsigned Arg : S.Args)
      Args.push_back(Uniform[Arg]);
    Lane Bits;
    if (S.Kind != Step::Apply) {
      Uniform.push_back(S.Kind == Step::Input ? splatBits(Inputs[S.Value])
                                              : S.Value);
      continue;
    }
    Typing Kind = primitive(S.Op).Types;
    if (primitive(S.Op).LaneWise)
      Bits = evaluateLane(P, S, Args);
    else if (Kind == Typing::Half || Kind == Typing::Permute ||
             S.Op == Prim::P_extract || S.Op == Prim::P_reverse ||
             (Kind == Typing::Double && all_equal(Args)))
      Bits = Args[0];
    else if (Kind == Typing::Reinterpret && Args[0])
      Bits = splatBits(ConstantExpr::getBitCast(
          constantOf(P.type(S.Args[0]), *Args[0]), S.Ty));

    Uniform.push_back(Bits);
    if (Bits) {
      S = {Step::Literal, {}, S.Ty, {}, *Bits};
    } else if (!primitive(S.Op).LaneWise && Kind != Typing::Reinterpret) {
      // Equal moves of equal operands are one value.
      SmallVector<Value *, 2> Sources;
      for (unsigned Arg : S.Args)
        Sources.push_back(P.Steps[Arg].Kind == Step::Input
                              ? Inputs[P.Steps[Arg].Value]
                              : nullptr);
      bool IsSimple = Sources.size() == 1 && Sources[0] && Kind == Typing::Half;
      Value *Opaque =
          IsSimple ? Moves.lookup({unsigned(S.Op), Sources[0]}) : nullptr;
      Inputs.push_back(Opaque ? Opaque : MakeOpaque(S.Ty));
      if (IsSimple)
        Moves[{unsigned(S.Op), Sources[0]}] = Inputs.back();
      S = {Step::Input, {}, S.Ty, {}, Inputs.size() - 1};
    }
  }
}

static Value *derivedIdentity(Site &At) {
  if (!At.Op || !At.Op->IsCall || At.Op->touchesMemory() ||
      At.Inst.getType()->isStructTy() || !At.Op->Kind->Cost ||
      At.is(RowId::Dup) || !isPromising(At.Op->Operands) ||
      (At.Op->isFloatArithmetic() && !At.Machine.DefaultFloat))
    return nullptr;
  const Operation &Op = *At.Op;

  SmallVector<Instruction *, 16> Scratch;
  IRBuilder<InstSimplifyFolder, IRBuilderCallbackInserter> B(
      At.Inst.getContext(), InstSimplifyFolder(At.Inst.getDataLayout()),
      IRBuilderCallbackInserter([&](Instruction *I) { Scratch.push_back(I); }));
  B.SetInsertPoint(&At.Inst);
  B.setFastMathFlags(At.B.getFastMathFlags());
  SmallVector<Value *, 6> Inputs;
  for (Value *Operand : Op.Operands)
    Inputs.push_back(Op.Kind->LaneWise ? insideOf(Operand, Op.Predicate)
                                       : Operand);
  Program P = Program::forTerm(*Op.Kind->Meaning, Op.Ty, typesOf(Inputs));
  flatten(P, Inputs,
          [&](Type *Ty) { return B.CreateFreeze(UndefValue::get(Ty)); });
  Value *Simplest = expand(B, P, Inputs);

  auto IsScratch = [&](Value *V) { return is_contained(Scratch, V); };
  bool IsOld = !IsScratch(Simplest);
  std::optional<Operation> Left =
      IsOld ? std::nullopt : matchOperation(Simplest);
  bool IsOneOperation =
      Left && Left->Kind != Op.Kind && none_of(Left->Operands, IsScratch);
  for (Instruction *I : reverse(Scratch))
    I->eraseFromParent();

  if (IsOld)
    return isa<UndefValue>(Simplest) ? nullptr : At.merged(Simplest);
  if (!IsOneOperation ||
      (Op.Predicate &&
       lanesPerGranule(Op.Predicate->getType()) != lanesPerGranule(Op.Ty)))
    return nullptr;
  if (Op.Inactive && !At.Machine.has(Left->Kind->Needs))
    return nullptr;
  if (Left->is(RowId::Sel))
    return At.merged(At.build(RowId::Sel, Op.Ty, Left->Operands));
  return At.build(Left->Kind->Id, Op.Ty, Left->Operands, Op.Predicate,
                  Op.Inactive);
}

static Value *operationOnSplats(Site &At) {
  if (!At.Op || !At.Op->IsCall || !At.Op->Kind->LaneWise ||
      At.Op->Ty->getScalarSizeInBits() < 32 ||
      (At.Op->isFloatArithmetic() && !At.Machine.DefaultFloat))
    return nullptr;
  SmallVector<Value *, 4> Scalars;
  for (Value *Operand : At.Op->Operands)
    if (!Operand->getType()->isVectorTy() ||
        !Scalars.emplace_back(getSplatValue(Operand)))
      return nullptr;
  // Scalar code has no saturating or bit-counting instructions to match.
  Program P = Program::forTerm(*At.Op->Kind->Meaning,
                               At.Op->Ty->getScalarType(), typesOf(Scalars));
  if (any_of(ArrayRef({Prim::P_saddsat, Prim::P_ssubsat, Prim::P_uaddsat,
                       Prim::P_usubsat, Prim::P_ctpop, Prim::P_abs}),
             [&](Prim Op) { return P.uses(Op); }))
    return nullptr;
  // Nor, in streaming mode, a saturating convert that works.
  if (At.Machine.MayStream &&
      (P.uses(Prim::P_fptosi) || P.uses(Prim::P_fptoui)))
    return nullptr;
  return At.merged(At.build(RowId::Dup, At.Op->Ty, expand(At.B, P, Scalars)));
}

ArrayRef<Fold> identityFolds() {
  static const Fold Folds[] = {
      {{"derived_identity", "identity",
        "op(x, special constant) or op(x, x) -> what the row's meaning "
        "simplifies to"},
       derivedIdentity},
      {{"splats_to_scalar", "constant",
        "op(splat s, splat t) -> splat(s op t)"},
       operationOnSplats,
       Stage::Combine,
       "total"},
  };
  return Folds;
}

} // namespace svefold
