#include "intrinsics/Operation.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/StandIns.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace svefold {

/// How many selects and merges insideOf and outsideOf look through.
static constexpr unsigned MaxChain = 8;

SmallVector<Type *, 6> typesOf(ArrayRef<Value *> Values) {
  return map_to_vector<6>(Values, [](Value *V) { return V->getType(); });
}

bool Operation::isFloatArithmetic() const {
  // A row that only moves lanes takes integers too.
  auto IsFloat = [](Type *T) { return T->isFPOrFPVectorTy(); };
  return (IsFloat(Ty) || any_of(typesOf(Operands), IsFloat)) &&
         !(any_of(Kind->Types, [](MVT T) { return T.isInteger(); }) &&
           any_of(Kind->Types, [](MVT T) { return T.isFloatingPoint(); }));
}

static std::optional<Operation> matchCall(CallBase &Call, const Form &F) {
  std::optional<Operation> Matched(std::in_place);
  Operation &Op = *Matched;
  Op.Kind = &F.row();
  Op.Ty = Call.getType();
  Op.IsCall = true;
  Op.Operands.resize(Op.Kind->numOperands());
  const Use *Arg = Call.arg_begin();
  for (char Letter : F.Layout) {
    if (Letter == 'p')
      Op.Predicate = *Arg;
    else if (Letter != 'i')
      Op.Operands[Letter - 'a'] = *Arg;
    ++Arg;
  }

  if (Op.Predicate && splatBits(Op.Predicate) == 1U)
    Op.Predicate = nullptr;
  else if (F.Inactive == InactiveLanes::Zero)
    Op.Inactive = Constant::getNullValue(Op.Ty);
  else if (F.Inactive == InactiveLanes::Kept &&
           !isa<UndefValue>(Call.getArgOperand(F.keptArgument())))
    Op.Inactive = Call.getArgOperand(F.keptArgument());
  return Matched;
}

/// Matches \p I against a Generic that is one primitive on operands and
/// integers.
static std::optional<Operation> matchGeneric(Instruction &I, const Row &R) {
  const Term &Generic = *R.Generic;
  SmallVector<Value *, 3> Args(I.operands());
  if (auto *Compare = dyn_cast<CmpInst>(&I)) {
    CmpInst::Predicate Wanted = primitive(Generic.prim()).Predicate;
    if (Compare->getPredicate() != Wanted) {
      if (Compare->getSwappedPredicate() != Wanted)
        return std::nullopt;
      std::swap(Args[0], Args[1]);
    }
  }
  Operation Op{&R, I.getType()};
  Op.Operands.resize(R.numOperands());
  for (unsigned At = 0; At < Generic.NumArgs; ++At) {
    const Term &Arg = Generic.arg(At);
    uint64_t Mask = maxUIntN(Args[At]->getType()->getScalarSizeInBits());
    if (Arg.isVariable())
      Op.Operands[Arg.Value] = Args[At];
    else if (Arg.Kind != Term::Integer ||
             splatBits(Args[At]) != (Arg.Value & Mask))
      return std::nullopt;
  }
  return Op;
}

static std::optional<Operation> matchGeneric(Instruction &I) {
  // Rows by opcode and callee, those with a literal (Neg, Not) first.
  static const auto Index = [] {
    DenseMap<std::pair<unsigned, Intrinsic::ID>, SmallVector<const Row *>> Rows;
    for (const Row &R : rows()) {
      if (!R.Generic || R.Generic->Kind != Term::Primitive)
        continue;
      const Primitive &P = primitive(R.Generic->prim());
      if (!P.Opcode && !P.Callee)
        continue;
      auto &Same = Rows[{P.Opcode, P.Callee}];
      Same.insert(
          R.numOperands() < R.Generic->NumArgs ? Same.begin() : Same.end(), &R);
    }
    return Rows;
  }();

  if (isa<ShuffleVectorInst>(I))
    if (Value *Scalar = getSplatValue(&I))
      return Operation{&row(RowId::Dup), I.getType(), {Scalar}};
  // InstCombine writes a select of 0 and 1, or -1, as an extension.
  if (isa<SExtInst, ZExtInst>(I) &&
      I.getOperand(0)->getType()->isIntOrIntVectorTy(1))
    return Operation{
        &row(RowId::Sel),
        I.getType(),
        {I.getOperand(0),
         ConstantInt::getSigned(I.getType(), isa<SExtInst>(I) ? -1 : 1),
         Constant::getNullValue(I.getType())}};
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  auto It =
      Index.find({Call ? 0 : I.getOpcode(), Call ? Call->getIntrinsicID() : 0});
  if (It == Index.end() ||
      (isa<SelectInst>(I) && !I.getOperand(0)->getType()->isVectorTy()))
    return std::nullopt;
  for (const Row *R : It->second)
    if (std::optional<Operation> Op = matchGeneric(I, *R))
      return Op;
  return std::nullopt;
}

std::optional<Operation> matchOperation(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  auto *Call = dyn_cast<CallInst>(V);
  const Form *F = Call ? formOf(*Call) : nullptr;
  // Every analysis comes here, so the one result is built in place.
  std::optional<Operation> Op = F ? matchCall(*Call, *F)
                                : I && isa<ScalableVectorType>(I->getType())
                                    ? matchGeneric(*I)
                                    : std::nullopt;
  if (Op && Op->Kind->fits(Op->Ty, typesOf(Op->Operands)) &&
      !(I->getFunction()->hasFnAttribute(Attribute::StrictFP) &&
        Op->isFloatArithmetic()))
    Op->Inst = I;
  else
    Op.reset();
  return Op;
}

std::optional<Operation> matchOperation(Value *V, RowId Id) {
  const auto *Call = dyn_cast<CallInst>(V);
  const Form *F = Call ? formOf(*Call) : nullptr;
  if (F ? F->Of != Id : !row(Id).Generic)
    return std::nullopt;
  std::optional<Operation> Op = matchOperation(V);
  return Op && Op->is(Id) ? Op : std::nullopt;
}

Value *insideOf(Value *V, Value *Predicate) {
  for (unsigned Depth = 0; Predicate && Depth < MaxChain; ++Depth) {
    std::optional<Operation> Select = isa<SelectInst, SExtInst, ZExtInst>(V)
                                          ? matchOperation(V)
                                          : std::nullopt;
    if (!Select)
      break;
    if (isSubset(Predicate, Select->Operands[0]))
      V = Select->Operands[1];
    else if (areDisjoint(Predicate, Select->Operands[0]))
      V = Select->Operands[2];
    else
      break;
  }
  return V;
}

Value *outsideOf(Value *V, Value *Predicate) {
  if (lanesPerGranule(V->getType()) != lanesPerGranule(Predicate->getType()))
    return V;
  for (unsigned Depth = 0; V && Depth < MaxChain; ++Depth) {
    std::optional<Operation> Op = matchOperation(V);
    if (Op && Op->is(RowId::Sel) && isSubset(Op->Operands[0], Predicate))
      V = Op->Operands[2];
    else if (Op && Op->Predicate && isSubset(Op->Predicate, Predicate))
      V = Op->Inactive;
    else
      break;
  }
  return V;
}

Value *mergeLanes(IRBuilderBase &B, Value *Predicate, Value *Active,
                  Value *Inactive) {
  if (!Predicate || !Inactive)
    return Active;
  Type *Ty = Active->getType();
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
  if (isShielded(*Call->getModule()))
    useStandIn(*Call);
  return Call;
}

} // namespace svefold
