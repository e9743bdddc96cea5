// Searches the parts of a predicate expression for a lighter one with the same
// truth table.

#include "combine/folds/PredicateCone.h"
#include "intrinsics/Evaluate.h"

#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

using Table = PredicateTables::Table;

Cone *coneOf(Site &At) {
  if (isa<PHINode>(At.Inst) ||
      (At.is(RowId::FromSvbool) && isa<Argument, PHINode>(At.Op->Operands[0])))
    return nullptr;
  if (!At.CachedCone) {
    auto Expression = std::make_shared<Cone>(At);
    At.CachedCone = Expression->analyse(&At.Inst) ? Expression : nullptr;
  }
  return At.CachedCone->get();
}

bool Cone::analyse(ArrayRef<Value *> Conjuncts) {
  Ty = Conjuncts.front()->getType();
  if (!isa<ScalableVectorType>(Ty) || !Ty->isIntOrIntVectorTy(1))
    return false;
  Roots.assign(Conjuncts.begin(), Conjuncts.end());
  Care = PredicateTables::lanesOf(Ty);
  // A shallower look meets fewer unknowns.
  for (unsigned Depth : {PredicateTables::MaxDepth, 2U}) {
    Tables = PredicateTables(Depth);
    Wanted = Care;
    for (Value *Root : Roots)
      Wanted &= Tables.tableOf(Root);
    if (Tables.valid()) {
      collectParts();
      Weight = weight(Roots);
      return true;
    }
  }
  return false;
}

/// 64 scattered rows of \p Bits.
static uint64_t sampleOf(const Table &Bits) {
  static const Table Scatter = [] {
    Table Rows;
    for (size_t Bit = 0; Bit < 64; ++Bit)
      Rows.set((Bit * 7 + Bit / 16 * 5) % (Rows.size() / 64) * 64 + Bit);
    return Rows;
  }();
  Table Folded = Bits & Scatter;
  for (size_t Half = Folded.size() / 2; Half >= 64; Half /= 2)
    Folded |= Folded >> Half;
  return (Folded & Table(UINT64_MAX)).to_ullong();
}

void Cone::collectParts() {
  for (const auto &[V, Node] : Tables.nodes())
    number(V, Node.Inputs);
  auto Add = [&](Value *V, const Table &Bits) {
    number(V, {});
    auto *Same =
        find_if(Parts, [&](const Part &P) { return P.Bits == (Bits & Care); });
    if (Same == Parts.end())
      Parts.push_back({V, Bits & Care, sampleOf(Bits & Care)});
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

unsigned Cone::weight(ArrayRef<Value *> From) const {
  uint64_t Needed = 0;
  for (Value *V : From)
    Needed |= Reach.lookup(V);
  return InstructionWeight * popcount(Needed & Instructions) +
         popcount(Needed & Constants);
}

void Cone::number(Value *V, ArrayRef<Value *> Inputs) {
  if (Reach.contains(V) || Reach.size() == 64)
    return;
  uint64_t Own = uint64_t(1) << Reach.size(), All = Own;
  for (Value *Input : Inputs)
    All |= Reach.lookup(Input);
  Reach[V] = All;
  if (isa<Constant>(V))
    Constants |= Own;
  else if (!isa<Argument>(V) && !uncast(V))
    Instructions |= Own;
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

Value *Cone::asComplement() {
  for (const Part &P : Parts)
    if (P.Bits == (~Wanted & Care) && weight(P.Is) < Weight)
      return At.castPredicate(P.Is, Ty);
  return nullptr;
}

std::optional<std::pair<Value *, Value *>> Cone::asPair(unsigned Saving) {
  unsigned Least = Weight + 1;
  std::optional<std::pair<Value *, Value *>> Best;
  for (const Part &A : Parts)
    for (const Part &B : Parts)
      if ((A.Bits & B.Bits) == Wanted &&
          weight({A.Is, B.Is}) + Saving < Least) {
        Least = weight({A.Is, B.Is}) + Saving;
        Best = {A.Is, B.Is};
      }
  if (Best)
    Best = {At.castPredicate(Best->first, Ty),
            At.castPredicate(Best->second, Ty)};
  return Best;
}

/// The values of one vector for which the expression equals \p Governing; for
/// all others it must be false. \p Tests are its compares with constants.
std::optional<ConstantRange> Cone::rangeUnder(const Table &Governing,
                                              ArrayRef<Comparison> Tests) {
  auto BoundOf = [](const Comparison &C) {
    return cast<Constant>(C.Right)->getUniqueInteger();
  };
  unsigned Bits = BoundOf(Tests[0]).getBitWidth();
  // Each compare has one outcome from one of these values up to the next.
  SmallVector<APInt, 8> Starts = {APInt::getZero(Bits),
                                  APInt::getSignMask(Bits)};
  for (const Comparison &C : Tests)
    Starts.append({BoundOf(C), BoundOf(C) + 1});
  sort(Starts, [](const APInt &A, const APInt &B) { return A.ult(B); });
  Starts.erase(unique(Starts), Starts.end());

  SmallVector<bool, 8> Inside;
  for (const APInt &X : Starts) {
    Table Possible = Care;
    for (const Comparison &C : Tests)
      Possible &= ICmpInst::compare(X, BoundOf(C), C.Test) ? Tables.tableOf(C)
                                                           : ~Tables.tableOf(C);
    Inside.push_back((Wanted & Possible).any());
    if (Inside.back() && (Wanted & Possible) != (Governing & Possible))
      return std::nullopt;
  }
  SmallVector<APInt, 1> Begins, Ends;
  for (size_t I = 0, Before = Starts.size() - 1; I < Starts.size();
       Before = I++)
    if (Inside[I] != Inside[Before])
      (Inside[I] ? Begins : Ends).push_back(Starts[I]);
  if (Begins.size() > 1)
    return std::nullopt;
  return Begins.empty() ? ConstantRange(Bits, Inside[0])
                        : ConstantRange(Begins[0], Ends[0]);
}

Value *Cone::asRange() {
  SmallVector<Comparison, 4> Tests;
  const APInt *Bound;
  for (const auto &[V, Node] : Tables.nodes())
    if (std::optional<Comparison> C = matchComparison(V)) {
      Comparison Bounded = splatBits(C->Left) ? C->swapped() : *C;
      if (CmpInst::isIntPredicate(C->Test) &&
          match(Bounded.Right, m_APInt(Bound)))
        Tests.push_back(Bounded);
    }
  if (Tests.size() < 2)
    return nullptr;
  Value *X = Tests.back().Left;
  erase_if(Tests, [&](const Comparison &C) { return C.Left != X; });
  for (const Part &Governing : Parts) {
    if (Tests.size() < 2 || InstructionWeight + weight(Governing.Is) >= Weight)
      continue;
    std::optional<ConstantRange> Range = rangeUnder(
        Governing.Bits & PredicateTables::lanesOf(X->getType()), Tests);
    if (!Range || !Tables.valid())
      continue;
    if (Range->isEmptySet())
      return Constant::getNullValue(Ty);
    CmpInst::Predicate Test;
    APInt Bound, Offset;
    Range->getEquivalentICmp(Test, Bound, Offset);
    // The shorter of a range and its complement has the smaller immediate.
    if (!Offset.isZero() &&
        Range->inverse().isSizeStrictlySmallerThan(*Range)) {
      Range->inverse().getEquivalentICmp(Test, Bound, Offset);
      Test = CmpInst::getInversePredicate(Test);
    }
    Type *Data = X->getType();
    Comparison C{
        Test,
        Offset.isZero() ? X : At.B.CreateAdd(X, ConstantInt::get(Data, Offset)),
        ConstantInt::get(Data, Bound), Governing.Is};
    return buildCompare(
        ICmpInst::isLT(Test) || ICmpInst::isLE(Test) ? C.swapped() : C);
  }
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
  unsigned Least = Weight;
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
              InstructionWeight + weight(Governing.Is) < Least) {
            Least = InstructionWeight + weight(Governing.Is);
            C.Predicate = Governing.Is;
            Best = C;
          }
      }
  }
  At.B.clearFastMathFlags();
  return Best && Tables.valid() ? buildCompare(*Best) : nullptr;
}

Value *Cone::asLogic() {
  unsigned Least = Weight;
  if (count_if(Tables.nodes(),
               [](auto &Entry) { return Entry.second.Inputs.size() > 1; }) < 2)
    return nullptr;
  std::optional<std::pair<RowId, std::array<Value *, 3>>> Best;
  uint64_t Sample = sampleOf(Wanted);
  auto Search = [&](RowId Id, auto Compute) {
    for (const Part &G : Parts) {
      if ((Id != RowId::Sel && Sample & ~G.Sample) ||
          InstructionWeight + weight(G.Is) >= Least)
        continue;
      for (const Part &A : Parts)
        for (const Part &B : Parts)
          if (Compute(G.Sample, A.Sample, B.Sample) == Sample)
            if (unsigned Left = InstructionWeight + weight({G.Is, A.Is, B.Is});
                Left < Least && Compute(G.Bits, A.Bits, B.Bits) == Wanted) {
              Least = Left;
              Best = {Id, {G.Is, A.Is, B.Is}};
            }
    }
  };
  Search(RowId::PAnd, [](auto &G, auto &A, auto &B) { return G & A & B; });
  Search(RowId::PBic, [](auto &G, auto &A, auto &B) { return G & A & ~B; });
  Search(RowId::PEor, [](auto &G, auto &A, auto &B) { return G & (A ^ B); });
  Search(RowId::POrr, [](auto &G, auto &A, auto &B) { return G & (A | B); });
  Search(RowId::POrn, [](auto &G, auto &A, auto &B) { return G & (A | ~B); });
  Search(RowId::PNor, [](auto &G, auto &A, auto &B) { return G & ~(A | B); });
  Search(RowId::PNand, [](auto &G, auto &A, auto &B) { return G & ~(A & B); });
  Search(RowId::Sel,
         [](auto &G, auto &A, auto &B) { return (G & A) | (~G & B); });
  if (!Best)
    return nullptr;
  Type *Svbool = shapeType('B', Ty);
  auto &[Id, Inputs] = *Best;
  for (Value *&Input : Inputs) {
    // The bits between the result's lanes do not matter.
    bool WasNarrowed = Input->getType() == Ty && Ty != Svbool && uncast(Input);
    Input = At.castPredicate(WasNarrowed ? uncast(Input) : Input, Svbool);
  }
  return At.castPredicate(
      Id == RowId::Sel ? At.build(Id, Svbool, Inputs)
                       : At.build(Id, Svbool, {Inputs[1], Inputs[2]}, Inputs[0],
                                  Constant::getNullValue(Svbool)),
      Ty);
}

} // namespace svefold
