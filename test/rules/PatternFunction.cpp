#include "test/rules/PatternFunction.h"
#include "intrinsics/Expand.h"
#include "intrinsics/Operation.h"

using namespace llvm;

namespace svefold {

static FastMathFlags flagsOf(unsigned Mask) {
  FastMathFlags Flags;
  Flags.setAllowReassoc(Mask & FastMathFlags::AllowReassoc);
  Flags.setNoNaNs(Mask & FastMathFlags::NoNaNs);
  Flags.setNoInfs(Mask & FastMathFlags::NoInfs);
  Flags.setNoSignedZeros(Mask & FastMathFlags::NoSignedZeros);
  Flags.setAllowReciprocal(Mask & FastMathFlags::AllowReciprocal);
  Flags.setAllowContract(Mask & FastMathFlags::AllowContract);
  return Flags;
}

static bool reads(const Term *T, unsigned Variable) {
  return T &&
         (T->isVariable() ? T->Value == Variable
                          : any_of(seq<unsigned>(T->NumArgs), [&](unsigned I) {
                              return reads(&T->arg(I), Variable);
                            }));
}

namespace {
class Writer {
public:
  Writer(const Claim &C, const Sample &Witness, Style How, Sampler &Random)
      : C(C), How(How), Random(Random), B(C.At->getContext()),
        Known(*evaluateSteps(C.P, Witness.Inputs, Witness.VScale)) {}
  PatternFunction run(Module &M, const Rule &R, uint64_t FreeBits);

private:
  Value *constrained(unsigned Input, Value *Free, uint64_t FreeBits);
  Value *valueOf(unsigned Step);
  Value *predicate(Type *Ty);
  const Form &formFor(const Row &Kind);
  Value *write(const Claim::Use &U);

  const Claim &C;
  Style How;
  Sampler &Random;
  IRBuilder<> B;
  StepValues Known;
  DenseMap<unsigned, Value *> Values;
  /// Two predicates, and what merging forms keep.
  Value *P = nullptr, *Q = nullptr, *Other = nullptr;
  bool LastIsGoverned = false;
};
} // namespace

Value *Writer::constrained(unsigned Input, Value *Free, uint64_t FreeBits) {
  Type *Ty = Free->getType();
  uint64_t Bits = *Known[Input][0];
  FreeBits &= maxUIntN(Ty->getScalarSizeInBits());
  if (Ty->isIntOrIntVectorTy())
    return B.CreateOr(B.CreateAnd(Free, FreeBits), Bits & ~FreeBits);
  // Analysis knows only the class of a floating-point value.
  Value *Either = B.CreateFCmpOGT(Free, Constant::getNullValue(Ty));
  return FreeBits ? B.CreateUIToFP(Either, Ty)
                  : B.CreateSelect(Either, constantOf(Ty, Bits),
                                   constantOf(Ty, Bits));
}

Value *Writer::valueOf(unsigned Step) {
  Value *Made = Values.lookup(Step);
  return Made ? Made : constantOf(C.P.type(Step), *Known[Step][0]);
}

Value *Writer::predicate(Type *Ty) {
  Value *All = Constant::getAllOnesValue(Ty);
  if (How == Style::AllTrue || Ty != P->getType())
    return All;
  if (How != Style::Mixed)
    return P;
  Value *Choices[] = {P, P, P, Q, All, nullptr};
  Value *Chosen = Choices[Random.below(std::size(Choices))];
  return Chosen ? Chosen : B.CreateAnd(P, Q);
}

const Form &Writer::formFor(const Row &Kind) {
  if (How == Style::Mixed)
    return Kind.Forms[Random.below(Kind.Forms.size())];
  if (How != Style::Merging && How != Style::Zeroing)
    for (const Form &F : Kind.Forms)
      if (F.Inactive == InactiveLanes::Unknown ||
          F.Inactive == InactiveLanes::None)
        return F;
  return Kind.Forms.front();
}

Value *Writer::write(const Claim::Use &U) {
  const Row &Kind = *U.Kind;
  Type *Ty = C.P.type(U.Result);
  SmallVector<Value *, 4> Operands, Args;
  for (unsigned Operand : U.Operands)
    Operands.push_back(valueOf(Operand));
  if (How == Style::Mixed && Kind.Commutes && Random.below(2))
    std::swap(Operands.back(), Operands.end()[-2]);

  LastIsGoverned = false;
  Style Own =
      How == Style::Mixed ? Style(Random.below(unsigned(Style::Mixed))) : How;
  if (Kind.Id == RowId::Dup || (Kind.Id == RowId::Sel && Random.below(2))) {
    IRBuilderBase::FastMathFlagGuard Guard(B);
    B.clearFastMathFlags();
    return expandTerm(B, *Kind.Generic, Ty, Operands);
  }
  if (Own == Style::Generic && Kind.Generic && !Kind.LowerIf)
    return expandTerm(B, *Kind.Generic, Ty, Operands);

  const Form &F = formFor(Kind);
  for (char Letter : F.Layout) {
    if (Letter == 'p')
      Args.push_back(
          predicate(Intrinsic::isOverloaded(F.Callee)
                        ? shapeType('P', Ty)
                        : Intrinsic::getType(B.getContext(), F.Callee)
                              ->getParamType(Args.size())));
    else if (Letter != 'i')
      Args.push_back(Operands[Letter - 'a']);
    else if (Own == Style::Zeroing)
      Args.push_back(Constant::getNullValue(Ty));
    else if (Own != Style::Merging)
      Args.push_back(UndefValue::get(Ty));
    else
      Args.push_back(Operands[0]->getType() == Ty &&
                             (Other->getType() != Ty || Random.below(2))
                         ? Operands[0]
                     : Other->getType() == Ty ? Other
                                              : Constant::getNullValue(Ty));
  }
  // Clang writes `_z` as a merge into a zeroed operand.
  if (Own == Style::Zeroing && F.Inactive == InactiveLanes::Kept &&
      F.Layout[0] == 'p')
    Args[1] = mergeLanes(B, Args[0], Args[1], Constant::getNullValue(Ty));
  LastIsGoverned = F.Layout.contains('p') && Args[F.Layout.find('p')] == P;
  return B.CreateIntrinsic(Ty, F.Callee, Args);
}

PatternFunction Writer::run(Module &M, const Rule &R, uint64_t FreeBits) {
  Type *Result = C.P.type(*C.Source), *Governor = shapeType('P', C.At);
  SmallVector<Type *, 8> Parameters = {Governor, Governor, Result};
  for (unsigned I = 0; I < C.P.NumInputs; ++I)
    Parameters.push_back(C.P.type(I));
  Function *F = Function::Create(FunctionType::get(Result, Parameters, false),
                                 Function::ExternalLinkage, R.Info.Name, M);
  F->addFnAttr("target-features",
               "+sve,+sve2,+sve2p1,+sve-bitperm,+bf16,+i8mm,+f32mm,+f64mm");
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", F));
  P = F->getArg(0), Q = F->getArg(1), Other = F->getArg(2);

  for (unsigned I = 0; I < C.P.NumInputs; ++I) {
    bool IsImmediate = any_of(C.Uses, [&](const Claim::Use &U) {
      return U.Kind->Requires && is_contained(U.Operands, I) &&
             !C.P.type(I)->isVectorTy();
    });
    Value *Free = F->getArg(3 + I);
    if (!C.IsConstant[I] && !IsImmediate)
      Values[I] = reads(R.Condition, I) ? constrained(I, Free, FreeBits) : Free;
  }
  // Flags that the rule does not need must not make poison of its result.
  unsigned Spare = How == Style::Mixed && !C.OverReals ? Random.below(4) : 0;
  B.setFastMathFlags(flagsOf(R.FastMath |
                             (Spare & 1 ? FastMathFlags::NoNaNs : 0) |
                             (Spare & 2 ? FastMathFlags::NoInfs : 0)));
  for (const Claim::Use &U : C.Uses)
    if (U.InPattern) {
      Value *Made = write(U);
      Values[U.Result] = Made;
    }

  Value *Root = Values[*C.Source];
  B.clearFastMathFlags();
  if (How == Style::Mixed && shapeType('P', Result) == Governor &&
      Random.below(2)) {
    Root = B.CreateSelect(P, Root, Other);
    LastIsGoverned = true;
  }
  B.CreateRet(Root);
  return {F, LastIsGoverned};
}

PatternFunction writePattern(Module &M, const Rule &R, const Claim &C,
                             const Sample &Witness, Style How,
                             uint64_t FreeBits, Sampler &Random) {
  return Writer(C, Witness, How, Random).run(M, R, FreeBits);
}

} // namespace svefold
