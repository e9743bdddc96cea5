#include "tools/verifier/decide/Lemmas.h"
#include "tools/verifier/terms/Extremes.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include <queue>

using namespace llvm;

namespace svefold::verify {

/// The most parts that a local proof looks at, and the most facts that it uses.
static constexpr size_t MaxLocalParts = 400, MaxFacts = 64;
/// Two parts are candidates if they agree on this many inputs.
static constexpr unsigned NumSignatures = 24;
/// After this many candidates in a row that are not equal, the search ends.
static constexpr unsigned MaxMisses = 600;

Lemmas::Lemmas(Terms &T, Solver &Z, ArrayRef<Expr> Facts, const Deadline &End)
    : T(T), Z(Z), End(End), Facts(Facts) {}

std::vector<Expr> Lemmas::factsAbout(Expr E) {
  for (Expr Fact : std::exchange(Facts, {}))
    if (std::vector<Expr> Leaves = leavesOf(Fact);
        !Leaves.empty() && !End.isPast())
      ByLeaf[*max_element(Leaves, isOlder)].push_back({Fact, Leaves});
  std::vector<Expr> Leaves = leavesOf(E), Found;
  DenseSet<Expr> Own(Leaves.begin(), Leaves.end());
  for (Expr Leaf : Leaves)
    if (auto Listed = ByLeaf.find(Leaf); Listed != ByLeaf.end())
      for (auto &[Fact, Needs] : Listed->second)
        if (Found.size() < MaxFacts &&
            all_of(Needs, [&](Expr L) { return Own.contains(L); }))
          Found.push_back(Fact);
  return Found;
}

/// The parts that \p A and \p B share, \p Depth levels below the first that
/// they do. Nothing if too much lies above them.
static std::optional<DenseSet<Expr>> sharedParts(Expr If, Expr A, Expr B,
                                                 unsigned Depth) {
  struct Mark {
    unsigned Sides = 0, Left = 0;
  };
  DenseMap<Expr, Mark> Marks;
  std::priority_queue<Expr, std::vector<Expr>, decltype(&isOlder)> Open(
      isOlder);
  auto Reach = [&](Expr E, unsigned Sides, unsigned Left) {
    auto [Found, IsNew] = Marks.try_emplace(E);
    Found->second = {Found->second.Sides | Sides,
                     std::max(Found->second.Left, Left)};
    if (IsNew)
      Open.push(E);
  };
  Reach(If, 3, Depth);
  Reach(A, 1, Depth);
  Reach(B, 2, Depth);
  DenseSet<Expr> Cuts;
  for (; !Open.empty() && Marks.size() <= MaxLocalParts * (1 + Depth);) {
    Expr E = Open.top();
    Open.pop();
    auto [Sides, Left] = Marks[E];
    if (E->isLeaf() || E->isConst())
      continue;
    // What only rearranges bits costs the solver nothing, and says much.
    bool IsFree = is_contained(
        {Op::Extract, Op::Concat, Op::SExt, Op::Not, Op::Table}, E->Kind);
    if (Sides == 3 && !Left && !IsFree)
      Cuts.insert(E);
    else
      for (Expr Arg : E->Args)
        Reach(Arg, Sides, Left - (Sides == 3 && !IsFree));
  }
  return Open.empty() ? std::optional(Cuts) : std::nullopt;
}

bool Lemmas::locally(const Goal &G, unsigned Units) {
  Expr Violated = G.violation(T);
  if (Violated->isConst() || !G.A)
    return Violated->isFalse();
  for (unsigned Depth : {0, 2, 5}) {
    auto Cuts =
        sharedParts(G.If, T.under(G.A, G.If), T.under(G.B, G.If), Depth);
    if (!Cuts)
      return false;
    Answer Result = Z.abstractly(T, Violated, *Cuts, {Units, End});
    if (Result != Answer::Possible || Cuts->empty())
      return Result == Answer::Impossible;
  }
  return false;
}

/// \p Total with each multiple of a reduction as the multiples of its terms.
static Expr multipliedOut(Terms &T, Expr Total) {
  auto [Rest, Amount] = splitOffset(Total);
  if (!Rest || !Rest->is(Op::Sum))
    return Total;
  SmallVector<Expr, 16> Parts = {T.like(Total, Amount)};
  for (Expr Term : Rest->Args) {
    Expr Product = Term->is(Op::Scale) ? Term->arg(0) : Term;
    auto IsSum = [](Expr E) { return E->is(Op::Sum); };
    if (!Product->is(Op::Product) || count_if(Product->Args, IsSum) != 1) {
      Parts.push_back(Term);
      continue;
    }
    SmallVector<Expr, 4> Factors(Product->Args);
    Factors.push_back(T.like(Term, Term == Product ? 1 : Term->Value));
    Expr &Varying = *find_if(Factors, IsSum);
    for (Expr Addend : ArrayRef(Varying->Args)) {
      Varying = Addend;
      Parts.push_back(T.product(Factors));
    }
  }
  return T.sum(Parts);
}

/// Two reductions are equal if the terms that read the same lanes are.
bool Lemmas::byGroups(const Goal &G, unsigned Units) {
  if (!G.A)
    return false;
  Expr A = G.A, B = G.B;
  if (orderIn(T, A) && orderIn(T, B) && A->Value == B->Value) {
    A = orderIn(T, A);
    B = orderIn(T, B);
  } else if (G.Float != FloatKind::None) {
    return false;
  }
  // What both have on the outside makes no difference.
  while (A->Kind == B->Kind && A->Value == B->Value && !A->isLeaf() &&
         !A->Args.empty() && A->Args.size() <= 2 &&
         A->Args.drop_back() == B->Args.drop_back() &&
         A->Args.back()->Width == B->Args.back()->Width) {
    A = A->Args.back();
    B = B->Args.back();
  }
  Op Kind = A->Kind;
  SmallVector<Expr, 16> Mine(A->Args), Theirs(B->Args);
  auto IsSum = [](Expr E) {
    return !E->isConst() && splitOffset(E).first->is(Op::Sum);
  };
  if (IsSum(A) || IsSum(B)) {
    auto [Rest, Amount] = splitOffset(multipliedOut(T, T.sub(A, B)));
    if (!Rest || !Rest->is(Op::Sum) || Amount)
      return !Rest && !Amount;
    Kind = Op::Sum;
    Mine.assign(Rest->Args);
    Theirs.clear();
  } else if (Kind != B->Kind || Kind < Op::Product || Kind > Op::UMax) {
    return false;
  }

  SmallVector<Expr, 16> All(Mine);
  append_range(All, Theirs);
  MapVector<Expr, SmallVector<unsigned, 4>> Readers;
  for (auto [Index, Term] : enumerate(All))
    for (Expr Leaf : leavesOf(Term))
      Readers[Leaf].push_back(Index);
  IntEqClasses Groups(All.size());
  for (auto &[Leaf, Users] : Readers)
    // A scalar that every lane reads ties none of them together.
    if (Users.size() <= std::max<size_t>(4, All.size() / 4))
      for (unsigned User : Users)
        Groups.join(Users[0], User);
  Groups.compress();
  if (Groups.getNumClasses() < 2)
    return false;
  Expr Identity =
      T.like(A, Kind == Op::And || Kind == Op::UMin ? -1 : Kind == Op::Product);
  std::vector<std::array<SmallVector<Expr, 4>, 2>> Sides(
      Groups.getNumClasses(), {{{Identity}, {Identity}}});
  for (auto [Index, Term] : enumerate(All))
    Sides[Groups[Index]][Index >= Mine.size()].push_back(Term);
  auto Join = [&](ArrayRef<Expr> Terms) {
    return Kind == Op::Sum       ? T.sum(Terms)
           : Kind == Op::Product ? T.product(Terms)
                                 : T.combine(Kind, Terms);
  };
  return all_of(Sides, [&](auto &Group) {
    return locally({G.If, Join(Group[0]), Join(Group[1])}, Units);
  });
}

bool Lemmas::refutes(const Goal &G, unsigned Units) {
  if (byGroups(G, Units) || locally(G, Units))
    return true;
  Expr Violated = G.violation(T);
  std::vector<Expr> All = factsAbout(Violated);
  All.push_back(Violated);
  return Z.abstractly(T, All, {}, {Units, End}) == Answer::Impossible;
}

bool Lemmas::shareEqualParts(Pair &Both, unsigned Units) {
  std::vector<Expr> Roots = Both.Old.roots();
  size_t NumOld = partsOf(Roots, [](Expr) { return true; }).size();
  append_range(Roots, Both.New.roots());
  Evaluator Values(T);
  Values.prepare(Roots);
  ArrayRef<Expr> Parts = Values.parts();
  struct Signature {
    uint64_t Hash = 0, First = 0;
    unsigned Changes = 0;
  };
  std::vector<Signature> Signatures(Parts.size());
  for (unsigned Seed = 1; Seed <= NumSignatures && !End.isPast(); ++Seed) {
    Sample Input{Seed};
    Values.run(Input);
    for (auto [E, S] : zip(Parts, Signatures)) {
      uint64_t Bits = Values[E].Bits;
      S.First = Seed == 1 ? Bits : S.First;
      S.Changes += Bits != S.First;
      S.Hash = (S.Hash ^ S.Hash >> 29 ^ Bits) * 0x9E3779B97F4A7C15 + E->Width;
    }
  }

  std::map<uint64_t, Expr> Candidates;
  Substitution Shared;
  SmallVector<Expr, 8> Args;
  unsigned Misses = 0;
  bool Changed = false;
  for (auto [Index, E, S] : enumerate(Parts, Signatures)) {
    // What is nearly always the same says little by agreeing.
    bool IsTelling = E->Width && S.Changes > 1 &&
                     (E->Width > 1 || S.Changes + 2 < NumSignatures);
    if (Index < NumOld) {
      if (IsTelling)
        Candidates.try_emplace(S.Hash, E);
      continue;
    }
    Args.clear();
    for (Expr Arg : E->Args)
      Args.push_back(Shared.lookup_or(Arg, Arg));
    Expr Made = T.remake(E, Args);
    auto Found = IsTelling ? Candidates.find(S.Hash) : Candidates.end();
    if (Found != Candidates.end() && Found->second != Made &&
        Misses < MaxMisses && !End.isPast()) {
      Goal Equal{T.truth(true), Found->second, Made};
      // The bits of a NaN that arithmetic gives are not observed.
      if (Made->is(Op::Apply) && Found->second->is(Op::Apply))
        Equal.Float = floatKindOf(T.operation(Made->Value).Steps.back().Ty);
      bool Holds = byGroups(Equal, Units) || locally(Equal, Units);
      Misses = Holds ? 0 : Misses + 1;
      Made = Holds ? Found->second : Made;
      Changed |= Holds;
    }
    Shared[E] = Made;
  }
  Both.New.forEach([&](Expr &E) { E = Shared.lookup_or(E, E); });
  return Changed;
}

} // namespace svefold::verify
