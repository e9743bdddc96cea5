// Rebuilds predicate logic from its truth table: as a part of itself, as one
// compare, or as one logical instruction.

#include "combine/Folds.h"
#include "combine/Site.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/Predicates.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace llvm;

namespace svefold {

using Table = PredicateTables::Table;

static bool isCast(Value *P) {
  std::optional<Operation> Op = matchOperation(P);
  return Op && (Op->is(RowId::ToSvbool) || Op->is(RowId::FromSvbool));
}

static Value *withoutCasts(Value *P) {
  while (isCast(P))
    P = cast<CallBase>(P)->getArgOperand(0);
  return P;
}

Value *Site::castPredicate(Value *P, Type *To) const {
  if (P->getType() == To)
    return P;
  if (splatBits(P) == 1U && lanesPerGranule(To) < lanesPerGranule(P->getType()))
    return Constant::getAllOnesValue(To);
  Type *Svbool = shapeType('B', To);
  if (P->getType() != Svbool)
    P = build(RowId::ToSvbool, Svbool, P);
  return To == Svbool ? P : build(RowId::FromSvbool, To, P);
}

namespace {
/// The expression under one predicate.
class Cone {
public:
  explicit Cone(Site &At) : At(At), Ty(At.Inst.getType()) {}
  /// Reads the expression; false if there is nothing to simplify.
  bool analyse();

  Value *asPart();
  Value *asCompare();
  Value *asLogic();

private:
  struct Part {
    Value *Is;
    /// Its bits in the lanes that matter.
    Table Bits;
  };
  void collectParts();
  /// How many instructions \p Roots take, by which progress is measured.
  unsigned weight(ArrayRef<Value *> Roots) const;
  Value *buildCompare(const Comparison &C);

  Site &At;
  Type *Ty;
  PredicateTables Tables;
  Table Wanted, Care;
  /// One value for each distinct table, `ptrue`s first, then the deepest.
  SmallVector<Part, 12> Parts;
};
} // namespace

bool Cone::analyse() {
  if (!isa<ScalableVectorType>(Ty) || !Ty->isIntOrIntVectorTy(1))
    return false;
  if (isa<Argument>(withoutCasts(&At.Inst)) && isCast(&At.Inst) &&
      !isCast(At.Inst.getOperand(0)))
    return false;
  Wanted = Tables.tableOf(&At.Inst);
  Care = PredicateTables::lanesOf(Ty);
  if (!Tables.valid())
    return false;
  collectParts();
  return true;
}

void Cone::collectParts() {
  auto Add = [&](Value *V, const Table &Bits) {
    auto *Same =
        find_if(Parts, [&](const Part &P) { return P.Bits == (Bits & Care); });
    if (Same == Parts.end())
      Parts.push_back({V, Bits & Care});
    else if (V->getType() == Ty && withoutCasts(V) == withoutCasts(Same->Is))
      Same->Is = V;
  };
  for (unsigned Lanes = lanesPerGranule(Ty); Lanes >= 2; Lanes /= 2)
    Add(Constant::getAllOnesValue(vectorOf(Ty->getScalarType(), Lanes)),
        PredicateTables::lanesOf(Lanes));
  for (const auto &[V, Node] : Tables.nodes())
    if (V != &At.Inst)
      Add(V, Node.Bits);
}

unsigned Cone::weight(ArrayRef<Value *> Roots) const {
  SmallPtrSet<Value *, 16> Seen;
  SmallVector<Value *, 16> Pending(Roots);
  unsigned Total = 0;
  while (!Pending.empty()) {
    Value *V = Pending.pop_back_val();
    if (!V || !Seen.insert(V).second)
      continue;
    Total += isa<Constant>(V) ? 1 : isa<Argument>(V) || isCast(V) ? 0 : 2;
    if (const auto *It = Tables.nodes().find(V); It != Tables.nodes().end())
      append_range(Pending, It->second.Inputs);
  }
  return Total;
}

Value *Cone::asPart() {
  if (Wanted.none())
    return Constant::getNullValue(Ty);
  for (const Part &P : Parts)
    if (P.Bits == Wanted &&
        (P.Is->getType() == Ty || withoutCasts(P.Is) != withoutCasts(&At.Inst)))
      return At.castPredicate(P.Is, Ty);
  return nullptr;
}

Value *Cone::buildCompare(const Comparison &C) {
  Type *Narrow = shapeType('P', C.Left->getType());
  for (const Row &R : rows()) {
    if (!R.Generic || R.Generic->Kind != Term::Primitive ||
        !R.accepts(C.Left->getType()) ||
        primitive(R.Generic->prim()).Predicate != C.Test)
      continue;
    Value *Governing = At.castPredicate(C.Predicate, Narrow);
    return At.castPredicate(splatBits(Governing) == 1U
                                ? At.build(R.Id, Narrow, {C.Left, C.Right})
                                : At.build(R.Id, Narrow, {C.Left, C.Right},
                                           Governing,
                                           Constant::getNullValue(Narrow)),
                            Ty);
  }
  return nullptr;
}

Value *Cone::asCompare() {
  static constexpr CmpInst::Predicate Integer[] = {
      CmpInst::ICMP_EQ,  CmpInst::ICMP_NE,  CmpInst::ICMP_SGT,
      CmpInst::ICMP_SGE, CmpInst::ICMP_UGT, CmpInst::ICMP_UGE};
  static constexpr CmpInst::Predicate Real[] = {
      CmpInst::FCMP_OEQ, CmpInst::FCMP_UNE, CmpInst::FCMP_OGT,
      CmpInst::FCMP_OGE, CmpInst::FCMP_UNO};
  std::optional<Comparison> Best;
  unsigned Least = weight(&At.Inst);
  if (Least <= 3)
    return nullptr;
  for (const auto &[V, Node] : Tables.nodes()) {
    std::optional<Comparison> Seen = matchComparison(V);
    if (!Seen)
      continue;
    bool IsReal = CmpInst::isFPPredicate(Seen->Test);
    for (CmpInst::Predicate Test : IsReal ? ArrayRef(Real) : ArrayRef(Integer))
      for (Comparison C : {Comparison{Test, Seen->Left, Seen->Right},
                           Comparison{Test, Seen->Right, Seen->Left}}) {
        // The other signedness would add an unknown and could never match.
        if (!IsReal && !CmpInst::isEquality(Test) &&
            (CmpInst::isEquality(Seen->Test) ||
             CmpInst::isSigned(Test) != CmpInst::isSigned(Seen->Test)))
          continue;
        Table Bits = Tables.tableOf(C) & PredicateTables::lanesOf(V->getType());
        for (const Part &Governing : Parts)
          if ((Bits & Governing.Bits) == Wanted &&
              2 + weight(Governing.Is) < Least) {
            Least = 2 + weight(Governing.Is);
            C.Predicate = Governing.Is;
            Best = C;
          }
      }
  }
  At.B.clearFastMathFlags();
  return Best && Tables.valid() ? buildCompare(*Best) : nullptr;
}

Value *Cone::asLogic() {
  unsigned Least = weight(&At.Inst);
  if (count_if(Tables.nodes(),
               [](auto &Entry) { return Entry.second.Inputs.size() > 1; }) < 2)
    return nullptr;
  std::optional<std::pair<RowId, std::array<Value *, 3>>> Best;
  for (const Part &G : Parts)
    for (const Part &A : Parts)
      for (const Part &B : Parts) {
        auto Try = [&](RowId Id, const Table &Bits) {
          if (Bits == Wanted && 2 + weight({G.Is, A.Is, B.Is}) < Least) {
            Least = 2 + weight({G.Is, A.Is, B.Is});
            Best = {Id, {G.Is, A.Is, B.Is}};
          }
        };
        if ((G.Bits & A.Bits) != (G.Bits & Wanted) && (Wanted & ~G.Bits).any())
          continue;
        Try(RowId::PAnd, G.Bits & A.Bits & B.Bits);
        Try(RowId::PBic, G.Bits & A.Bits & ~B.Bits);
        Try(RowId::PEor, G.Bits & (A.Bits ^ B.Bits));
        Try(RowId::POrr, G.Bits & (A.Bits | B.Bits));
        Try(RowId::POrn, G.Bits & (A.Bits | ~B.Bits));
        Try(RowId::PNor, G.Bits & ~(A.Bits | B.Bits));
        Try(RowId::PNand, G.Bits & ~(A.Bits & B.Bits));
        Try(RowId::Sel, (G.Bits & A.Bits) | (~G.Bits & B.Bits));
      }
  if (!Best)
    return nullptr;
  Type *Svbool = shapeType('B', Ty);
  auto &[Id, Inputs] = *Best;
  for (Value *&Input : Inputs)
    Input = At.castPredicate(Input, Svbool);
  return At.castPredicate(
      Id == RowId::Sel ? At.build(Id, Svbool, Inputs)
                       : At.build(Id, Svbool, {Inputs[1], Inputs[2]}, Inputs[0],
                                  Constant::getNullValue(Svbool)),
      Ty);
}

/// Generic logic is left to InstCombine until the select stage.
template <Value *(Cone::*Rebuild)(), bool CallsOnly>
static Value *rebuilt(Site &At) {
  if (CallsOnly &&
      !(At.Op && (At.Op->IsCall || lanesPerGranule(At.Op->Ty) == 16)))
    return nullptr;
  Cone Expression(At);
  return Expression.analyse() ? (Expression.*Rebuild)() : nullptr;
}

ArrayRef<Fold> predicateFolds() {
  static const Fold Folds[] = {
      {{"predicate_redundant", "predicate",
        "predicate logic -> a constant or a part with the same truth table"},
       rebuilt<&Cone::asPart, false>},
      {{"predicate_one_compare", "predicate",
        "logic on compares -> one inverted, merged or governed compare"},
       rebuilt<&Cone::asCompare, true>},
      {{"predicate_one_logic", "predicate",
        "predicate logic -> one instruction"},
       rebuilt<&Cone::asLogic, true>},
      {{"generic_one_compare", "predicate",
        "generic logic on compares -> one compare"},
       rebuilt<&Cone::asCompare, false>,
       Stage::Select},
      {{"generic_one_logic", "predicate",
        "generic predicate logic -> one instruction"},
       rebuilt<&Cone::asLogic, false>,
       Stage::Select},
  };
  return Folds;
}

} // namespace svefold
