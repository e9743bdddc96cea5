#include "tools/verifier/decide/Observe.h"

using namespace llvm;

namespace svefold::verify {

Observer::Observer(Terms &T, Pair &Both) : Both(Both), Values(T) {
  std::vector<Expr> Roots = Both.Old.roots();
  append_range(Roots, Both.New.roots());
  append_range(Roots, Both.Assumed);
  for (const Cells &Argument : Both.Arguments)
    for (const Cell &Lane : Argument)
      Roots.push_back(Lane.Bits);
  for (const Written &Field : Both.Fields)
    append_values(Roots, Field.Address, Field.Data);
  Values.prepare(Roots);
}

std::vector<Observer::Use> Observer::usesOf(const Behaviour &Did,
                                            bool &IsOpen) const {
  std::vector<Use> Uses;
  for (const Touch &Lane : Did.Touches) {
    Word Guard = Values[Lane.Guard], Address = Values[Lane.Address];
    if (Guard.isFalse())
      continue;
    IsOpen |= Guard.Open || Address.Open;
    for (unsigned At = 0; !Guard.Open && !Address.Open && At < Lane.Bytes; ++At)
      Uses.push_back({Address.Bits + At, &Lane});
  }
  sort(Uses, [](const Use &A, const Use &B) {
    return std::tie(A.Address, A.By) < std::tie(B.Address, B.By);
  });
  return Uses;
}

/// Whether `restrict` and the alias metadata hold.
bool Observer::keepsPromises(ArrayRef<Use> Uses, const Behaviour &Did,
                             ArrayRef<unsigned> Restricted) const {
  while (!Uses.empty()) {
    ArrayRef<Use> Same = Uses.take_while(
        [&](const Use &U) { return U.Address == Uses[0].Address; });
    Uses = Uses.drop_front(Same.size());
    if (none_of(Same, [](const Use &U) { return U.By->Writes; }))
      continue;
    for (unsigned Through : Restricted) {
      size_t Count = count_if(
          Same, [&](const Use &U) { return U.By->Through == Through; });
      if (Count && Count != Same.size())
        return false;
    }
    const Touch *Stored = nullptr;
    for (auto [Index, Later] : enumerate(Same)) {
      if (!Did.Tags[Later.By->Tag].Nodes) {
        Stored = Later.By->Writes ? Later.By : Stored;
        continue;
      }
      for (const Use &Earlier : Same.take_front(Index))
        if ((Earlier.By->Writes || Later.By->Writes) &&
            promisedApart(Did.Tags, Earlier.By->Tag, Later.By->Tag,
                          Earlier.By == Stored && !Later.By->Writes))
          return false;
      Stored = Later.By->Writes ? Later.By : Stored;
    }
  }
  return true;
}

bool Observer::differ(Word Old, Word New, FloatKind Float) const {
  auto MayBeNaN = [&](Word W) {
    uint64_t Size = maskTrailingOnes<uint64_t>(bit_width(infinityOf(Float)));
    return ((W.Bits | W.Open) & Size) > infinityOf(Float);
  };
  return (Old.Bits ^ New.Bits) & ~Old.Open & ~New.Open &&
         (Float == FloatKind::None || !MayBeNaN(Old) || !MayBeNaN(New));
}

std::optional<Difference> Observer::inTouches(ArrayRef<Use> Old,
                                              ArrayRef<Use> New) const {
  for (const Use &U : New) {
    Old = Old.drop_while([&](const Use &O) { return O.Address < U.Address; });
    if (none_of(Old.take_while(
                    [&](const Use &O) { return O.Address == U.Address; }),
                [&](const Use &O) { return O.By->Writes || !U.By->Writes; })) {
      Difference Found{U.By->Writes ? Difference::Writes : Difference::Reads};
      Found.Place = U.Address;
      return Found;
    }
  }
  return std::nullopt;
}

static Difference valueDifference(Difference::Kind What, uint64_t Place,
                                  unsigned Width, Word Old, Word New) {
  Difference Found{What};
  Found.Place = Place;
  Found.Width = Width;
  Found.Old = Old;
  Found.New = New;
  return Found;
}

std::optional<Difference> Observer::inResult() const {
  for (auto [Index, Old, New, Float] :
       enumerate(Both.Old.Result, Both.New.Result, Both.Old.ResultKinds)) {
    bool IsPoison = Values[New.Poison].isTrue();
    if (!Values[Old.Poison].isFalse() ||
        (!IsPoison && !differ(Values[Old.Bits], Values[New.Bits], Float)))
      continue;
    Difference Found =
        valueDifference(Difference::Result, Index, Old.Bits->Width,
                        Values[Old.Bits], Values[New.Bits]);
    Found.IsUnspecified = IsPoison;
    return Found;
  }
  return std::nullopt;
}

std::optional<Difference> Observer::inMemory() const {
  for (auto [Key, Old] : Both.Old.Memories) {
    Expr New = Both.New.Memories.at(Key);
    // By address: the size of the widest lane, and its type if it is a float.
    std::map<uint64_t, std::pair<unsigned, FloatKind>> Lanes;
    for (Expr Last : {Old, New})
      for (Expr Store = Last; Old != New && Store->is(Op::Store);
           Store = Store->arg(0))
        if (Values[Store->arg(1)].Bits) {
          auto &Lane = Lanes[Values[Store->arg(2)].Bits];
          Lane = std::max(Lane,
                          {Store->arg(3)->Width / 8, FloatKind(Store->Value)});
        }
    for (auto [Address, Lane] : Lanes) {
      Word Before = Values.load(Old, Address, Lane.first),
           After = Values.load(New, Address, Lane.first);
      if (differ(Before, After, Lane.second))
        return valueDifference(Difference::Memory, Address, 8 * Lane.first,
                               Before, After);
    }
  }
  return std::nullopt;
}

std::optional<Difference> Observer::compare(const Sample &S) {
  Values.run(S);
  WasValid = all_of(Both.Assumed, [&](Expr E) { return Values[E].isTrue(); }) &&
             all_of(Both.Old.Undefined,
                    [&](auto &When) { return Values[When.first].isFalse(); });
  if (!WasValid)
    return std::nullopt;
  bool IsOpen = !Both.Old.Calls->isConst() || !Both.New.Calls->isConst(),
       Ignored;
  std::vector<Use> Old = usesOf(Both.Old, IsOpen),
                   New = usesOf(Both.New, Ignored = false);
  WasValid = keepsPromises(Old, Both.Old, Both.Restricted);
  if (!WasValid)
    return std::nullopt;

  // Memory that is kept apart is faithful only while the touches are in order.
  std::optional<Difference> Found, Stray = inTouches(Old, New);
  const char *Cause = nullptr;
  for (auto [When, Why] : Both.New.Undefined)
    Cause = !Cause && Values[When].isTrue() ? Why : Cause;
  if (!Cause && !keepsPromises(New, Both.New, Both.NewlyRestricted) && !Stray &&
      !Both.NewlyRestricted.empty())
    Cause = "its restrict pointers overlap";
  if (!Both.Old.Latitude && !Cause &&
      (Both.Restricted.empty() || !Stray ||
       keepsPromises(New, Both.New, Both.Restricted))) {
    Found = inResult();
    // An unknown callee may write anything.
    if (!Found && Both.Old.Calls->isConst() && Both.New.Calls->isConst())
      Found = inMemory();
  }
  if (!Found && Stray && !IsOpen)
    Found = Stray;
  if (!Found && Cause) {
    Found = Difference{Difference::Undefined};
    Found->Cause = Cause;
  }
  if (!Found)
    return Found;

  for (const Cells &Argument : Both.Arguments) {
    auto &Lanes = Found->Arguments.emplace_back();
    for (const Cell &Lane : Argument)
      Lanes.push_back(Values[Lane.Bits].Bits);
  }
  for (const Use &U : concat<Use>(Old, New))
    Found->Bytes[U.Address] = S.byteAt(U.Address);
  for (const Written &Field : Both.Fields)
    for (unsigned At = 0; At < Field.Data->Width / 8U; ++At)
      Found->Bytes[Values[Field.Address].Bits + At] =
          Values[Field.Data].Bits >> 8 * At;
  for (const Use &U : Old)
    (U.By->Writes ? Found->OldWrites : Found->OldReads).push_back(U.Address);
  if (Found->What == Difference::Result || Found->What == Difference::Memory) {
    Values.run(S, /*OpensAll=*/true);
    std::optional<Difference> Still =
        Found->What == Difference::Result ? inResult() : inMemory();
    Found->IsUnspecified |= !Still || Still->Place != Found->Place;
    Found->New.Open = Found->IsUnspecified ? -1 : Still->New.Open;
  }
  return Found;
}

/// \p S with the pointers that are read from memory moved to where a program
/// can have them. Near ones stay near.
Sample Observer::withPlainPointers(Sample S) const {
  constexpr uint64_t Start = 0x200000000000, Size = 1 << 24;
  for (const Touch &Lane : concat<Touch>(Both.Old.Touches, Both.New.Touches)) {
    Expr Base = splitOffset(Lane.Address).first;
    if (Base && Base->is(Op::Sum))
      Base = *min_element(Base->Args, [](Expr A, Expr B) {
        return std::pair(!A->is(Op::Var), !A->is(Op::Load)) <
               std::pair(!B->is(Op::Var), !B->is(Op::Load));
      });
    for (unsigned At = 0; Base && Base->is(Op::Load) && At < 8; ++At)
      S.Bytes[Values[Base->arg(1)].Bits + At] =
          (Start + Values[Base].Bits % Size) >> 8 * At;
  }
  return S;
}

Difference Observer::simplest(Sample S) {
  Difference Best = *compare(S);
  for (unsigned Index = 0; Index < Both.Arguments.size(); ++Index) {
    S.Cleared.insert(Index);
    std::optional<Difference> Found = compare(S);
    if (Found && Found->What == Best.What &&
        Found->IsUnspecified == Best.IsUnspecified)
      Best = *Found;
    else
      S.Cleared.erase(Index);
  }
  Values.run(S);
  return compare(withPlainPointers(S)).value_or(Best);
}

} // namespace svefold::verify
