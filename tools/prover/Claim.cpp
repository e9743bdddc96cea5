#include "tools/prover/Claim.h"
#include "intrinsics/Operation.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/FMF.h"
#include <map>

using namespace llvm;

namespace svefold {

std::vector<bool> Claim::liveSteps() const {
  std::vector<bool> Live(P.Steps.size());
  Live[Target] = Live[Source.value_or(Target)] = true;
  for (unsigned Root : concat<const unsigned>(Assumptions, Goals))
    Live[Root] = true;
  for (const Use &U : Uses)
    for (unsigned Operand : U.Operands)
      Live[Operand] = true;
  for (unsigned I = P.Steps.size(); I--;)
    if (Live[I])
      for (unsigned Arg : P.Steps[I].Args)
        Live[Arg] = true;
  return Live;
}

bool Claim::isLaneWise() const {
  for (auto [S, Live] : zip(P.Steps, liveSteps()))
    if (Live && S.Kind == Step::Apply && !primitive(S.Op).LaneWise)
      return false;
  return true;
}

bool Claim::mayBePoison(unsigned Index) const {
  // Without a select, poison in an input is poison in the source.
  return !IsConstant[Index] && !P.type(Index)->isIntOrIntVectorTy(1) &&
         any_of(Uses, [](const Use &U) {
           return U.InPattern && U.Kind->Id == RowId::Sel;
         });
}

static unsigned compare(Program &P, Prim Op, unsigned A, unsigned B) {
  return P.apply(Op, shapeType('P', P.type(A)), {A, B});
}

static unsigned condition(Program &P, const Term &T,
                          ArrayRef<unsigned> Variables) {
  return P.term(T, Type::getInt1Ty(P.type(0)->getContext()), Variables);
}

static unsigned literal(Program &P, Type *Ty, const APFloat &Value) {
  return P.literal(Ty, Value.bitcastToAPInt().getZExtValue());
}

/// The bits of step \p X, with one NaN for all, and one zero if so asked.
static unsigned canonicalBits(Program &P, unsigned X, bool OneZero) {
  Type *Ty = P.type(X);
  if (!Ty->isFPOrFPVectorTy())
    return X;
  auto Replace = [&](Prim Test, unsigned Other, unsigned With) {
    X = P.apply(Prim::P_select, Ty, {compare(P, Test, X, Other), With, X});
  };
  Replace(
      Prim::P_uno, X,
      literal(P, Ty, APFloat::getQNaN(Ty->getScalarType()->getFltSemantics())));
  if (OneZero) {
    unsigned Zero = P.literal(Ty, 0);
    Replace(Prim::P_oeq, Zero, Zero);
  }
  return P.apply(Prim::P_bitcast,
                 Ty->getWithNewType(Type::getIntNTy(Ty->getContext(),
                                                    Ty->getScalarSizeInBits())),
                 X);
}

void requireEqual(Claim &C, unsigned Source, unsigned Target, bool OneZero) {
  C.Source = Source;
  C.Target = Target;
  if (C.OverReals && C.P.type(Source)->isFPOrFPVectorTy()) {
    C.Goals.push_back(compare(C.P, Prim::P_oeq, Source, Target));
    return;
  }
  Source = canonicalBits(C.P, Source, OneZero);
  Target = canonicalBits(C.P, Target, OneZero);
  C.Goals.push_back(compare(C.P, Prim::P_eq, Source, Target));
}

/// `nnan` and `ninf` are promises about the pattern's operations, which the
/// result's operations inherit and so must keep.
static void addFlagPromises(Claim &C, unsigned Flags) {
  for (const Claim::Use &U : C.Uses) {
    SmallVector<unsigned, 4> Values = U.Operands;
    Values.push_back(U.Result);
    auto &Promises = U.InPattern ? C.Assumptions : C.Goals;
    for (unsigned X : Values) {
      Type *Ty = C.P.type(X);
      if (!Ty->isFPOrFPVectorTy() || !Operation{U.Kind, Ty}.isFloatArithmetic())
        continue;
      if (Flags & FastMathFlags::NoNaNs)
        Promises.push_back(compare(C.P, Prim::P_oeq, X, X));
      if (Flags & FastMathFlags::NoInfs) {
        unsigned Size = C.P.apply(Prim::P_fabs, Ty, X);
        APFloat Inf = APFloat::getInf(Ty->getScalarType()->getFltSemantics());
        Promises.push_back(
            compare(C.P, Prim::P_une, Size, literal(C.P, Ty, Inf)));
      }
    }
  }
}

namespace {
/// One way to call a row.
struct Signature {
  Type *Principal, *Result;
  SmallVector<Type *, 4> Operands;
};

using TypedTerm = std::pair<const Term *, Type *>;

/// A type for each part of a pattern.
struct PatternTyping {
  SmallVector<Type *, 6> Variables;
  SmallVector<bool, 4> IsConstant;
  std::map<TypedTerm, Signature> Rows;
};
} // namespace

static std::vector<Signature> signaturesOf(const Row &R, LLVMContext &Context) {
  std::vector<Signature> All;
  for (MVT Listed : R.Types)
    for (StringRef Shape : split(R.Shapes, ' ')) {
      Type *T = typeOf(Listed, Context);
      Signature &S = All.emplace_back(Signature{T, shapeType(Shape[0], T), {}});
      for (char Letter : Shape.drop_front())
        S.Operands.push_back(shapeType(Letter, T));
    }
  return All;
}

/// Appends to \p Found each way of typing the \p Open parts. A null type is
/// any.
static void enumerateTypings(SmallVector<TypedTerm, 8> Open,
                             PatternTyping Known, LLVMContext &Context,
                             std::vector<PatternTyping> &Found) {
  while (!Open.empty()) {
    auto [T, Ty] = Open.pop_back_val();
    if (T->isVariable()) {
      Type *Bound = std::exchange(Known.Variables[T->Value], Ty);
      Known.IsConstant[T->Value] = T->Kind == Term::Constant;
      if (Bound && Bound != Ty)
        return;
    } else if (T->Kind == Term::Row && !Known.Rows.count({T, Ty})) {
      for (const Signature &S : signaturesOf(row(T->rowId()), Context)) {
        if (Ty && S.Result != Ty)
          continue;
        Known.Rows[{T, Ty}] = S;
        SmallVector<TypedTerm, 8> Rest = Open;
        for (auto [I, Operand] : enumerate(S.Operands))
          Rest.push_back({&T->arg(I), Operand});
        enumerateTypings(Rest, Known, Context, Found);
      }
      return;
    }
  }
  Found.push_back(std::move(Known));
}

/// The variables' names, in the order in which the pattern binds them.
static SmallVector<std::string, 4> variableNames(StringRef Pattern) {
  SmallVector<std::string, 4> Names;
  SmallVector<StringRef, 4> Seen;
  for (size_t At = 0; (At = Pattern.find('$', At)) != StringRef::npos; ++At) {
    StringRef Name = Pattern.substr(At).take_while(
        [](char C) { return C == '$' || C == '_' || isAlnum(C); });
    if (is_contained(Seen, Name))
      continue;
    Seen.push_back(Name);
    if (!Pattern.take_front(At).ends_with("):"))
      Names.push_back(Name.str());
  }
  return Names;
}

namespace {
class RuleClaimBuilder {
public:
  RuleClaimBuilder(const Rule &R, const PatternTyping &Types)
      : R(R), Types(Types) {}
  std::optional<Claim> run();

private:
  unsigned pattern(const Term &T, Type *Ty);
  std::optional<unsigned> result(const Term &T, Type *Ty);
  unsigned use(const Term &T, Type *Ty, ArrayRef<unsigned> Operands,
               bool InPattern);

  const Rule &R;
  const PatternTyping &Types;
  Claim C;
  /// Each variable as it was matched, and with each `imm` as a scalar.
  SmallVector<unsigned, 6> Variables, Inputs;
  std::map<TypedTerm, unsigned> Built;
};
} // namespace

unsigned RuleClaimBuilder::use(const Term &T, Type *Ty,
                               ArrayRef<unsigned> Operands, bool InPattern) {
  const Row &Kind = row(T.rowId());
  unsigned Result = C.P.term(*Kind.Meaning, Ty, Operands);
  // An immediate out of range would crash the back end.
  if (Kind.Requires)
    (InPattern ? C.Assumptions : C.Goals)
        .push_back(condition(C.P, *Kind.Requires, Operands));
  C.Uses.push_back(
      {&Kind, Result, SmallVector<unsigned, 4>(Operands), InPattern});
  return Built[{&T, Ty}] = Result;
}

unsigned RuleClaimBuilder::pattern(const Term &T, Type *Ty) {
  if (T.Kind != Term::Row)
    return C.P.term(T, Ty, Variables);
  if (auto It = Built.find({&T, Ty}); It != Built.end())
    return It->second;
  const Signature &S = Types.Rows.at({&T, Ty});
  SmallVector<unsigned, 4> Operands;
  for (auto [I, Operand] : enumerate(S.Operands))
    Operands.push_back(pattern(T.arg(I), Operand));
  return use(T, S.Result, Operands, /*InPattern=*/true);
}

std::optional<unsigned> RuleClaimBuilder::result(const Term &T, Type *Ty) {
  if (T.Kind != Term::Row) {
    // As in the engine, primitives read constants as scalars.
    unsigned Index = C.P.term(T, Ty, T.isVariable() ? Variables : Inputs);
    return C.P.type(Index) == Ty ? std::optional(Index) : std::nullopt;
  }
  if (auto It = Built.find({&T, Ty}); It != Built.end())
    return It->second;
  for (const Signature &S : signaturesOf(row(T.rowId()), Ty->getContext())) {
    if (S.Result != Ty)
      continue;
    SmallVector<unsigned, 4> Operands;
    for (auto [I, Operand] : enumerate(S.Operands))
      if (std::optional<unsigned> Index = result(T.arg(I), Operand))
        Operands.push_back(*Index);
    if (Operands.size() == T.NumArgs)
      return use(T, Ty, Operands, /*InPattern=*/false);
  }
  return std::nullopt;
}

std::optional<Claim> RuleClaimBuilder::run() {
  C.At = Types.Rows.at({R.Pattern, nullptr}).Principal;
  C.Names = variableNames(R.Info.Pattern);
  C.IsConstant = Types.IsConstant;
  C.FastMath = R.FastMath;
  C.OverReals =
      R.FastMath & (FastMathFlags::AllowReassoc | FastMathFlags::AllowContract |
                    FastMathFlags::AllowReciprocal);
  for (auto [Ty, IsConstant] : zip(Types.Variables, C.IsConstant))
    Inputs.push_back(C.P.input(IsConstant ? Ty->getScalarType() : Ty));
  for (auto [Ty, Input] : zip(Types.Variables, Inputs))
    Variables.push_back(
        C.P.type(Input) == Ty ? Input : C.P.apply(Prim::P_splat, Ty, Input));

  unsigned Source = pattern(*R.Pattern, nullptr);
  std::optional<unsigned> Target = result(*R.Result, C.P.type(Source));
  if (!Target)
    return std::nullopt;
  if (R.Condition)
    C.Assumptions.push_back(condition(C.P, *R.Condition, Variables));
  requireEqual(C, Source, *Target, R.FastMath & FastMathFlags::NoSignedZeros);
  if (!C.OverReals)
    addFlagPromises(C, R.FastMath);
  return C;
}

Subject subjectOf(const Rule &R, LLVMContext &Context) {
  PatternTyping Unknown;
  Unknown.Variables.resize(R.NumVariables);
  Unknown.IsConstant.resize(R.NumVariables);
  std::vector<PatternTyping> Typings;
  enumerateTypings({{R.Pattern, nullptr}}, Unknown, Context, Typings);

  Subject Made{R.Info.Name.str(), R.Info.Group.str(), {}};
  for (const PatternTyping &Types : Typings)
    if (std::optional<Claim> C = RuleClaimBuilder(R, Types).run())
      Made.Claims.push_back(std::move(*C));
  return Made;
}

static bool touchesMemory(const Term &Meaning) {
  SetVector<const Term *> Parts;
  Parts.insert(&Meaning);
  for (size_t At = 0; At < Parts.size(); ++At)
    for (unsigned I = 0; I < Parts[At]->NumArgs; ++I)
      Parts.insert(&Parts[At]->arg(I));
  return any_of(Parts, [](const Term *T) {
    return T->is(Prim::P_load) || T->is(Prim::P_store);
  });
}

/// That the inactive lanes of the vector operands may hold anything.
static Claim maskedClaim(const Row &R, const Signature &S) {
  Claim C;
  C.At = S.Principal;
  auto Input = [&](Type *Ty, std::string Name) {
    C.Names.push_back(std::move(Name));
    C.IsConstant.push_back(false);
    return C.P.input(Ty);
  };
  SmallVector<unsigned, 4> Operands, Others;
  for (Type *Ty : S.Operands)
    Operands.push_back(Input(Ty, {'$', char('a' + Operands.size())}));
  for (Type *Ty : S.Operands)
    Others.push_back(Input(Ty, {'$', char('A' + Others.size())}));
  unsigned Predicate = Operands[R.shape().find('P') - 1];
  for (auto [Own, Other] : zip(Operands, Others))
    Other =
        Own == Predicate || !C.P.type(Own)->isVectorTy()
            ? Own
            : C.P.apply(Prim::P_select, C.P.type(Own), {Predicate, Own, Other});
  unsigned Source = C.P.term(*R.Meaning, S.Result, Operands);
  requireEqual(C, Source, C.P.term(*R.Meaning, S.Result, Others));
  return C;
}

std::vector<Subject> subjectsOf(const Row &R, LLVMContext &Context) {
  // An access is only as defined as its address.
  if (!R.Meaning || touchesMemory(*R.Meaning))
    return {};
  Subject Total{R.Name.str() + ".total", "rows", {}},
      Generic{R.Name.str() + ".generic", "rows", {}},
      Commutes{R.Name.str() + ".commutes", "rows", {}},
      Masked{R.Name.str() + ".masked", "rows", {}},
      Conjoins{R.Name.str() + ".conjoins", "rows", {}};
  for (const Signature &S : signaturesOf(R, Context)) {
    Claim Base;
    Base.At = S.Principal;
    SmallVector<unsigned, 6> Operands;
    for (Type *Ty : S.Operands) {
      Base.Names.push_back({'$', char('a' + Operands.size())});
      Base.IsConstant.push_back(false);
      Operands.push_back(
          Base.P.input(Ty->isPointerTy() ? Type::getInt64Ty(Context) : Ty));
    }
    unsigned Meaning = Base.Target =
        Base.P.term(*R.Meaning, S.Result, Operands);
    if (R.Requires)
      Base.Assumptions.push_back(condition(Base.P, *R.Requires, Operands));
    Total.Claims.push_back(Base);

    if (R.Generic) {
      Claim Matched = Base;
      unsigned Lowered = Matched.P.term(*R.Generic, S.Result, Operands);
      Claim Lowering = Matched;
      requireEqual(Matched, Lowered, Meaning);
      requireEqual(Lowering, Meaning, Lowered);
      if (R.LowerIf)
        Lowering.Assumptions.push_back(
            condition(Lowering.P, *R.LowerIf, Operands));
      Generic.Claims.insert(Generic.Claims.end(), {Matched, Lowering});
    }
    if (R.Masked)
      Masked.Claims.push_back(maskedClaim(R, S));
    if (R.Conjoins) {
      Claim Joined = Base;
      unsigned Both = Joined.P.apply(Prim::P_and, S.Principal, Operands);
      requireEqual(Joined, Meaning,
                   Joined.P.term(*R.Meaning, S.Result, {Both, Both}));
      Conjoins.Claims.push_back(Joined);
    }
    if (R.Commutes) {
      std::swap(Operands.back(), Operands.end()[-2]);
      requireEqual(Base, Meaning, Base.P.term(*R.Meaning, S.Result, Operands));
      Commutes.Claims.push_back(Base);
    }
  }
  std::vector<Subject> All = {Total,  Generic,  Commutes,
                              Masked, Conjoins, formsOf(R, Context)};
  erase_if(All, [](const Subject &S) { return S.Claims.empty(); });
  return All;
}

} // namespace svefold
