// Matches a rule's pattern by backtracking, and builds its result with the
// root's inactive lanes.

#include "combine/Engine.h"
#include "intrinsics/Expand.h"
#include "intrinsics/analysis/Facts.h"
#include "intrinsics/analysis/Order.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace svefold {

static bool isLiteral(const Term &T, Value *V) {
  Lane Bits = splatBits(V);
  if (!Bits)
    return false;
  Type *Ty = V->getType()->getScalarType();
  if (T.Kind == Term::Integer && Ty->isIntegerTy())
    return *Bits == (T.Value & maxUIntN(Ty->getIntegerBitWidth()));
  return evaluate(Program::forTerm(T, Ty, {}), {}, 1) == LaneValues{Bits};
}

static bool anyRow(const Term &T, function_ref<bool(const Row &)> Test) {
  if (T.Kind != Term::Row)
    return false;
  for (unsigned I = 0; I < T.NumArgs; ++I)
    if (anyRow(T.arg(I), Test))
      return true;
  return Test(row(T.rowId()));
}

static FastMathFlags flagsOf(const Instruction &I) {
  return isa<FPMathOperator>(I) ? I.getFastMathFlags() : FastMathFlags();
}

static bool hasFlags(FastMathFlags Have, unsigned Need) {
  using F = FastMathFlags;
  unsigned Mask = (Have.allowReassoc() ? F::AllowReassoc : 0) |
                  (Have.noNaNs() ? F::NoNaNs : 0) |
                  (Have.noInfs() ? F::NoInfs : 0) |
                  (Have.noSignedZeros() ? F::NoSignedZeros : 0) |
                  (Have.allowReciprocal() ? F::AllowReciprocal : 0) |
                  (Have.allowContract() ? F::AllowContract : 0);
  return !(Need & ~Mask);
}

namespace {
class Application {
public:
  Application(const Rule &R, const Operation &Root, Site &At, Value *Demanded)
      : R(R), Root(Root), At(At), Demanded(Demanded),
        Variables(R.NumVariables) {
    auto Crosses = [](const Row &Used) { return !Used.LaneWise; };
    LaneWise = !anyRow(*R.Pattern, Crosses) && !anyRow(*R.Result, Crosses);
  }
  Value *run();

private:
  /// The rest of the match. Calling it from inside lets a failure backtrack
  /// into an earlier choice of operand order.
  using Rest = function_ref<bool()>;
  bool match(const Term &T, Value *V, Value *Active, Rest Then);
  bool matchRow(const Term &T, const Operation &Op, Value *Active, Rest Then);
  bool matchOperands(const Term &T, ArrayRef<Value *> Operands, unsigned From,
                     Value *Active, Rest Then);
  bool accept();

  Value *build(const Term &T, Type *Ty, Value *Active, Value *Inactive);
  Value *compute(const Term &T, Type *Ty);
  Value *matched(const Term &T, Value *Active) const;
  Type *typeOf(const Term &T) const;
  std::optional<unsigned> keeper(const Term &T, Value *Inactive) const;

  struct Subtree {
    const Term *Pattern;
    Value *Is, *Active;
  };

  const Rule &R;
  const Operation &Root;
  Site &At;
  /// The lanes in which the rule must hold; null for all.
  Value *Demanded;
  SmallVector<Value *, 6> Variables;
  /// No variable is read across lanes, so its other lanes do not matter.
  bool LaneWise;
  SmallVector<const Operation *, 6> Parts;
  SmallVector<Subtree, 6> Subtrees;
};
} // namespace

bool Application::match(const Term &T, Value *V, Value *Active, Rest Then) {
  if (Active &&
      lanesPerGranule(Active->getType()) != lanesPerGranule(V->getType()))
    Active = nullptr;
  if (LaneWise || !T.isVariable())
    V = insideOf(V, Active);
  if (T.isVariable()) {
    Value *&Bound = Variables[T.Value];
    if (Bound)
      return Bound == V && Then();
    if (V == &At.Inst || (T.Kind == Term::Constant && !splatBits(V)))
      return false;
    Bound = V;
    if (Then())
      return true;
    Bound = nullptr;
    return false;
  }
  if (T.Kind != Term::Row)
    return isLiteral(T, V) && Then();
  if (Lane Bits = T.rowId() == RowId::Dup ? splatBits(V) : Lane())
    return match(T.arg(0), constantOf(V->getType()->getScalarType(), *Bits),
                 nullptr, Then);
  std::optional<Operation> Op = matchOperation(V, T.rowId());
  return Op && isSubset(Active, Op->Predicate) &&
         matchRow(T, *Op, Active, Then);
}

bool Application::matchOperands(const Term &T, ArrayRef<Value *> Operands,
                                unsigned From, Value *Active, Rest Then) {
  if (From == Operands.size())
    return Then();
  // A select reads its first value only where it chooses it.
  bool Chosen =
      T.rowId() == RowId::Sel && From == 1 && isSubset(Operands[0], Active);
  return match(T.arg(From), Operands[From], Chosen ? Operands[0] : Active, [&] {
    return matchOperands(T, Operands, From + 1, Active, Then);
  });
}

bool Application::matchRow(const Term &T, const Operation &Op, Value *Active,
                           Rest Then) {
  Parts.push_back(&Op);
  Subtrees.push_back({&T, Op.Inst, Active});
  Value *Read = Op.Kind->LaneWise ? Active : nullptr;
  SmallVector<Value *, 4> Operands = Op.Operands;
  if (matchOperands(T, Operands, 0, Read, Then))
    return true;
  if (Op.Kind->Commutes) {
    std::swap(Operands.back(), Operands.end()[-2]);
    if (matchOperands(T, Operands, 0, Read, Then))
      return true;
  }
  Parts.pop_back();
  Subtrees.pop_back();
  return false;
}

bool Application::accept() {
  bool HasCall = false;
  FastMathFlags Flags = FastMathFlags::getFast();
  bool HasFloat = false;
  for (const Operation *Op : Parts) {
    HasCall |= Op->IsCall;
    if (Op->isFloatArithmetic()) {
      HasFloat = true;
      Flags &= flagsOf(*Op->Inst);
    }
  }
  if (!HasFloat)
    Flags.clear();
  if ((HasFloat && !At.Machine.DefaultFloat) || !hasFlags(Flags, R.FastMath))
    return false;
  // From generic IR to generic IR is InstCombine's ground.
  if (!HasCall && R.When == Stage::Combine &&
      !anyRow(*R.Result, [](const Row &Made) { return !Made.Generic; }))
    return false;
  if (R.Condition &&
      !holds(*R.Condition, Variables, LaneWise ? Demanded : nullptr))
    return false;
  At.B.setFastMathFlags(Flags);
  return true;
}

/// The value that the pattern's subtree \p T matched, if it is right in the
/// lanes of \p Active.
Value *Application::matched(const Term &T, Value *Active) const {
  for (const Subtree &S : drop_begin(Subtrees))
    if (S.Pattern == &T && S.Is != &At.Inst && isSubset(Active, S.Active))
      return S.Is;
  return nullptr;
}

/// Constant splats are read as scalars, so that they can become immediates.
Value *Application::compute(const Term &T, Type *Ty) {
  SmallVector<Value *, 6> Inputs = Variables;
  for (Value *&Input : Inputs)
    if (Lane Bits = splatBits(Input); Bits && !T.is(Prim::P_reinterpret))
      Input = constantOf(Input->getType()->getScalarType(), *Bits);
  return expandTerm(At.B, T, Ty, Inputs);
}

/// The type of a result's operand, where it does not follow from its user.
Type *Application::typeOf(const Term &T) const {
  if (T.isVariable())
    return Variables[T.Value]->getType();
  if (T.Kind == Term::Primitive && primitive(T.prim()).Types == Typing::Cast)
    return typeOf(T.arg(1));
  if (T.Kind == Term::Row || T.Kind == Term::Primitive)
    for (unsigned I = 0; I < T.NumArgs; ++I)
      if (T.Kind == Term::Primitive || row(T.rowId()).shape()[I + 1] == 'T')
        if (Type *Ty = typeOf(T.arg(I)))
          return Ty;
  return nullptr;
}

/// The operand through which \p T can be a chain of merging calls that keep
/// \p Inactive, if there is one.
std::optional<unsigned> Application::keeper(const Term &T,
                                            Value *Inactive) const {
  const Row &Made = row(T.rowId());
  if (Made.Forms.front().Inactive != InactiveLanes::Kept)
    return std::nullopt;
  for (unsigned I = 0; I <= unsigned(Made.Commutes && T.NumArgs == 2); ++I) {
    const Term &Arg = T.arg(I);
    Value *Given = Arg.isVariable() ? Variables[Arg.Value] : nullptr;
    if (Given ? Given->getType() == Inactive->getType() &&
                    outsideOf(Given, Demanded) == outsideOf(Inactive, Demanded)
              : Arg.Kind == Term::Row && keeper(Arg, Inactive))
      return I;
  }
  return std::nullopt;
}

Value *Application::build(const Term &T, Type *Ty, Value *Active,
                          Value *Inactive) {

  Value *Known = T.isVariable()        ? Variables[T.Value]
                 : T.Kind == Term::Row ? matched(T, Active)
                                       : compute(T, Ty);
  if (Known)
    return Known->getType() == Ty ? mergeLanes(At.B, Active, Known, Inactive)
                                  : nullptr;
  if (T.Kind != Term::Row)
    return nullptr;

  const Row &Made = row(T.rowId());
  StringRef Shape = Made.shape();
  Type *Principal = Shape.front() == 'T' ? Ty : typeOf(T);
  if (!Principal || !Made.accepts(Principal) ||
      shapeType(Shape.front(), Principal) != Ty)
    return nullptr;
  Operation Op{&Made, Ty, {}, Active, Inactive};
  for (unsigned I = 0; I < T.NumArgs; ++I) {
    Type *Wanted = shapeType(Shape[I + 1], Principal);
    bool SameLanes = Made.LaneWise && Wanted->isVectorTy();
    Value *Elsewhere = Inactive && Wanted == Ty && SameLanes &&
                               T.arg(I).Kind == Term::Row &&
                               keeper(T, Inactive) == I
                           ? Inactive
                           : nullptr;
    Op.Operands.push_back(
        build(T.arg(I), Wanted, SameLanes ? Active : nullptr, Elsewhere));
    if (!Op.Operands.back())
      return nullptr;
  }
  bool Unpredicated =
      !(Active && Inactive) && Made.Unpredicated == Extension::SVE;
  if (!At.Machine.has(Made.Needs) && !Unpredicated)
    return nullptr;
  return buildOperation(At.B, Op);
}

Value *Application::run() {
  if (!matchRow(*R.Pattern, Root, Demanded, [&] { return accept(); }))
    return nullptr;
  return build(*R.Result, Root.Ty, Demanded, Root.Inactive);
}

Value *View::demanded(Site &At) const {
  if (Root.Predicate || !Root.Kind->LaneWise)
    return Root.Predicate;
  if (!CachedDemand) {
    Value *Seen = At.demandedLanes();
    CachedDemand = Seen && isAvailable(Seen, At) ? Seen : nullptr;
  }
  return *CachedDemand;
}

View::View(Operation Op, Site &At) : Root(std::move(Op)) {
  auto Note = [&](Value *V) {
    HasConstant |= isa<Constant>(V);
    HasBounds |= mayBeBounded(V);
    if (std::optional<Operation> Inner = matchOperation(V))
      OperandRows.push_back(Inner->Kind->Id);
  };
  for (Value *Operand : Root.Operands) {
    Note(Operand);
    if (!isa<SelectInst, CastInst>(Operand))
      continue;
    for (Value *Within :
         {demanded(At), Root.is(RowId::Sel) ? Root.Operands[0] : nullptr})
      if (Value *Inside = insideOf(Operand, Within); Inside != Operand)
        Note(Inside);
  }
}

bool View::mayMatch(const Rule &R) const {
  for (unsigned I = 0; I < R.Pattern->NumArgs; ++I) {
    const Term &T = R.Pattern->arg(I);
    bool MayFit = T.Kind != Term::Row
                      ? T.Kind == Term::Variable || HasConstant
                      : is_contained(OperandRows, T.rowId()) ||
                            (T.rowId() == RowId::Dup && HasConstant);
    if (!MayFit)
      return false;
  }
  return !R.Condition || HasBounds || R.absorbs();
}

SmallVector<View, 2> viewsOf(Site &At) {
  if (!At.Op || !At.Op->Kind->Cost)
    return {};
  SmallVector<View, 2> Views = {{*At.Op, At}};
  Operation Select = *At.Op;
  if (Select.Inactive && Select.Kind->LaneWise &&
      !Select.Ty->isIntOrIntVectorTy(1) && matchComparison(Select.Predicate)) {
    Value *Outside = outsideOf(Select.Inactive, Select.Predicate);
    Select = {&row(RowId::Sel),
              Select.Ty,
              {Select.Predicate, &At.Inst, Outside ? Outside : Select.Inactive},
              nullptr,
              nullptr,
              &At.Inst,
              true};
    Views.emplace_back(Select, At);
  }
  // Where its compare is inactive, a select gives its second value.
  std::optional<Comparison> Choice = Select.is(RowId::Sel)
                                         ? matchComparison(Select.Operands[0])
                                         : std::nullopt;
  if (Choice && Choice->Predicate) {
    Select.Predicate = Choice->Predicate;
    Select.Inactive = Select.Operands[2];
    Views.emplace_back(Select, At);
  }
  return Views;
}

Value *applyRule(const Rule &R, const View &Of, Site &At) {
  return Application(R, Of.Root, At, Of.demanded(At)).run();
}

} // namespace svefold
