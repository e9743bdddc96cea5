#include "tools/verifier/Cases.h"

using namespace llvm;

namespace svefold::verify {

/// A function of one count with no more values than this is tabulated.
static constexpr uint64_t MaxTabulated = 1024;
/// How many values of a count are searched in turn for a change of a branch.
static constexpr uint64_t MaxScanned = 64;
static constexpr size_t MaxFields = 3;
static constexpr unsigned BranchUnits = 200'000;
/// Addresses are below this, so that adding a length to one does not wrap.
static constexpr uint64_t AddressLimit = uint64_t(1) << 62;

CaseGuide::CaseGuide(Setting &S, Solver &Z, Case &Current, const Function &New)
    : S(S), T(S.T), Z(Z), Current(Current) {
  for (auto [Mine, Theirs] : zip(S.Source.args(), New.args())) {
    unsigned Number = Mine.getArgNo();
    Cells &Lanes = Arguments.emplace_back();
    for (auto [Index, Ty] : enumerate(S.laneTypes(Mine.getType()))) {
      uint64_t Name =
          variableNumber(Role::Argument, Number, Index, floatKindOf(Ty));
      bool IsPrivate = Mine.hasNoAliasAttr() || Theirs.hasNoAliasAttr();
      auto Limited = Current.Ranges.find(Number);
      Expr Made =
          Mine.getType()->isPointerTy()
              ? T.variable(64, Name, Pointer | (IsPrivate ? PrivateAddress : 0),
                           {0, S.Q.TrustsAnnotations ? ~uint64_t(0)
                                                     : AddressLimit - 1},
                           Log2(Mine.getParamAlign().valueOrOne()))
              : T.variable(widthOf(Ty), Name, Ty->isPointerTy() ? Pointer : 0,
                           Limited == Current.Ranges.end() ? Range()
                                                           : Limited->second);
      if (Mine.getType()->isIntegerTy() && Made->is(Op::Var))
        Counts.insert(Made);
      Lanes.push_back({Made, T.truth(false)});
    }
  }
  for (auto [Number, Base] : Current.Bases) {
    Expr From = Arguments[Base][0].Bits, &To = Arguments[Number][0].Bits;
    Expr Count = T.variable(64, variableNumber(Role::Argument, Number, 1), 0,
                            Current.Ranges.at(Number));
    Counts.insert(Count);
    To = T.add(From,
               T.scale(Count, uint64_t(1) << std::min(From->Zeros, To->Zeros)));
  }
  for (Expr Load : Current.Fields) {
    unsigned Number = Arguments.size() + Fields.size();
    Expr Count = T.variable(Load->Width, variableNumber(Role::Argument, Number),
                            0, Current.Ranges.at(Number));
    Counts.insert(Count);
    Fields.push_back({T.truth(true), Load->arg(1), Count});
  }
}

Expr CaseGuide::filled(Expr Memory) {
  Expr Filled = Memory;
  for (auto [Load, Lane] : zip(Current.Fields, Fields))
    if (Load->arg(0) == Memory)
      Filled = T.store(Filled, Lane);
  return Filled;
}

/// \p E at each value of its one variable.
const std::vector<uint64_t> &CaseGuide::valuesOf(Expr E) {
  Range Domain = E->Sole->Values;
  SmallVector<uint64_t, 4> Args;
  for (Expr Part : partsOf(E, [&](Expr P) { return !Tables.count(P); })) {
    if (Part->isConst() || Tables.count(Part))
      continue;
    SmallVector<const uint64_t *, 4> From;
    for (Expr Arg : Part->Args)
      From.push_back(Arg->isConst() ? nullptr : Tables.at(Arg).data());
    std::vector<uint64_t> &Values = Tables[Part];
    for (uint64_t At = 0; At <= Domain.Span; ++At) {
      Args.clear();
      for (auto [Arg, Table] : zip(Part->Args, From))
        Args.push_back(Table ? Table[At] : Arg->Value);
      Values.push_back(Part->is(Op::Var) ? Domain.Lo + At
                                         : T.compute(*Part, Args));
    }
    T.Work += Domain.Span / 8;
  }
  return Tables.at(E);
}

Expr CaseGuide::settle(Expr E) {
  Expr Count = E->Sole;
  if (!Count || Count == E || Count->Values.Span >= MaxTabulated ||
      Count->Width == 1 || !Current.Ranges.count(ownerOf(Count)) ||
      !Counts.contains(Count) || (E->is(Op::Ult) && E->arg(0) == Count) ||
      (E->is(Op::Offset) && E->arg(0) == Count))
    return E;
  if (E->is(Op::Not))
    return T.negate(settle(E->arg(0)));
  if (Expr Made = Settled.lookup(E))
    return Made;
  ArrayRef<uint64_t> Values = valuesOf(E);
  uint64_t First = Values[0], Slope = Values[1] - First, Lo = Count->Values.Lo;
  size_t Same =
      Values.take_while([&](uint64_t V) { return V == First; }).size();
  Expr Made = E;
  if (Same == Values.size()) {
    Made = T.like(E, First);
  } else if (E->Width == 1 && all_equal(Values.drop_front(Same))) {
    Made = T.ult(Count, T.like(Count, Lo + Same));
    Made = First ? Made : T.negate(Made);
  } else if (E->Width > 1 && all_of(enumerate(Values), [&](auto At) {
               return At.value() == ((First + At.index() * Slope) & E->mask());
             })) {
    Made =
        T.offset(T.scale(T.resize(Count, E->Width), Slope), First - Lo * Slope);
  }
  return Settled[E] = Made;
}

/// Splits the range of \p Variable before its value number \p Start.
void CaseGuide::splitAt(Expr Variable, uint64_t Start) {
  Range Whole = Variable->Values;
  Parts.assign(2, Current);
  Parts[0].Ranges[ownerOf(Variable)] = {Whole.Lo, Start - 1};
  Parts[1].Ranges[ownerOf(Variable)] = {Whole.Lo + Start, Whole.Span - Start};
}

/// A loop from one pointer to another has their distance as its count.
bool CaseGuide::splitByDistance(Expr First, Expr Second) {
  auto IsPlain = [&](Expr E) {
    return E->is(Op::Var) && E->Traits == Pointer &&
           S.Source.getArg(ownerOf(E))->getType()->isPointerTy() &&
           none_of(Current.Bases,
                   [&](auto &Tie) { return Tie.second == ownerOf(E); });
  };
  if (!IsPlain(First) || !IsPlain(Second) || First->most() >= AddressLimit)
    return false;
  uint64_t Most = (AddressLimit - 1) >> std::min(First->Zeros, Second->Zeros);
  for (uint64_t Least : {0, 1}) {
    Case &Part = Parts.emplace_back(Current);
    Part.Bases[ownerOf(Second)] = ownerOf(First);
    Part.Ranges[ownerOf(Second)] = {Least, Most - Least};
    std::swap(First, Second);
  }
  return true;
}

/// A field that steers a loop for the second time is its count, and gets a
/// variable as an argument does.
bool CaseGuide::takeAsCount(Expr Leaf) {
  if (!Leaf->is(Op::Load) || !Leaf->arg(0)->is(Op::Memory) ||
      Leaf->Traits & Uninterpreted || Leaf->Width < 32 ||
      !AssumedLeaves.contains(Leaf) || is_contained(Current.Fields, Leaf))
    return false;
  Expr Base = splitOffset(Leaf->arg(1)).first;
  if ((Base && !(Base->Traits & Pointer)) || Fields.size() == MaxFields)
    return false;
  Case &Part = Parts.emplace_back(Current);
  Part.Ranges[Arguments.size() + Fields.size()] = {0, Leaf->mask()};
  Part.Fields.push_back(Leaf);
  return true;
}

bool CaseGuide::splitRange(Expr Condition) {
  std::vector<Expr> Leaves = leavesOf(Condition);
  sort(Leaves, isOlder);
  if (Leaves.size() == 2 && splitByDistance(Leaves[0], Leaves[1]))
    return true;
  if (Leaves.size() == 1 && takeAsCount(Leaves[0]))
    return true;
  if (Leaves.empty() ||
      !all_of(Leaves, [&](Expr E) { return Counts.contains(E); }))
    return false;
  Expr Count = Condition->Sole;
  if (!Count) {
    // Several counts are fixed in turn, until one is left.
    splitAt(*min_element(Leaves,
                         [](Expr A, Expr B) {
                           return std::pair(A->Values.Span, A->Id) <
                                  std::pair(B->Values.Span, B->Id);
                         }),
            1);
    return true;
  }
  std::vector<Expr> Steps = partsOf(Condition);
  SmallDenseMap<Expr, uint64_t, 16> Values;
  auto ValueAt = [&](uint64_t At) {
    SmallVector<uint64_t, 4> Args;
    for (Expr E : Steps) {
      Args.clear();
      for (Expr Arg : E->Args)
        Args.push_back(Values[Arg]);
      Values[E] = E == Count ? Count->Values.Lo + At : T.compute(*E, Args);
    }
    return Values[Condition];
  };
  uint64_t First = ValueAt(0), Span = Count->Values.Span;
  for (uint64_t Same = 0; Same < Span;) {
    uint64_t Other =
        Same < MaxScanned
            ? Same + 1
            : std::min(Span, SaturatingMultiply(Same, uint64_t(2)));
    if (ValueAt(Other) == First) {
      Same = Other;
      continue;
    }
    while (Other - Same > 1) {
      uint64_t Middle = Same + (Other - Same) / 2;
      (ValueAt(Middle) == First ? Same : Other) = Middle;
    }
    splitAt(Count, Other);
    return true;
  }
  return false;
}

bool CaseGuide::mayHold(Expr Condition) {
  std::vector<Expr> All = {Condition};
  if (any_of(leavesOf(Condition),
             [&](Expr E) { return AssumedLeaves.contains(E); }))
    append_range(All, Assumed);
  else if (!Condition->Sole)
    return true;
  return Z.abstractly(T, All, {}, {BranchUnits, S.End}) != Answer::Impossible;
}

void CaseGuide::assume(Expr Fact) {
  Assumed.push_back(Fact);
  AssumedLeaves.insert_range(leavesOf(Fact));
  for (Expr Part : Fact->is(Op::And) ? Fact->Args : ArrayRef(Fact)) {
    Known[Part] = T.truth(true);
    Known[T.negate(Part)] = T.truth(false);
  }
}

std::optional<bool> CaseGuide::decide(Expr Condition) {
  auto Side = Current.Sides.find(NumBranches++);
  Condition = settle(Condition);
  if (Side != Current.Sides.end()) {
    Expr Fact = Side->second ? Condition : T.negate(Condition);
    if (!Fact->isConst())
      assume(Fact);
    return Fact->isFalse() ? std::nullopt : std::optional(Side->second);
  }
  Expr Simple = Condition;
  if (!Condition->isConst() && !Known.empty()) {
    Substitution Map = Known;
    Simple = T.substitute(Condition, Map);
  }
  if (Simple->isConst())
    return Simple->isTrue();
  if (splitRange(Condition))
    return std::nullopt;
  for (bool Taken : {false, true})
    if (mayHold(Taken ? Condition : T.negate(Condition)))
      Parts.emplace_back(Current).Sides[NumBranches - 1] = Taken;
  if (Parts.size() != 1)
    return std::nullopt;
  Current.Sides = Parts[0].Sides;
  Parts.clear();
  return Current.Sides[NumBranches - 1];
}

} // namespace svefold::verify
