#include "test/unit/RandomFunction.h"
#include "llvm/IR/IntrinsicsAArch64.h"

using namespace llvm;

namespace svefold {

static constexpr unsigned LaneCounts[] = {2, 4, 8, 16};

RandomFunctions::RandomFunctions() : M("random", Context), B(Context) {
  auto IsPlain = [](Type *Ty) {
    return Ty->isIntOrIntVectorTy() || Ty->isFPOrFPVectorTy();
  };
  for (const Case &C : allCases(Context, Regex("."), Sampling::Edges)) {
    if (C.Use->row().Effects != Effect::None ||
        !all_of(C.Signature->subtypes(), IsPlain) || !C.runsAt(1))
      continue;
    Calls[C.Signature->getReturnType()][C.Use->row().LaneWise].push_back(C);
    // Two parameters of each type.
    for (Type *Ty : C.Signature->subtypes())
      if (!is_contained(Parameters, Ty))
        Parameters.append(2, Ty);
  }
}

Type *RandomFunctions::dataType(unsigned Lanes) {
  Type *Real = Lanes == 2   ? B.getDoubleTy()
               : Lanes == 4 ? B.getFloatTy()
                            : B.getHalfTy();
  return vectorOf(Lanes < 16 && oneIn(3) ? Real : B.getIntNTy(128 / Lanes),
                  Lanes);
}

Value *RandomFunctions::leaf(Type *Ty) {
  // Constants are what facts start from.
  if (oneIn(isPredicate(Ty) || About == Predicates ? 4 : 2))
    return constantOf(Ty, Random.lane(Ty));
  unsigned First = find(Parameters, Ty) - Parameters.begin();
  return Current->getArg(First + Random.below(2));
}

Value *RandomFunctions::call(Type *Ty, unsigned Depth) {
  const std::vector<Case> &Choices = Calls[Ty][!oneIn(4)];
  if (Choices.empty())
    return leaf(Ty);
  Case Chosen = oneOf(Choices);
  SmallVector<Value *, 6> Args;
  for (auto [Parameter, Immediate] :
       zip(Chosen.Signature->params(), Chosen.Immediates))
    Args.push_back(Immediate ? nullptr : value(Parameter, Depth));
  return Chosen.call(B, Args);
}

Value *RandomFunctions::genericPredicate(Type *Ty, unsigned Depth) {
  unsigned Lanes = lanesPerGranule(Ty);
  if (oneIn(3)) {
    Type *From = vectorOf(B.getInt1Ty(), Lanes == 16 ? oneOf(LaneCounts) : 16);
    Value *Source = value(From, Depth + oneIn(2));
    return From == Ty
               ? Source
               : B.CreateIntrinsic(
                     Ty,
                     Lanes == 16 ? Intrinsic::aarch64_sve_convert_to_svbool
                                 : Intrinsic::aarch64_sve_convert_from_svbool,
                     Source);
  }
  if (oneIn(2)) {
    static constexpr Instruction::BinaryOps Logic[] = {
        Instruction::And, Instruction::Or, Instruction::Xor};
    Value *Left = value(Ty, Depth), *Right = value(Ty, Depth);
    return B.CreateBinOp(oneOf(Logic), Left, Right);
  }
  Type *Of = dataType(Lanes);
  Value *Left = value(Of, Depth), *Right = value(Of, Depth);
  if (oneIn(4)) {
    // A mask that travels as a vector of two constants.
    Value *Mask = value(Ty, Depth), *Other = constantOf(Of, Random.lane(Of));
    Right = constantOf(Of, Random.lane(Of));
    Left = oneIn(2) ? B.CreateSelect(Mask, Right, Other)
                    : B.CreateSelect(Mask, Other, Right);
  }
  unsigned Test = Of->isFPOrFPVectorTy() ? CmpInst::FCMP_OEQ + Random.below(14)
                                         : CmpInst::ICMP_EQ + Random.below(10);
  return B.CreateCmp(CmpInst::Predicate(Test), Left, Right);
}

Value *RandomFunctions::generic(Type *Ty, unsigned Depth) {
  unsigned Lanes = lanesPerGranule(Ty);
  if (oneIn(4)) {
    Value *Mask = value(vectorOf(B.getInt1Ty(), Lanes), Depth),
          *Active = value(Ty, Depth), *Inactive = value(Ty, Depth);
    return B.CreateSelect(Mask, Active, Inactive);
  }
  if (isPredicate(Ty))
    return genericPredicate(Ty, Depth);
  if (oneIn(8))
    return B.CreateVectorSplat(ElementCount::getScalable(Lanes),
                               value(Ty->getScalarType(), Depth));
  if (oneIn(6) && Ty->getPrimitiveSizeInBits().getKnownMinValue() == 128)
    return B.CreateBitCast(
        value(dataType(oneIn(2) ? Lanes : oneOf(LaneCounts)), Depth), Ty);
  using I = Instruction;
  static constexpr I::BinaryOps Whole[] = {I::Add, I::Sub,  I::Mul,
                                           I::And, I::Or,   I::Xor,
                                           I::Shl, I::LShr, I::AShr},
                                Real[] = {I::FAdd, I::FSub, I::FMul, I::FDiv};
  Value *Left = value(Ty, Depth), *Right = value(Ty, Depth);
  return B.CreateBinOp(Ty->isFPOrFPVectorTy() ? oneOf(Real) : oneOf(Whole),
                       Left, Right);
}

Value *RandomFunctions::value(Type *Ty, unsigned Depth) {
  if (!Made[Ty].empty() && oneIn(3))
    return oneOf(Made[Ty]);
  bool OnTopic = isPredicate(Ty) == (About == Predicates);
  if (!Depth || Random.below(8) < (OnTopic ? 1 : 5))
    return leaf(Ty);
  Value *New = Ty->isVectorTy() && oneIn(isPredicate(Ty) ? 2 : 4)
                   ? generic(Ty, Depth - 1)
                   : call(Ty, Depth - 1);
  Made[Ty].push_back(New);
  return New;
}

Function &RandomFunctions::next(Topic NewTopic) {
  if (Current)
    Current->eraseFromParent();
  About = NewTopic;
  Made.clear();
  unsigned Lanes = oneOf(LaneCounts);
  Type *Ty =
      About == Predicates ? vectorOf(B.getInt1Ty(), Lanes) : dataType(Lanes);
  Current = Function::Create(FunctionType::get(Ty, Parameters, false),
                             Function::ExternalLinkage, "f", M);
  B.SetInsertPoint(BasicBlock::Create(Context, "", Current));
  // Several expressions, so that they share parts.
  constexpr unsigned Depth = 3;
  value(Ty, Depth);
  value(Ty, Depth);
  B.CreateRet(value(Ty, Depth));
  return *Current;
}

} // namespace svefold
