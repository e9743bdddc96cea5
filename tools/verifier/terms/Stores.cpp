// Memory as a chain of stores. Stores at constant distances are kept in order
// of address, so that functions that write the same data have the same chain. A
// load looks down the chain only until it meets a store that it may overlap.

#include "tools/verifier/terms/Expr.h"

using namespace llvm;

namespace svefold::verify {

/// How far down the chain a store is moved to its place.
static constexpr unsigned MaxReordered = 2048;
/// Larger offsets are not ordered, which keeps their sums from wrapping.
static constexpr int64_t MaxOffset = int64_t(1) << 60;

namespace {
struct Place {
  Expr Base;
  int64_t Begin, End;

  Place(Expr Address, unsigned Width) {
    auto [Symbolic, Amount] = splitOffset(Address);
    bool IsNear = int64_t(Amount) < MaxOffset && int64_t(Amount) > -MaxOffset;
    Base = IsNear ? Symbolic : Address;
    Begin = IsNear ? int64_t(Amount) : 0;
    End = Begin + Width / 8;
  }
  explicit Place(const Written &Lane) : Place(Lane.Address, Lane.Data->Width) {}
};
} // namespace

static Written laneOf(Expr Store) {
  return {Store->arg(1), Store->arg(2), Store->arg(3), FloatKind(Store->Value)};
}

Expr Terms::push(Expr Memory, const Written &Lane) {
  Expr Made = make(Op::Store, 0, {Memory, Lane.Guard, Lane.Address, Lane.Data},
                   uint64_t(Lane.Float));
  Place At(Lane);
  Run Whole{Memory, At.Begin, At.End};
  if (Memory->is(Op::Store) && Place(laneOf(Memory)).Base == At.Base) {
    const Run &Earlier = Runs.at(Memory);
    Whole = {Earlier.Before, std::min(Earlier.Begin, At.Begin),
             std::max(Earlier.End, At.End)};
  }
  Runs.try_emplace(Made, Whole);
  return Made;
}

Expr Terms::store(Expr Memory, ArrayRef<Written> Lanes) {
  // What has been taken off the chain, with the next to go back on at the end.
  SmallVector<Written, 16> Lifted;
  auto PutBack = [&](function_ref<bool(const Written &)> While) {
    while (!Lifted.empty() && While(Lifted.back()))
      Memory = push(Memory, Lifted.pop_back_val());
  };
  SmallVector<Written, 16> Sorted;
  copy_if(Lanes, std::back_inserter(Sorted),
          [](const Written &Lane) { return !Lane.Guard->isFalse(); });
  auto Descends = [](const Written &A, const Written &B) {
    return Place(A).Base == Place(B).Base && Place(B).End <= Place(A).Begin;
  };
  if (all_of(zip(Sorted, drop_begin(Sorted, !Sorted.empty())),
             [&](auto Pair) { return std::apply(Descends, Pair); }))
    std::reverse(Sorted.begin(), Sorted.end());

  for (Written Lane : Sorted) {
    assert(Lane.Data->Width % 8 == 0 && "memory holds whole bytes");
    Lane.Data = under(Lane.Data, Lane.Guard);
    Lane.Address = under(Lane.Address, Lane.Guard);
    Place At(Lane);
    PutBack([&](const Written &Next) { return !Descends(Next, Lane); });
    // A store that partly overlaps an earlier one must stay above it.
    if (any_of(Lifted, [&](const Written &W) { return !Descends(W, Lane); }))
      PutBack([](const Written &) { return true; });
    while (Memory->is(Op::Store) && Lifted.size() < MaxReordered &&
           Descends(laneOf(Memory), Lane)) {
      Lifted.push_back(laneOf(Memory));
      Memory = Memory->arg(0);
    }
    if (Memory->is(Op::Store) && Memory->arg(2) == Lane.Address &&
        Memory->arg(3)->Width == Lane.Data->Width) {
      Lane.Data = ite(Lane.Guard, Lane.Data, Memory->arg(3));
      if (!Lane.Guard->isTrue() && Lane.Float != FloatKind(Memory->Value))
        Lane.Float = FloatKind::None;
      Lane.Guard = either(Lane.Guard, Memory->arg(1));
      Memory = Memory->arg(0);
    }
    Memory = push(Memory, Lane);
  }
  PutBack([](const Written &) { return true; });
  return Memory;
}

Expr Terms::load(Expr Memory, Expr Address, unsigned Width) {
  assert(Width % 8 == 0 && "memory holds whole bytes");
  if (!Memory->is(Op::Store))
    return make(Op::Load, Width, {Memory, Address});
  std::tuple Key(Memory, Address, Width);
  if (Expr Known = Loads.lookup(Key))
    return Known;

  Place At(Address, Width);
  auto Find = [&]() -> Expr {
    for (unsigned Steps = 0; Memory->is(Op::Store); Work += ++Steps % 8 == 0) {
      Written Lane = laneOf(Memory);
      Place Other(Lane);
      if (Other.Base != At.Base || !Steps) {
        // The whole run is passed if the load lies outside it.
        Run Whole = Runs.at(Memory);
        Expr Start = offset(Lane.Address, Whole.Begin - Other.Begin);
        Expr Distance = offset(sub(Address, Start), Width / 8 - 1);
        if (Distance->least() >=
            uint64_t(Whole.End - Whole.Begin) + Width / 8 - 1) {
          Memory = Whole.Before;
          continue;
        }
        if (Other.Base != At.Base)
          break;
      }
      if (Other.End <= At.Begin || At.End <= Other.Begin) {
        Memory = Memory->arg(0);
        continue;
      }
      if (Other.Begin <= At.Begin && At.End <= Other.End) {
        Expr Data = extract(Lane.Data, (At.Begin - Other.Begin) * 8, Width);
        if (Lane.Guard->isTrue())
          return Data;
        return ite(Lane.Guard, Data, load(Memory->arg(0), Address, Width));
      }
      int64_t Split = (Other.End < At.End ? Other.End : Other.Begin) - At.Begin;
      return concat(load(Memory, offset(Address, Split), Width - Split * 8),
                    load(Memory, Address, Split * 8));
    }
    return make(Op::Load, Width, {Memory, Address});
  };
  Expr Found = Find();
  return Loads[Key] = Found;
}

} // namespace svefold::verify
