#include "combine/idioms/Tabulated.h"
#include "combine/idioms/Catalogue.h"
#include "combine/idioms/Refinement.h"
#include "llvm/ADT/SetVector.h"
#include <bitset>

using namespace llvm;

namespace svefold {

/// Bit N of a truth table is the result if input K is bit K of N.
static constexpr uint8_t InputTables[] = {0xaa, 0xcc, 0xf0};

static uint64_t applyTable(uint8_t Table, uint64_t A, uint64_t B, uint64_t C) {
  uint64_t Result = 0;
  for (unsigned N = 0; N < 8; ++N)
    if (Table >> N & 1)
      Result |= (N & 1 ? A : ~A) & (N & 2 ? B : ~B) & (N & 4 ? C : ~C);
  return Result;
}

/// The truth table of \p Function of up to three vectors, if it seems bitwise.
static std::optional<uint8_t> tableOf(const Tape &Function) {
  Granule Inputs[MaxOperands] = {};
  for (unsigned K = 0; K < 3; ++K)
    Inputs[K].fill(repeated(InputTables[K], 8));
  uint8_t Table = Function.run(Inputs);
  for (uint64_t Seed = 0; Seed < 12; Seed += 3) {
    for (unsigned K = 0; K < 3; ++K)
      Inputs[K].fill(scramble(Seed + K));
    if (Function.run(Inputs) !=
        (applyTable(Table, Inputs[0][0], Inputs[1][0], Inputs[2][0]) &
         maxUIntN(Function.bits())))
      return std::nullopt;
  }
  return Table;
}

namespace {
struct LogicStep {
  const Entry *Instruction;
  /// Leaves, or after them the earlier step.
  std::array<unsigned, 3> Args;
  uint8_t Table;
};
} // namespace

/// Each bitwise instruction on each choice of \p Values, which are tables.
static SmallVector<LogicStep, 0>
stepsOn(ArrayRef<std::pair<const Entry *, uint8_t>> Logic,
        ArrayRef<uint8_t> Values) {
  SmallVector<LogicStep, 0> Steps;
  unsigned N = Values.size();
  for (auto [Instruction, Table] : Logic)
    for (unsigned Choice = 0;
         Choice < (Instruction->NumVectors == 2 ? N * N : N * N * N);
         ++Choice) {
      std::array<unsigned, 3> Args{Choice % N, Choice / N % N, Choice / N / N};
      Steps.push_back({Instruction, Args,
                       uint8_t(applyTable(Table, Values[Args[0]],
                                          Values[Args[1]], Values[Args[2]]))});
    }
  return Steps;
}

std::optional<unsigned> appendLogic(Expression &E, const Tape &Source,
                                    unsigned Work, const Target &Machine) {
  std::optional<uint8_t> Wanted = Work > 2 ? tableOf(Source) : std::nullopt;
  if (!Wanted)
    return std::nullopt;
  Format Ty = E[E.Root].Ty.integer();
  SmallVector<std::pair<const Entry *, uint8_t>> Logic;
  for (Entry &Each : entriesOf(Ty.Bits))
    if (Each.Kind->LaneWise && Each.Kind->Cost == 1 && Each.Result == Ty &&
        !Each.HasFloat && !Each.hasImmediates() && Each.NumVectors > 1 &&
        isLegal(*Each.Kind, Machine) && Each.probe())
      if (std::optional<uint8_t> Table = tableOf(*Each.probe()))
        Logic.emplace_back(&Each, *Table);

  // An instruction of three operands overwrites the first, which takes a move
  // unless that dies there. The first leaf is the likeliest to.
  unsigned NumLeaves = E.Leaves.size(), Fewest = ~0U;
  auto Moves = [&](const LogicStep &First, const LogicStep &Last) -> unsigned {
    auto Overwrites = [](const LogicStep &S) {
      return S.Instruction->NumVectors == 3;
    };
    bool StillRead = is_contained(
        ArrayRef(Last.Args).take_front(Last.Instruction->NumVectors),
        First.Args[0]);
    unsigned Target = Last.Args[0] == NumLeaves && Overwrites(First)
                          ? First.Args[0]
                          : Last.Args[0] % NumLeaves;
    return 4 * (Overwrites(First) && StillRead) + Overwrites(First) +
           (Overwrites(Last) ? 1 + 2 * (Target != 0) : 0);
  };
  SmallVector<uint8_t, 4> Values(InputTables, InputTables + NumLeaves);
  std::bitset<256> Tried;
  std::array<LogicStep, 2> Best = {};
  for (const LogicStep &First : stepsOn(Logic, Values)) {
    if (Tried[First.Table])
      continue;
    Tried.set(First.Table);
    Values.resize(NumLeaves);
    Values.push_back(First.Table);
    for (const LogicStep &Last : stepsOn(Logic, Values))
      if (Last.Table == *Wanted && Moves(First, Last) < Fewest) {
        Fewest = Moves(First, Last);
        Best = {First, Last};
      }
  }
  if (!Best[0].Instruction)
    return std::nullopt;
  SmallVector<unsigned, 5> Nodes;
  for (unsigned Leaf = 0; Leaf < NumLeaves; ++Leaf)
    Nodes.push_back(E.cast(E.Leaves[Leaf].Node, Ty));
  for (const LogicStep &S : Best) {
    unsigned Args[] = {Nodes[S.Args[0]], Nodes[S.Args[1]], Nodes[S.Args[2]]};
    Nodes.push_back(E.apply(S.Instruction->Kind->Id, Ty,
                            ArrayRef(Args, S.Instruction->NumVectors)));
  }
  return Nodes.back();
}

/// The answer of \p Test for \p Value in its first lane, which is active.
static bool answerFor(const Tape &Test, uint64_t Value) {
  TestInput Input = {Granule{Value, 0}, Granule{~uint64_t(0), 0}};
  return Test.run(Input.data());
}

SmallVector<uint64_t, 4> edgesOf(const Expression &E, const Tape &Source,
                                 unsigned &Spent) {
  constexpr size_t MaxEdges = 4;
  uint64_t Ones = maxUIntN(E[E.Leaves[0].Node].Ty.Bits), Sign = Ones / 2 + 1;
  SmallVector<uint64_t, 32> Values{0, Sign - 1, Sign, Ones};
  for (const Expression::Node &N : E.Nodes)
    if (N.Kind == Expression::Node::Literal && !N.Ty.isPredicate())
      for (uint64_t Value : {N.Value, N.Value + 1, -N.Value, Sign - N.Value})
        Values.push_back(Value & Ones);
  sort(Values);
  Values.erase(unique(Values), Values.end());
  auto Answer = [&](uint64_t Value) {
    Spent += 1 + Source.terms().size() / 8;
    return answerFor(Source, Value);
  };
  SmallVector<uint64_t, 4> Edges;
  bool Last = Answer(Ones);
  for (auto [Index, Value] : enumerate(Values)) {
    if (Answer(Value) == Last)
      continue;
    if (Edges.size() == MaxEdges)
      return {};
    uint64_t Below = Index ? Values[Index - 1] : 0, Above = Value;
    while (Above - Below > 1) {
      uint64_t Middle = Below + (Above - Below) / 2;
      (Answer(Middle) == Last ? Below : Above) = Middle;
    }
    Edges.push_back(Above);
    Last = !Last;
  }
  return Edges;
}

unsigned appendRangeTest(Expression &E, const Tape &Source,
                         ArrayRef<uint64_t> Edges) {
  Format Ty = E[E.Leaves[0].Node].Ty.integer();
  // The shorter of the two stretches has the smaller immediate.
  uint64_t From = Edges[0], To = Edges[1];
  if (To - From > uint64_t(maxIntN(Ty.Bits)))
    std::swap(From, To);
  unsigned Offset = E.apply(
      RowId::Sub, Ty, {E.cast(E.Leaves[0].Node, Ty), E.literal(Ty, From)});
  unsigned Last = E.literal(Ty, To - From - 1);
  return answerFor(Source, From)
             ? E.apply(RowId::CmpHs, Ty.predicate(), {Last, Offset})
             : E.apply(RowId::CmpHi, Ty.predicate(), {Offset, Last});
}

/// A vector that has just \p Members in each 128 bits, as a splat if they fit.
static unsigned appendSet(Expression &E, Format Ty,
                          SmallVector<uint64_t, 16> Members) {
  Members.resize(PowerOf2Ceil(Members.size()), uint64_t(Members.back()));
  if (Members.size() < Ty.Lanes) {
    uint64_t Bits = 0;
    for (uint64_t Member : Members)
      Bits = Bits << Ty.Bits | Member;
    return E.cast(E.literal(Format::packed(Members.size() * Ty.Bits), Bits),
                  Ty);
  }
  Expression::KnownVector Lanes;
  for (auto [Log, AtLength] : enumerate(Lanes))
    for (unsigned Part = 0; Part < 1U << Log; ++Part)
      append_range(AtLength, Members);
  return E.known(Ty, std::move(Lanes));
}

std::optional<unsigned> appendSetTest(Expression &E, const Tape &Source,
                                      unsigned Work, const Target &Machine) {
  // The leaves that are data come first.
  unsigned Data = E.Leaves[0].Node;
  Format Ty = E[Data].Ty;
  if (Work <= row(RowId::Match).Cost || !isLegal(row(RowId::Match), Machine) ||
      Ty.Bits > 16 || Ty.isFloat() ||
      (E.Leaves.size() > 1 && !E[E.Leaves[1].Node].Ty.isPredicate()))
    return std::nullopt;

  // Every byte; of wider values, those near a constant and a few others.
  SmallSetVector<uint64_t, 32> Values;
  for (uint64_t Value = 0; Value < 256; ++Value)
    Values.insert(Value);
  for (const Expression::Node &N : E.Nodes)
    if (N.Kind == Expression::Node::Literal && Ty.Bits > 8)
      for (unsigned At = 0; At < N.Ty.Bits; At += Ty.Bits)
        for (uint64_t Near = 0; Near <= 2U * Ty.Lanes; ++Near)
          Values.insert(uint16_t((N.Value >> At) + Near - Ty.Lanes));
  SmallVector<uint64_t, 16> Sides[2];
  for (uint64_t Value : Values) {
    Sides[answerFor(Source, Value)].push_back(Value);
    if (std::min(Sides[0].size(), Sides[1].size()) > Ty.Lanes)
      return std::nullopt;
  }
  bool Passes = Sides[1].size() < Sides[0].size();
  if (Sides[Passes].size() < 2)
    return std::nullopt;
  unsigned Set = appendSet(E, Ty, Sides[Passes]);
  return E.apply(Passes ? RowId::Match : RowId::NMatch, Ty.predicate(),
                 {Data, Set});
}

} // namespace svefold
