// Describes a call, or the generic IR that a row lowers to, as an Operation.

#include "intrinsics/Operation.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/OperationCache.h"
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

static std::optional<Operation> matchAfresh(Instruction *I) {
  auto *Call = dyn_cast<CallInst>(I);
  const Form *F = Call ? formOf(*Call) : nullptr;
  std::optional<Operation> Op = F ? matchCall(*Call, *F)
                                : isa<ScalableVectorType>(I->getType())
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

static bool mayBeOperation(const Value *V) {
  return isa<CallInst>(V) ||
         (isa<Instruction>(V) && isa<ScalableVectorType>(V->getType()));
}

void OperationCache::describe(Instruction &I) {
  // A splat's scalar is no operand of its own, and could change unnoticed.
  if (mayBeOperation(&I) && !isa<ShuffleVectorInst>(I))
    if (auto [Entry, IsNew] = Entries.try_emplace(&I); IsNew)
      Entry->second = matchAfresh(&I);
}

[[maybe_unused]] static bool areSame(const std::optional<Operation> &A,
                                     const std::optional<Operation> &B) {
  return A && B ? std::tie(A->Kind, A->Operands, A->Predicate, A->Inactive) ==
                      std::tie(B->Kind, B->Operands, B->Predicate, B->Inactive)
                : !A && !B;
}

std::optional<Operation> matchOperation(Value *V) {
  if (!mayBeOperation(V))
    return std::nullopt;
  auto *I = cast<Instruction>(V);
  const std::optional<Operation> *Known = OperationCache::lookup(*I);
  assert((!Known || areSame(*Known, matchAfresh(I))) &&
         "an instruction changed behind the cache");
  return Known ? *Known : matchAfresh(I);
}

std::optional<Operation> matchOperation(Value *V, RowId Id) {
  const auto *Call = dyn_cast<CallInst>(V);
  const Form *F = Call ? formOf(*Call) : nullptr;
  if (F ? F->Of != Id : !row(Id).Generic)
    return std::nullopt;
  std::optional<Operation> Op = matchOperation(V);
  if (Op && !Op->is(Id))
    Op.reset();
  return Op;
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

} // namespace svefold
