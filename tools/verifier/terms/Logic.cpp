// The normal forms of truth values, compares and choices. Each side of a choice
// is simplified by its condition, which is what removes predication.

#include "tools/verifier/terms/Expr.h"

using namespace llvm;

namespace svefold::verify {

/// How deep a condition is looked for, and how many conjuncts are used singly.
static constexpr unsigned MaxDepth = 12, MaxConjuncts = 4;

Expr Terms::negate(Expr A) {
  assert(A->Width == 1 && "only a truth value is negated");
  if (!A->Negation) {
    A->Negation = make(Op::Not, 1, A);
    A->Negation->Negation = A;
  }
  return A->Negation;
}

/// Of several bounds on one value, only the tightest on each side says
/// anything.
static void dropLooseBounds(SmallVectorImpl<Expr> &Parts) {
  SmallDenseMap<std::pair<Expr, unsigned>, Expr> Tightest;
  auto Visit = [&](Expr Part, bool Drops) {
    bool Lower = Part->is(Op::Not);
    Expr Test = Lower ? Part->arg(0) : Part;
    if (!Test->is(Op::Ult) || !Test->arg(1)->isConst())
      return false;
    Expr &Best = Tightest[{Test->arg(0), Lower}];
    if (!Drops &&
        (!Best || (Test->arg(1)->Value > Best->arg(1)->Value) == Lower))
      Best = Test;
    return Best != Test;
  };
  for (Expr Part : Parts)
    Visit(Part, false);
  erase_if(Parts, [&](Expr Part) { return Visit(Part, true); });
}

Expr Terms::conjunction(SmallVectorImpl<Expr> &Parts) {
  sort(Parts, isOlder);
  Parts.erase(unique(Parts), Parts.end());
  auto Has = [&](Expr E) { return E && binary_search(Parts, E, isOlder); };
  for (Expr &Part : Parts) {
    if (Has(Part->Negation))
      return False;
    if (!Part->is(Op::Not) || !Part->arg(0)->is(Op::And))
      continue;
    // p & !(p & q) is p & !q, and p & !(!p & q) is p.
    ArrayRef<Expr> Inner = Part->arg(0)->Args;
    bool Implied = any_of(Inner, [&](Expr E) { return Has(E->Negation); });
    if (!Implied && none_of(Inner, Has))
      continue;
    SmallVector<Expr, 8> Rest;
    copy_if(Inner, std::back_inserter(Rest), [&](Expr E) { return !Has(E); });
    Part = Implied ? True : negate(all(Rest));
    return all(Parts);
  }
  dropLooseBounds(Parts);
  return Parts.empty()       ? True
         : Parts.size() == 1 ? Parts[0]
                             : make(Op::And, 1, Parts);
}

Expr Terms::all(ArrayRef<Expr> Parts) {
  SmallVector<Expr, 8> Flat;
  for (Expr Part : Parts) {
    assert(Part->Width == 1 && "a conjunct is a truth value");
    if (Part == False)
      return False;
    if (Part->is(Op::And))
      append_range(Flat, Part->Args);
    else if (Part != True)
      Flat.push_back(Part);
  }
  return conjunction(Flat);
}

Expr Terms::any(ArrayRef<Expr> Parts) {
  SmallVector<Expr, 8> Negated;
  for (Expr Part : Parts)
    Negated.push_back(negate(Part));
  return negate(all(Negated));
}

Expr Terms::both(Expr A, Expr B) {
  if (A->isConst() || A == B)
    return A == False ? A : B;
  if (B->isConst())
    return B == False ? B : A;
  return all({A, B});
}

/// What \p E extends with zeros, or with its sign.
static Expr unextended(Expr E, bool Signed) {
  if (Signed)
    return E->is(Op::SExt) ? E->arg(0) : nullptr;
  return E->is(Op::Concat) && E->arg(0)->equals(0) ? E->arg(1) : nullptr;
}

static bool extendAlike(Expr A, Expr B, bool Signed) {
  return unextended(A, Signed) && unextended(B, Signed) &&
         unextended(A, Signed)->Width == unextended(B, Signed)->Width;
}

/// A < Limit, which its range does not decide.
Expr Terms::below(Expr A, uint64_t Limit) {
  Expr Bound = like(A, Limit), Inner = A->Args.empty() ? nullptr : A->arg(0);
  if (A->isPlainOffset())
    return ult(Inner, like(A, Limit - A->Value));
  if (Expr Narrow = unextended(A, /*Signed=*/false))
    return ult(Narrow, like(Narrow, Limit));
  if (A->is(Op::Extract) && !A->Value && Inner->most() <= A->mask())
    return ult(Inner, like(Inner, Limit));
  if (A->is(Op::Ite) && (A->arg(1)->isConst() || A->arg(2)->isConst()))
    return ite(Inner, ult(A->arg(1), Bound), ult(A->arg(2), Bound));
  // The first and the last true lane are minima and maxima; this leaves logic.
  if (A->is(Op::UMin) || A->is(Op::UMax) || (Limit == 1 && A->isPlainSum())) {
    SmallVector<Expr, 8> Each;
    for (Expr Arg : A->Args)
      Each.push_back(ult(Arg, Bound));
    return A->is(Op::UMin) ? any(Each) : all(Each);
  }
  if (Limit == A->least() + 1 && A->Values.Span == A->mask())
    return equalTo(A, A->least());
  return make(Op::Ult, 1, {A, Bound});
}

Expr Terms::ult(Expr A, Expr B) {
  assert(A->Width == B->Width && "a compare has one width");
  if (A == B || A->least() >= B->most())
    return False;
  if (A->most() < B->least())
    return True;
  if (A->Width == 1)
    return both(negate(A), B);
  if (A->isConst())
    return negate(ult(B, offset(A, 1)));
  if (B->isConst())
    return below(A, B->Value);
  if (extendAlike(A, B, /*Signed=*/false))
    return ult(A->arg(1), B->arg(1));
  // p + i < p + n is i < n if neither sum wraps.
  Expr Mine = splitOffset(A).first, Theirs = splitOffset(B).first;
  for (Expr Base :
       Mine->is(Op::Sum) ? Mine->Args.take_front(MaxConjuncts) : ArrayRef(Mine))
    if (Theirs == Base ||
        (Theirs->is(Op::Sum) && is_contained(Theirs->Args, Base))) {
      Expr Left = sub(A, Base), Right = sub(B, Base);
      if (std::max(Left->most(), Right->most()) <= A->mask() - Base->most())
        return ult(Left, Right);
    }
  return make(Op::Ult, 1, {A, B});
}

Expr Terms::slt(Expr A, Expr B) {
  if (extendAlike(A, B, /*Signed=*/true))
    return slt(A->arg(0), B->arg(0));
  if (std::max(A->most(), B->most()) < A->signBit())
    return ult(A, B);
  return ult(flipSign(A), flipSign(B));
}

/// A == Bits, which is in its range.
Expr Terms::equalTo(Expr A, uint64_t Bits) {
  Expr Wanted = like(A, Bits);
  if (A->is(Op::Offset))
    return eq(A->arg(0), like(A, Bits - A->Value));
  if (A->is(Op::Ite) && (A->arg(1)->isConst() || A->arg(2)->isConst()))
    return ite(A->arg(0), eq(A->arg(1), Wanted), eq(A->arg(2), Wanted));
  if (A->is(Op::Concat))
    return both(eq(A->arg(0), like(A->arg(0), Bits >> A->arg(1)->Width)),
                eq(A->arg(1), like(A->arg(1), Bits)));
  if (A->is(Op::SExt))
    return eq(A->arg(0), like(A->arg(0), Bits));
  if (A->is(Op::UMin) || A->is(Op::UMax) || (!Bits && A->isPlainSum()))
    return both(negate(ult(A, Wanted)), negate(ult(Wanted, A)));
  if (Bits == A->most() && A->isPlainSum()) {
    SmallVector<Expr, 8> Each;
    for (Expr Arg : A->Args)
      Each.push_back(eq(Arg, like(A, Arg->most())));
    return all(Each);
  }
  return make(Op::Eq, 1, {A, Wanted});
}

Expr Terms::eq(Expr A, Expr B) {
  assert(A->Width == B->Width && "a compare has one width");
  if (A == B)
    return True;
  auto Misses = [](Expr X, Expr Y) {
    return ((Y->Values.Lo - X->Values.Lo) & X->mask()) > X->Values.Span;
  };
  if (Misses(A, B) && Misses(B, A))
    return False;
  if (A->Width == 1)
    return negate(combine(Op::Xor, {A, B}));
  if (A->isConst() || (!B->isConst() && isOlder(B, A)))
    std::swap(A, B);
  if (B->isConst())
    return B->Zeros < A->Zeros ? False : equalTo(A, B->Value);
  for (bool Signed : {false, true})
    if (extendAlike(A, B, Signed))
      return eq(unextended(A, Signed), unextended(B, Signed));
  auto IsLinear = [](Expr E) { return E->is(Op::Offset) || E->is(Op::Sum); };
  if (IsLinear(A) || IsLinear(B)) {
    Expr Difference = sub(B, A), Base = splitOffset(Difference).first;
    if (!Base || !Base->is(Op::Sum))
      return eq(Difference, like(A, 0));
  }
  return make(Op::Eq, 1, {A, B});
}

/// Moves what both sides share out of a choice, so that a merging step of a
/// reduction is a term of it like any other.
Expr Terms::factored(Expr If, Expr Then, Expr Else) {
  for (bool Swapped : {false, true}) {
    Expr Whole = Swapped ? Else : Then, Part = Swapped ? Then : Else;
    auto Choose = [&](Expr Extra, uint64_t Identity) {
      return ite(Swapped ? negate(If) : If, Extra, like(Part, Identity));
    };
    auto [WholeBase, WholeAmount] = splitOffset(Whole);
    auto [PartBase, PartAmount] = splitOffset(Part);
    if (!WholeBase || (Part->isConst() && !WholeBase->is(Op::UMin) &&
                       !WholeBase->is(Op::UMax)))
      continue;
    if (WholeBase == PartBase && !PartAmount)
      return add(Part, Choose(like(Part, WholeAmount), 0));
    Op Kind = WholeBase->Kind;
    if (Kind < Op::Sum || Kind > Op::UMax)
      continue;
    // A signed minimum or maximum has its sign flipped outside.
    Expr Inner = Kind == Op::Sum ? PartBase : offset(Part, -WholeAmount);
    ArrayRef<Expr> Shared = Inner->is(Kind) ? Inner->Args : ArrayRef(Inner);
    if (Shared.size() >= WholeBase->Args.size())
      continue;
    SmallDenseMap<Expr, unsigned, 16> Counts;
    for (Expr Arg : Shared)
      ++Counts[Arg];
    SmallVector<Expr, 4> Extra;
    for (Expr Arg : WholeBase->Args)
      if (unsigned &Count = Counts[Arg])
        --Count;
      else
        Extra.push_back(Arg);
    if (Extra.size() + Shared.size() != WholeBase->Args.size())
      continue;
    if (Kind == Op::Sum)
      return add(Part, Choose(offset(sum(Extra), WholeAmount - PartAmount), 0));
    if (Kind == Op::Product)
      return offset(product({Inner, Choose(product(Extra), 1)}), WholeAmount);
    uint64_t Identity = Kind == Op::And || Kind == Op::UMin ? -1 : 0;
    return offset(
        combine(Kind, {Inner, Choose(combine(Kind, Extra), Identity)}),
        WholeAmount);
  }
  return nullptr;
}

Expr Terms::ite(Expr If, Expr Then, Expr Else) {
  assert(If->Width == 1 && Then->Width == Else->Width && "an ill-typed choice");
  if (If->isConst() || Then == Else)
    return If == False ? Else : Then;
  if (If->is(Op::Not))
    return ite(If->arg(0), Else, Then);
  Then = under(Then, If);
  Else = under(Else, negate(If));
  if (Then == Else)
    return Then;
  if (Then->Width == 1) {
    if (Then->isConst())
      return Then == True ? either(If, Else) : both(negate(If), Else);
    if (Else->isConst())
      return Else == True ? either(negate(If), Then) : both(If, Then);
    return make(Op::Ite, 1, {If, Then, Else});
  }
  if (Then->is(Op::Ite) && Then->arg(2) == Else)
    return ite(both(If, Then->arg(0)), Then->arg(1), Else);
  for (bool Signed : {false, true})
    if (extendAlike(Then, Else, Signed))
      return resize(ite(If, unextended(Then, Signed), unextended(Else, Signed)),
                    Then->Width, Signed);
  if (If->is(Op::Ult) && If->arg(0)->Width == Then->Width)
    for (uint64_t Flip : {uint64_t(0), Then->signBit()}) {
      Expr A = offset(If->arg(0), Flip), B = offset(If->arg(1), Flip);
      if ((A == Then && B == Else) || (A == Else && B == Then))
        return offset(combine(A == Then ? Op::UMin : Op::UMax, If->Args), Flip);
    }
  if (Expr Simple = factored(If, Then, Else))
    return Simple;
  return make(Op::Ite, Then->Width, {If, Then, Else});
}

Expr Terms::assuming(Expr E, Expr Test, bool Holds, unsigned Depth) {
  if (E == Test)
    return truth(Holds);
  uint64_t Bit = uint64_t(1) << Test->Hash % 64;
  if (isOlder(E, Test) || !(E->Tests & Bit) || !E->Width || Depth == MaxDepth)
    return E;
  std::pair Key(E, Holds ? Test : negate(Test));
  if (Expr Known = Assumed.lookup(Key))
    return Known;
  Expr Made;
  if (E->is(Op::Ite) && E->arg(0) == Test) {
    Made = E->arg(Holds ? 1 : 2);
  } else {
    SmallVector<Expr, 4> Args;
    for (Expr Arg : E->Args)
      Args.push_back(assuming(Arg, Test, Holds, Depth + 1));
    Made = remake(E, Args);
  }
  ++Work;
  return Assumed[Key] = Made;
}

Expr Terms::under(Expr E, Expr Holds) {
  if (!E->Tests || Holds->isConst())
    return E;
  if (Holds->is(Op::Not))
    return assuming(E, Holds->arg(0), false, 0);
  E = assuming(E, Holds, true, 0);
  if (Holds->is(Op::And) && Holds->Args.size() <= MaxConjuncts)
    for (Expr Part : Holds->Args)
      E = under(E, Part);
  return E;
}

} // namespace svefold::verify
