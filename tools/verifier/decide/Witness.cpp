#include "tools/verifier/decide/Witness.h"

using namespace llvm;

namespace svefold::verify {

static constexpr unsigned MaxDepth = 24;

namespace {
/// Works back from an output to the choices in it.
struct Inverter {
  void solve(Expr Old, Expr New, unsigned Depth = 0);
  void solveSum(Expr Old, Expr New, unsigned Depth);
  void assign(Expr Choice, unsigned Low, Expr Bits);
  /// \p E with what has been chosen so far, and the defaults for the rest.
  Expr soFar(Expr E);

  Terms &T;
  Substitution Chosen{};
  DenseMap<Expr, uint64_t> FixedBits{};
  DenseSet<Expr> Visited{};
};
} // namespace

void Inverter::assign(Expr Choice, unsigned Low, Expr Bits) {
  uint64_t Field = Bits->mask() << Low, &Fixed = FixedBits[Choice];
  if (Fixed & Field)
    return;
  Fixed |= Field;
  Expr Whole = Chosen[Choice];
  if (unsigned End = Low + Bits->Width; End < Whole->Width)
    Bits = T.concat(T.extract(Whole, End, Whole->Width - End), Bits);
  Chosen[Choice] = Low ? T.concat(Bits, T.extract(Whole, 0, Low)) : Bits;
}

Expr Inverter::soFar(Expr E) {
  Substitution Map;
  for (Expr Part : partsOf(E, [](Expr P) { return P->Traits & OldChoice; }))
    if (Part->is(Op::Var) && Part->Traits & OldChoice)
      Map[Part] = Chosen[Part];
  return T.substitute(E, Map, OldChoice);
}

void Inverter::solveSum(Expr Old, Expr New, unsigned Depth) {
  for (Expr Term : Old->Args) {
    if (!(Term->Traits & OldChoice))
      continue;
    Expr Wanted =
        Old->is(Op::Sum)
            ? T.sub(New, soFar(T.sub(Old, Term)))
            : T.combine(Op::Xor, {New, soFar(T.combine(Op::Xor, {Old, Term}))});
    solve(Term, Wanted, Depth);
  }
}

void Inverter::solve(Expr Old, Expr New, unsigned Depth) {
  if (!(Old->Traits & OldChoice) || Old->Width != New->Width ||
      ++Depth > MaxDepth || !Visited.insert(Old).second)
    return;
  if (Old->is(Op::Var))
    return assign(Old, 0, New);
  Expr First = Old->Args.front(), Last = Old->Args.back();
  if (Old->is(Op::Extract) && First->is(Op::Var))
    return assign(First, Old->Value, New);
  if (Old->is(Op::Ite) && !(First->Traits & OldChoice)) {
    solve(Old->arg(1), T.under(New, First), Depth);
    return solve(Last, T.under(New, T.negate(First)), Depth);
  }
  if (Old->is(Op::Concat)) {
    solve(First, T.extract(New, Last->Width, First->Width), Depth);
    return solve(Last, T.extract(New, 0, Last->Width), Depth);
  }
  if (Old->is(Op::Extract)) {
    Expr Wanted = Old->Value ? T.concat(New, T.constant(Old->Value, 0)) : New;
    return solve(First, T.resize(Wanted, First->Width), Depth);
  }
  if (Old->is(Op::SExt))
    return solve(First, T.resize(New, First->Width), Depth);
  if (Old->is(Op::Offset))
    return solve(First, T.offset(New, -Old->Value), Depth);
  if (Old->is(Op::Not))
    return solve(First, T.negate(New), Depth);
  if (Old->is(Op::Scale) && Old->Value % 2)
    return solve(First,
                 T.scale(New, APInt(Old->Width, Old->Value)
                                  .multiplicativeInverse()
                                  .getZExtValue()),
                 Depth);
  if ((Old->is(Op::Sum) || Old->is(Op::Xor)) && Old->Args.size() <= 8)
    return solveSum(Old, New, Depth);
  bool IsAlike = Old->Kind == New->Kind && Old->Value == New->Value &&
                 Old->Args.size() == New->Args.size();
  if (IsAlike && !Old->is(Op::Load)) {
    // The operands that both have may stand in any order.
    SmallVector<Expr, 4> Mine, Theirs;
    copy_if(Old->Args, std::back_inserter(Mine),
            [&](Expr E) { return !is_contained(New->Args, E); });
    copy_if(New->Args, std::back_inserter(Theirs),
            [&](Expr E) { return !is_contained(Old->Args, E); });
    for (auto [A, B] : zip(Mine, Theirs))
      solve(A, B, Depth);
  } else if (is_contained({Op::And, Op::Or, Op::UMin, Op::UMax}, Old->Kind)) {
    for (Expr Arg : Old->Args)
      solve(Arg, New, Depth);
  }
}

Behaviour withWitness(Terms &T, Behaviour Old, const Behaviour &New,
                      Witness How) {
  auto KeyOf = [&](const Choice &C, Expr Computed) {
    return Computed ? Computed : T.like(C.Variable, 0);
  };
  DenseMap<Expr, std::deque<Expr>> Twins;
  for (const Choice &C : New.Choices)
    Twins[KeyOf(C, C.Computed)].push_back(C.Variable);

  Inverter Back{T};
  Substitution Defaults;
  for (const Choice &C : Old.Choices) {
    auto Resolved = [&](Expr E) {
      return E && E->Traits & OldChoice ? T.substitute(E, Defaults, OldChoice)
                                        : E;
    };
    Expr Value = KeyOf(C, Resolved(C.Computed));
    if (auto Twin = Twins.find(Value); Twin != Twins.end()) {
      Value = Twin->second.front();
      if (Twin->second.size() > 1)
        Twin->second.pop_front();
    } else if (How == Witness::Kept && C.Kept) {
      Value = Resolved(C.Kept);
    }
    Back.Chosen[C.Variable] = Defaults[C.Variable] = Value;
  }

  if (How == Witness::Solved) {
    auto Solve = [&](Expr Mine, Expr Theirs) {
      if (Mine->Traits & OldChoice &&
          T.substitute(Mine, Defaults, OldChoice) != Theirs)
        Back.solve(Mine, Theirs);
    };
    for (auto [Mine, Theirs] : zip(Old.Result, New.Result))
      Solve(Mine.Bits, Theirs.Bits);
    for (auto [Key, Last] : Old.Memories) {
      Expr Theirs = New.Memories.at(Key);
      DenseMap<Expr, Expr> Stored;
      for (Expr Store = Theirs; Store->is(Op::Store); Store = Store->arg(0))
        Stored.try_emplace(Store->arg(2), Store->arg(3));
      for (Expr Store = Last; Store->is(Op::Store); Store = Store->arg(0))
        if (Expr Data = Store->arg(3), Other = Stored.lookup(Store->arg(2));
            Data->Traits & OldChoice)
          Solve(Data, Other && Other->Width == Data->Width
                          ? Other
                          : T.load(Theirs, Store->arg(2), Data->Width));
    }
  }
  Old.forEach([&](Expr &E) {
    if (E->Traits & OldChoice)
      E = T.substitute(E, Back.Chosen, OldChoice);
  });
  return Old;
}

} // namespace svefold::verify
