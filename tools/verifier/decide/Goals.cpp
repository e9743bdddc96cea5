#include "tools/verifier/decide/Goals.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace svefold::verify {

/// How many pairs of lanes the exact form may compare.
static constexpr size_t MaxPairs = 200'000;

namespace {
class GoalList {
public:
  GoalList(Terms &T, const Pair &Both)
      : T(T), Both(Both), Old(Both.Old), New(Both.New) {}
  void add(Goal G) {
    if (!G.If->isFalse() && (!G.A || G.A != G.B) && !G.violation(T)->isFalse())
      Goals.push_back(G);
  }
  void results();
  void definedness();
  void contents(Expr Mine, Expr Theirs);
  bool runs(Expr Mine, Expr Theirs);
  bool touches(bool Exact);

  std::vector<Goal> Goals;

private:
  Terms &T;
  const Pair &Both;
  const Behaviour &Old, &New;
};
} // namespace

void GoalList::results() {
  for (auto [Mine, Theirs, Float] :
       zip(Old.Result, New.Result, Old.ResultKinds)) {
    add({T.both(T.negate(Mine.Poison), Theirs.Poison)});
    add({T.negate(Mine.Poison), Mine.Bits, Theirs.Bits, Float});
  }
  add({T.truth(true), Old.Calls, New.Calls});
}

void GoalList::definedness() {
  DenseSet<Expr> Excused;
  for (auto &When : Old.Undefined)
    Excused.insert(When.first);
  for (auto &When : New.Undefined)
    if (Excused.insert(When.first).second)
      add({When.first});

  Expr Anywhere = T.variable(64, variableNumber(Role::Probe, 0));
  for (unsigned Through : Both.NewlyRestricted) {
    std::vector<Expr> Inside, Outside, Writing;
    for (const Touch &Lane : New.Touches) {
      // The old function's own promises keep these apart already.
      if (is_contained(Both.Restricted, Lane.Through))
        continue;
      Expr Hit = T.both(Lane.Guard, T.ult(T.sub(Anywhere, Lane.Address),
                                          T.like(Anywhere, Lane.Bytes)));
      (Lane.Through == Through ? Inside : Outside).push_back(Hit);
      if (Lane.Writes)
        Writing.push_back(Hit);
    }
    add({T.all({T.any(Inside), T.any(Outside), T.any(Writing)})});
  }
}

/// The stores of a chain, oldest first, but for those that a later one covers.
static std::vector<Written> liveStores(Expr &Memory) {
  std::vector<Written> Lanes;
  DenseMap<std::pair<Expr, Expr>, unsigned> Covered;
  for (; Memory->is(Op::Store); Memory = Memory->arg(0)) {
    Written Lane{Memory->arg(1), Memory->arg(2), Memory->arg(3),
                 FloatKind(Memory->Value)};
    Expr If = Lane.Guard->isTrue() ? nullptr : Lane.Guard;
    if (std::max(Covered.lookup({Lane.Address, If}),
                 Covered.lookup({Lane.Address, nullptr})) >= Lane.Data->Width)
      continue;
    Covered[{Lane.Address, If}] = Lane.Data->Width;
    Lanes.push_back(Lane);
  }
  std::reverse(Lanes.begin(), Lanes.end());
  return Lanes;
}

/// Compares two memories wherever either has been written.
void GoalList::contents(Expr Mine, Expr Theirs) {
  MapVector<std::pair<Expr, unsigned>, Goal> Places;
  Expr Starts[] = {Mine, Theirs};
  for (Expr &Start : Starts)
    for (const Written &Lane : liveStores(Start)) {
      Goal &G =
          Places.try_emplace({Lane.Address, Lane.Data->Width}, Goal{Lane.Guard})
              .first->second;
      G.If = T.either(G.If, Lane.Guard);
      G.Float = std::max(G.Float, Lane.Float);
    }
  if (Starts[0] != Starts[1])
    add({T.truth(true)});
  for (auto &[Place, G] : Places)
    add({G.If, T.load(Mine, Place.first, Place.second),
         T.load(Theirs, Place.first, Place.second), G.Float});
}

/// Two chains are equal, however their bases overlap, if each run of stores to
/// one base does what the other chain's does.
bool GoalList::runs(Expr Mine, Expr Theirs) {
  std::vector<Written> AllMine = liveStores(Mine),
                       AllTheirs = liveStores(Theirs);
  ArrayRef<Written> A = AllMine, B = AllTheirs;
  auto BaseOf = [](const Written &Lane) {
    return splitOffset(Lane.Address).first;
  };
  while (!A.empty() && !B.empty()) {
    Expr Base = BaseOf(A[0]);
    if (Base != BaseOf(B[0])) {
      if (A[0].Data->Width != B[0].Data->Width)
        return false;
      add({T.truth(true), A[0].Guard, B[0].Guard});
      add({A[0].Guard, A[0].Address, B[0].Address});
      add({A[0].Guard, A[0].Data, B[0].Data, std::max(A[0].Float, B[0].Float)});
      A = A.drop_front();
      B = B.drop_front();
      continue;
    }
    auto Take = [&](ArrayRef<Written> &From) {
      ArrayRef<Written> Run =
          From.take_while([&](const Written &W) { return BaseOf(W) == Base; });
      From = From.drop_front(Run.size());
      // No load has seen this memory, so it stands for any.
      return T.store(T.memory(~uint64_t(0), Uninterpreted), Run);
    };
    Expr First = Take(A), Second = Take(B);
    if (First != Second)
      contents(First, Second);
  }
  for (const Written &Left : concat<const Written>(A, B))
    add({Left.Guard});
  return Mine == Theirs;
}

bool GoalList::touches(bool Exact) {
  auto MemoryOf = [&](const Touch &Lane) {
    return is_contained(Both.Restricted, Lane.Through) ? Lane.Through : 0;
  };
  auto Permits = [&](const Touch &Mine, const Touch &Theirs) {
    return MemoryOf(Mine) == MemoryOf(Theirs) &&
           (Mine.Writes || !Theirs.Writes);
  };
  DenseMap<std::pair<Expr, uint64_t>, SmallVector<const Touch *, 2>> ByStart;
  for (const Touch &Lane : Old.Touches)
    ByStart[splitOffset(Lane.Address)].push_back(&Lane);

  size_t Pairs = 0;
  for (auto [Index, Lane] : enumerate(New.Touches)) {
    auto [Base, Start] = splitOffset(Lane.Address);
    auto Near = [&, Base = Base](uint64_t Offset) -> ArrayRef<const Touch *> {
      auto Found = ByStart.find({Base, Offset});
      return Found == ByStart.end() ? ArrayRef<const Touch *>() : Found->second;
    };
    if (any_of(Near(Start), [&, &Lane = Lane](const Touch *Mine) {
          return Permits(*Mine, Lane) && Mine->Bytes >= Lane.Bytes &&
                 (Mine->Guard == Lane.Guard || Mine->Guard->isTrue());
        }))
      continue;
    Expr Previous = nullptr;
    for (unsigned Byte = 0; Byte < Lane.Bytes; ++Byte) {
      std::vector<Expr> Covers;
      for (unsigned Back = 0; Back < 8; ++Back)
        for (const Touch *Mine : Near(Start + Byte - Back))
          if (Permits(*Mine, Lane) && Back < Mine->Bytes)
            Covers.push_back(Mine->Guard);
      if (T.both(Lane.Guard, T.negate(T.any(Covers)))->isFalse())
        continue;
      // A gather's lane most likely meets the one in its place.
      ArrayRef<Touch> Others = Old.Touches;
      if (!Exact)
        Others = Covers.empty() && Index < Others.size()
                     ? Others.slice(Index, 1)
                     : ArrayRef<Touch>();
      if ((Pairs += Others.size()) > MaxPairs)
        return false;
      for (const Touch &Mine : Others) {
        if (!Permits(Mine, Lane))
          continue;
        Expr Distance = T.sub(Lane.Address, Mine.Address);
        Covers.push_back(
            T.both(Mine.Guard, !Exact && Mine.Bytes >= Lane.Bytes
                                   ? T.eq(Lane.Address, Mine.Address)
                                   : T.ult(T.offset(Distance, Byte),
                                           T.like(Distance, Mine.Bytes))));
      }
      Expr Stray = T.both(Lane.Guard, T.negate(T.any(Covers)));
      if (std::exchange(Previous, Stray) != Stray)
        add({Stray});
    }
  }
  return true;
}

std::optional<std::vector<Goal>> goalsOf(Terms &T, const Pair &Both,
                                         Topic About, bool Exact) {
  GoalList List(T, Both);
  if (About == Topic::Result)
    List.results();
  if (About == Topic::Definedness)
    List.definedness();
  if (About == Topic::Touches && !List.touches(Exact))
    return std::nullopt;
  for (auto [Key, Mine] : Both.Old.Memories) {
    Expr Theirs = Both.New.Memories.at(Key);
    if (About != Topic::Memory || Mine == Theirs)
      continue;
    if (Exact)
      List.contents(Mine, Theirs);
    else if (!List.runs(Mine, Theirs))
      return std::nullopt;
  }
  return std::move(List.Goals);
}

} // namespace svefold::verify
