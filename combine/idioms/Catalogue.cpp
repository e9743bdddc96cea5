#include "combine/idioms/Catalogue.h"
#include "combine/idioms/Lift.h"

using namespace llvm;

namespace svefold {

Entry::Entry(const Row &Kind, Format Result, ArrayRef<Format> Operands)
    : Kind(&Kind), Result(Result), Operands(Operands) {
  assert(Operands.size() <= MaxOperands);
  NumVectors = count_if(Operands, [](Format Ty) { return Ty.Lanes; });
  HasFloat = Result.isFloat() ||
             any_of(Operands, [](Format Ty) { return Ty.isFloat(); });
  PassesOverNaNs = HasFloat && passesOverNaNs(Kind);
  ChangesSize = any_of(Operands.take_front(NumVectors),
                       [&](Format Ty) { return Ty.Lanes != Result.Lanes; });
}

static std::optional<Tape> tapeOf(const Expression &E, unsigned Bits) {
  Words W;
  Lifter Lanes(E, W, 1);
  Word Result = Lanes.lanes(E.Root, 0, Bits);
  return Lanes.failed() ? std::nullopt : std::optional(Tape(W, Result));
}

const Tape *Entry::probe() {
  // Many rows that move lanes leave the first one alone.
  bool TwoLanes = !Kind->LaneWise && Result.isPacked() && Result.Bits < 64;
  if (!Probe)
    Probe = tapeOf(instantiate(*Kind->Meaning, Result, Operands),
                   Result.Bits << TwoLanes);
  return *Probe ? &**Probe : nullptr;
}

ArrayRef<SmallVector<uint64_t, 2>> Entry::immediates() {
  if (Choices)
    return *Choices;
  Choices.emplace(1);
  for (Format Ty : drop_begin(Operands, NumVectors)) {
    // Shift amounts, lane numbers and turns; a lane's value is only tried as 0.
    SmallVector<uint64_t, 80> Values{0};
    if (Kind->Requires && !Ty.isFloat()) {
      append_range(Values, seq_inclusive<uint64_t>(1, 64));
      Values.append({90, 180, 270});
    }
    for (const auto &Earlier : std::exchange(*Choices, {}))
      for (uint64_t Value : Values)
        Choices->emplace_back(Earlier).push_back(Value);
  }
  if (!Kind->Requires)
    return *Choices;
  std::optional<Tape> Allows =
      tapeOf(instantiate(*Kind->Requires, Format{1}, Operands), 1);
  erase_if(*Choices, [&](ArrayRef<uint64_t> Choice) {
    Granule Inputs[MaxOperands] = {};
    for (auto [Index, Value] : enumerate(Choice))
      Inputs[NumVectors + Index][0] = Value;
    return !Allows || !Allows->run(Inputs);
  });
  return *Choices;
}

static bool passesOverNaNs(const Term &T, SmallPtrSetImpl<const Term *> &Seen) {
  if (T.Kind != Term::Primitive || !Seen.insert(&T).second)
    return false;
  if (T.is(Prim::P_select) && T.arg(0).is(Prim::P_uno) &&
      &T.arg(2) == &T.arg(0).arg(0))
    return true;
  return any_of(seq<unsigned>(T.NumArgs),
                [&](unsigned I) { return passesOverNaNs(T.arg(I), Seen); });
}

bool passesOverNaNs(const Row &R) {
  SmallPtrSet<const Term *, 32> Seen;
  return passesOverNaNs(*R.Meaning, Seen);
}

/// Whether \p R only computes with its data, and has no more general twin.
static bool isCandidate(const Row &R) {
  return R.Cost && !R.StepsBy && !R.Shapes.drop_front().contains('P') &&
         R.Moves.Kind != MoveKind::Splat && isLiftable(R);
}

MutableArrayRef<Entry> entriesOf(unsigned Bits) {
  static thread_local std::array<std::vector<Entry>, 4> BySize = [] {
    std::array<std::vector<Entry>, 4> All;
    LLVMContext Context;
    for (const Row &R : make_filter_range(rows(), isCandidate))
      for (MVT Principal : R.Types) {
        Type *T = typeOf(Principal, Context);
        SmallVector<Format, 8> Types;
        unsigned Widest = 0;
        for (char Letter : R.shape()) {
          Format Ty = *Format::of(shapeType(Letter, T));
          Types.push_back(Ty);
          Widest = std::max<unsigned>(Widest, Ty.Lanes ? Ty.Bits : 0);
        }
        auto Scalars = make_range(
            std::find_if_not(Types.begin() + 1, Types.end(),
                             [](Format Ty) { return Ty.isPacked(); }),
            Types.end());
        if (Types[1].isPacked() &&
            none_of(Scalars, [](Format Ty) { return Ty.Lanes; }))
          All[Log2_32(Widest / 8)].emplace_back(R, Types[0],
                                                ArrayRef(Types).drop_front());
      }
    return All;
  }();
  return BySize[Log2_32(Bits / 8)];
}

} // namespace svefold
