// Types a term of the table's language, and flattens it into steps.

#include "intrinsics/Program.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/DenseMap.h"

using namespace llvm;

namespace svefold {

static Type *withLanes(Type *Ty, unsigned Lanes) {
  return Lanes ? vectorOf(Ty->getScalarType(), Lanes) : Ty->getScalarType();
}

static Type *resized(Type *Ty, unsigned Bits) {
  LLVMContext &Context = Ty->getContext();
  if (!Ty->isFPOrFPVectorTy())
    return Ty->getWithNewType(Type::getIntNTy(Context, Bits));
  return Ty->getWithNewType(typeOf(MVT::getFloatingPointVT(Bits), Context));
}

static uint64_t realBits(APFloat Value, Type *Ty) {
  bool Inexact;
  Value.convert(Ty->getScalarType()->getFltSemantics(),
                APFloat::rmNearestTiesToEven, &Inexact);
  return Value.bitcastToAPInt().getZExtValue();
}

namespace {
/// Infers the types of one term's parts and appends their steps.
class Instantiator {
public:
  Instantiator(Program &P, Type *Result, ArrayRef<unsigned> Variables)
      : P(P), Result(Result), Variables(Variables) {}

  /// \p Hint is the type that \p T takes if it is untyped.
  unsigned value(const Term &T, Type *Hint = nullptr);

private:
  Type *type(const Term &T);
  unsigned compute(const Term &T, Type *Hint);
  unsigned number(int64_t Value, Type *Ty);
  unsigned namedLiteral(const Term &T, Type *Ty);
  unsigned laneWise(const Term &T, Type *Hint);
  unsigned acrossLanes(const Term &T);
  unsigned broadcast(unsigned Index, unsigned Lanes);
  Type *int64() const { return Type::getInt64Ty(Result->getContext()); }

  Program &P;
  Type *Result;
  ArrayRef<unsigned> Variables;
  SmallDenseMap<std::pair<const Term *, Type *>, unsigned, 16> Done;
};
} // namespace

Type *Instantiator::type(const Term &T) {
  if (T.Kind == Term::Type)
    return typeOf(MVT::SimpleValueType(T.Value), Result->getContext());
  if (T.Kind != Term::Primitive)
    return P.type(value(T));
  switch (primitive(T.prim()).Types) {
  case Typing::ResultType:
    return Result->isStructTy() ? Result->getStructElementType(0) : Result;
  case Typing::WideType:
    return resized(type(T.arg(0)), type(T.arg(0))->getScalarSizeInBits() * 2);
  case Typing::NarrowType:
    return resized(type(T.arg(0)), type(T.arg(0))->getScalarSizeInBits() / 2);
  case Typing::IntegerType: {
    Type *Ty = type(T.arg(0));
    return Ty->getWithNewType(
        Type::getIntNTy(Ty->getContext(), Ty->getScalarSizeInBits()));
  }
  case Typing::ContainerType:
    return shapeType('C', type(T.arg(0)));
  default:
    return P.type(value(T));
  }
}

unsigned Instantiator::value(const Term &T, Type *Hint) {
  if (T.isVariable())
    return Variables[T.Value];
  Hint = !T.Untyped ? nullptr : Hint ? Hint->getScalarType() : int64();
  if (auto It = Done.find({&T, Hint}); It != Done.end())
    return It->second;
  unsigned Index = compute(T, Hint);
  return Done[{&T, Hint}] = Index;
}

unsigned Instantiator::number(int64_t Value, Type *Ty) {
  return P.literal(Ty, Ty->isFloatingPointTy()
                           ? realBits(APFloat(double(Value)), Ty)
                           : uint64_t(Value));
}

unsigned Instantiator::namedLiteral(const Term &T, Type *Ty) {
  unsigned Bits = Ty->getScalarSizeInBits();
  switch (T.prim()) {
  case Prim::P_width:
    return number(Bits, Ty);
  case Prim::P_intmin:
    return number(minIntN(Bits), Ty);
  case Prim::P_intmax:
    return number(maxIntN(Bits), Ty);
  case Prim::P_bitsof:
    return number(type(T.arg(0))->getScalarSizeInBits(), Ty);
  default:
    return number(lanesPerGranule(type(T.arg(0))), Ty);
  }
}

unsigned Instantiator::broadcast(unsigned Index, unsigned Lanes) {
  if (!Lanes || P.type(Index)->isVectorTy())
    return Index;
  Type *Ty = vectorOf(P.type(Index), Lanes);
  if (P.Steps[Index].Kind == Step::Literal)
    return P.literal(Ty, P.Steps[Index].Value);
  return P.apply(Prim::P_splat, Ty, Index);
}

unsigned Instantiator::laneWise(const Term &T, Type *Hint) {
  Typing Rule = primitive(T.prim()).Types;
  unsigned FirstData = Rule == Typing::Select;
  for (unsigned I = T.NumArgs; I-- > FirstData;)
    if (!T.arg(I).Untyped)
      Hint = P.type(value(T.arg(I)));

  SmallVector<unsigned, 3> Args;
  unsigned Lanes = 0;
  for (unsigned I = 0; I < T.NumArgs; ++I) {
    Args.push_back(value(T.arg(I), Hint));
    Lanes = std::max(Lanes, lanesPerGranule(P.type(Args.back())));
  }
  for (unsigned &Arg : Args)
    Arg = broadcast(Arg, Lanes);

  Type *Ty = P.type(Args.back());
  for (unsigned Arg : drop_begin(Args, FirstData))
    if (P.type(Arg) != Ty || lanesPerGranule(P.type(Args[0])) != Lanes)
      reportFatalInternalError("svefold: mismatched types in " +
                               primitive(T.prim()).Name);
  return P.apply(T.prim(), Rule == Typing::Compare ? shapeType('P', Ty) : Ty,
                 Args);
}

unsigned Instantiator::acrossLanes(const Term &T) {
  Prim Op = T.prim();
  Typing Rule = primitive(Op).Types;
  if (Rule == Typing::Count)
    return P.apply(Op, int64(), {});
  if (Rule == Typing::Iota)
    return P.apply(
        Op, withLanes(type(T.arg(1)), lanesPerGranule(type(T.arg(0)))), {});

  unsigned First = value(T.arg(0));
  Type *Ty = P.type(First);
  unsigned Lanes = lanesPerGranule(Ty);
  switch (Rule) {
  case Typing::Reinterpret: {
    Type *To = type(T.arg(1));
    To = withLanes(To, Lanes * Ty->getScalarSizeInBits() /
                           To->getScalarSizeInBits());
    return To == Ty ? First : P.apply(Op, To, First);
  }
  case Typing::Half:
    return P.apply(Op, withLanes(Ty, Lanes / 2), First);
  case Typing::Double:
    return P.apply(Op, withLanes(Ty, Lanes * 2),
                   {First, broadcast(value(T.arg(1), Ty), Lanes)});
  case Typing::Permute: {
    unsigned Indices = value(T.arg(1));
    return P.apply(Op, withLanes(Ty, lanesPerGranule(P.type(Indices))),
                   {First, Indices});
  }
  case Typing::Load: {
    unsigned Mask = value(T.arg(1));
    return P.apply(Op, withLanes(type(T.arg(2)), lanesPerGranule(P.type(Mask))),
                   {First, Mask});
  }
  default:
    break;
  }
  SmallVector<unsigned, 3> Args = {First};
  for (unsigned I = 1; I < T.NumArgs; ++I)
    Args.push_back(value(T.arg(I)));
  if (Rule == Typing::Address)
    return P.apply(Op, P.type(Args.back())->getWithNewType(shapeType('*', Ty)),
                   Args);
  if (Rule == Typing::Tuple)
    return P.apply(Op, shapeType(char('0' + Args.size()), Ty), Args);
  return P.apply(Op,
                 Rule == Typing::Store     ? Type::getVoidTy(Ty->getContext())
                 : Rule == Typing::Element ? Ty->getScalarType()
                                           : Ty,
                 Args);
}

unsigned Instantiator::compute(const Term &T, Type *Hint) {
  if (T.Kind == Term::Integer)
    return number(int64_t(T.Value), Hint);
  if (T.Kind == Term::Real)
    return P.literal(Hint, realBits(APFloat(bit_cast<double>(T.Value)), Hint));

  switch (primitive(T.prim()).Types) {
  case Typing::Literal:
    return namedLiteral(T, Hint);
  case Typing::Same:
  case Typing::Compare:
  case Typing::Select:
    return laneWise(T, Hint);
  case Typing::Cast: {
    Type *To = type(T.arg(1))->getScalarType();
    unsigned From = value(T.arg(0), To);
    To = P.type(From)->getWithNewType(To);
    return To == P.type(From) ? From : P.apply(T.prim(), To, From);
  }
  case Typing::Splat: {
    Type *Like = type(T.arg(1));
    return broadcast(value(T.arg(0), Like), lanesPerGranule(Like));
  }
  default:
    return acrossLanes(T);
  }
}

unsigned Program::input(Type *Ty) {
  Steps.push_back({Step::Input, {}, Ty, {}, NumInputs++});
  return Steps.size() - 1;
}

unsigned Program::literal(Type *Ty, uint64_t Bits) {
  Steps.push_back(
      {Step::Literal, {}, Ty, {}, Bits & maxUIntN(Ty->getScalarSizeInBits())});
  return Steps.size() - 1;
}

unsigned Program::apply(Prim Op, Type *Ty, ArrayRef<unsigned> Args) {
  assert(all_of(Args, [&](unsigned Arg) { return Arg < Steps.size(); }) &&
         "a step may only use earlier steps");
  Steps.push_back({Step::Apply, Op, Ty, SmallVector<unsigned, 3>(Args)});
  return Steps.size() - 1;
}

unsigned Program::term(const Term &Body, Type *Result,
                       ArrayRef<unsigned> Variables) {
  unsigned Index = Instantiator(*this, Result, Variables).value(Body, Result);
  if (Result->isVectorTy() && type(Index) == Result->getScalarType())
    return apply(Prim::P_splat, Result, Index);
  return Index;
}

bool Program::uses(Prim Op) const {
  return any_of(Steps, [&](const Step &S) {
    return S.Kind == Step::Apply && S.Op == Op;
  });
}

Program Program::forTerm(const Term &Body, Type *Result,
                         ArrayRef<Type *> Inputs) {
  Program P;
  SmallVector<unsigned, 6> Variables;
  for (Type *Ty : Inputs)
    Variables.push_back(P.input(Ty));
  P.Result = P.term(Body, Result, Variables);
  return P;
}

Program Program::forCall(const Form &F, FunctionType *Signature) {
  Program P;
  SmallVector<unsigned, 6> Operands(F.row().numOperands());
  for (auto [Letter, Ty] : zip(F.Layout, Signature->params())) {
    unsigned Input = P.input(Ty);
    if (Letter != 'p' && Letter != 'i')
      Operands[Letter - 'a'] = Input;
  }
  Type *Ty = Signature->getReturnType();
  P.Result = P.term(*F.row().Meaning, Ty, Operands);
  if (F.Inactive != InactiveLanes::Kept && F.Inactive != InactiveLanes::Zero)
    return P;

  unsigned Predicate = F.Layout.find('p');
  unsigned Inactive =
      F.Inactive == InactiveLanes::Kept ? F.keptArgument() : P.literal(Ty, 0);
  if (lanesPerGranule(P.type(Predicate)) == lanesPerGranule(Ty)) {
    P.Result = P.apply(Prim::P_select, Ty, {Predicate, P.Result, Inactive});
    return P;
  }
  // A narrowing convert's predicate governs whole containers.
  Type *Container = shapeType('C', P.type(Predicate));
  unsigned Active = P.apply(Prim::P_reinterpret, Container, P.Result);
  Inactive = P.apply(Prim::P_reinterpret, Container, Inactive);
  P.Result = P.apply(
      Prim::P_reinterpret, Ty,
      P.apply(Prim::P_select, Container, {Predicate, Active, Inactive}));
  return P;
}

} // namespace svefold
