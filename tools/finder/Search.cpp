#include "tools/finder/Search.h"
#include "combine/idioms/Catalogue.h"
#include "combine/idioms/Lift.h"
#include "combine/idioms/Refinement.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include <map>

using namespace llvm;

namespace svefold::finder {

using Node = Expression::Node;
static constexpr unsigned NumTests = 512, NumTiers = 3;

namespace {
/// Runs all lanes of an expression at 128 bits.
class Runner {
public:
  static std::optional<Runner> create(const Expression &E);
  Granule run(const Granule *Inputs) const {
    return {Halves[0].run(Inputs), Halves[1].run(Inputs)};
  }
  bool isOpaque() const { return Halves[0].isOpaque(); }

private:
  std::array<Tape, 2> Halves;
};

/// A leaf, a constant, or an instruction on earlier pieces.
struct Piece {
  Format Ty;
  Entry *Instruction = nullptr;
  SmallVector<unsigned, 4> Args = {};
  ArrayRef<uint64_t> Immediates = {};
  /// The number of a leaf, or else the bits of a constant.
  std::optional<unsigned> Leaf = {};
  uint64_t Bits = 0;
  unsigned Work = 0;
  /// Its value in the first test.
  Granule First = {};

  bool isConstant() const { return !Instruction && !Leaf; }
};

class Search {
public:
  Search(const Specimen &Of, Runner Source, uint64_t Budget);
  std::optional<Expression> run();

private:
  unsigned tierOf(const Entry &Instruction) const;
  void addConstants(Format Ty);
  /// Calls \p Visit on each use of \p Instruction on leaves and constants, and
  /// on \p Inner if that is given, until it returns true.
  bool forEachUse(Entry &Instruction, std::optional<unsigned> Inner,
                  function_ref<bool(Piece &)> Visit);
  Granule valueOf(const Piece &P, const TestInput &Input) const;
  bool passes(const Piece &P);
  unsigned write(Expression &Into, const Piece &P) const;

  const Expression &E;
  Runner Source;
  Format Ty;
  unsigned Work;
  uint64_t Budget;
  std::vector<TestInput> Inputs;
  Granule Wanted;
  std::vector<Entry *> Instructions;
  std::vector<Piece> Pieces;
  /// The leaves and constants of each format.
  std::map<uint16_t, SmallVector<unsigned, 16>> Atoms;
};
} // namespace

std::optional<Runner> Runner::create(const Expression &E) {
  Words W;
  Lifter Lanes(E, W, 1);
  unsigned Count = E[E.Root].Ty.Lanes / 2;
  Runner Made;
  for (unsigned Half = 0; Half < 2; ++Half)
    Made.Halves[Half] =
        Tape(W, Lanes.lanes(E.Root, Half * Count, Count * E[E.Root].Ty.Bits));
  return Lanes.failed() ? std::nullopt : std::optional(std::move(Made));
}

static const std::optional<Runner> &runnerOf(const Entry &Instruction) {
  static thread_local std::map<const Entry *, std::optional<Runner>> Runners;
  auto [It, IsNew] = Runners.try_emplace(&Instruction);
  if (IsNew)
    It->second = Runner::create(instantiate(
        *Instruction.Kind->Meaning, Instruction.Result, Instruction.Operands));
  return It->second;
}

Search::Search(const Specimen &Of, Runner Runs, uint64_t Budget)
    : E(Of.Computes), Source(std::move(Runs)), Ty(E[E.Root].Ty),
      Work(workOf(E, E.Root)), Budget(Budget), Inputs{testInput(E, 0)},
      Wanted(Source.run(Inputs[0].data())) {
  for (auto [Number, Leaf] : enumerate(E.Leaves)) {
    Piece &P = Pieces.emplace_back(Piece{E[Leaf.Node].Ty});
    P.Leaf = Number;
    P.First = Inputs[0][Number];
    Atoms[P.Ty.code()].push_back(Number);
  }
  // Rules have no casts, so only the expression's own types are of use.
  SmallSetVector<uint16_t, 4> Formats;
  for (const Node &N : E.Nodes)
    if (N.Ty.Lanes && Formats.insert(N.Ty.code()) && N.Ty.isPacked())
      addConstants(N.Ty);
  for (unsigned Bits = 8; Bits <= 64; Bits *= 2)
    for (Entry &Each : entriesOf(Bits)) {
      const Row &R = *Each.Kind;
      auto IsUsed = [&](Format T) {
        return !T.Lanes || Formats.count(T.code());
      };
      if (R.Cost < Work && !Each.PassesOverNaNs && IsUsed(Each.Result) &&
          all_of(Each.Operands, IsUsed) &&
          (R.Needs == Extension::SVE ||
           (R.Needs == Extension::SVE2 && Of.HasSVE2)) &&
          (R.Streams || !Of.MayStream) && Each.probe() && runnerOf(Each) &&
          (Source.isOpaque() || !runnerOf(Each)->isOpaque()))
        Instructions.push_back(&Each);
    }
  auto Order = [&](const Entry *Each) {
    return std::tuple(tierOf(*Each), !Each->Kind->LaneWise,
                      Each->hasImmediates(), Each->Kind->Cost,
                      !Each->Kind->Generic, Each->Kind->Id, Each->Result.code(),
                      Each->Operands[0].code());
  };
  sort(Instructions,
       [&](const Entry *A, const Entry *B) { return Order(A) < Order(B); });
}

/// The expression's own instructions are the likeliest. Plain ones come next,
/// and are the quickest to try.
unsigned Search::tierOf(const Entry &Instruction) const {
  const Row &R = *Instruction.Kind;
  if (any_of(E.Nodes, [&](const Node &N) { return N.is(R.Id); }))
    return 0;
  return R.LaneWise && Instruction.Operands.size() <= 2 ? 1 : NumTiers - 1;
}

/// The expression's constants, and what one operation makes of them.
void Search::addConstants(Format Of) {
  SmallSetVector<uint64_t, 32> Values;
  SmallSetVector<uint64_t, 8> Own;
  auto Add = [&](uint64_t Value) { Values.insert(Value & maxUIntN(Of.Bits)); };
  for (const Node &N : E.Nodes)
    if (N.Kind == Node::Literal && N.Ty.Kind == Of.Kind)
      Own.insert(N.Value);
  Add(0);
  for (uint64_t C : Own)
    Add(C);
  if (!Of.isFloat()) {
    Add(1);
    Add(-1);
    for (uint64_t C : Own) {
      for (uint64_t Value : {-C, ~C, C + 1, C - 1})
        Add(Value);
      for (uint64_t D : Own) {
        if (C != D)
          for (uint64_t Value : {C + D, C - D, C * D})
            Add(Value);
        if (C != D && D < Of.Bits)
          for (uint64_t Value : {C << D, C >> D})
            Add(Value);
      }
    }
  }
  constexpr size_t MaxConstants = 16;
  for (uint64_t Value : Values.getArrayRef().take_front(MaxConstants)) {
    Atoms[Of.code()].push_back(Pieces.size());
    Piece &P = Pieces.emplace_back(Piece{Of});
    P.Bits = Value;
    P.First.fill(repeated(Value, Of.Bits));
  }
}

bool Search::forEachUse(Entry &Instruction, std::optional<unsigned> Inner,
                        function_ref<bool(Piece &)> Visit) {
  Piece P{Instruction.Result, &Instruction};
  P.Work = Instruction.Kind->Cost + (Inner ? Pieces[*Inner].Work : 0);
  auto Extend = [&](bool HasConstant, auto &Again) -> bool {
    unsigned At = P.Args.size(), Left = Instruction.NumVectors - At;
    bool NeedsInner = Inner && !is_contained(P.Args, *Inner);
    if (!Left)
      return any_of(Instruction.immediates(), [&](ArrayRef<uint64_t> Choice) {
        P.Immediates = Choice;
        return !Budget || (--Budget, Visit(P));
      });
    auto With = [&](unsigned Arg) {
      bool IsConstant = Pieces[Arg].isConstant();
      bool Repeats = Instruction.Kind->Commutes && Left == 1 &&
                     Pieces[P.Args.back()].isConstant() > IsConstant;
      if ((IsConstant && (HasConstant || Instruction.NumVectors == 1)) ||
          Repeats)
        return false;
      P.Args.push_back(Arg);
      bool Done = Again(HasConstant || IsConstant, Again);
      P.Args.pop_back();
      return Done;
    };
    Format Takes = Instruction.Operands[At];
    return (NeedsInner && Pieces[*Inner].Ty == Takes && With(*Inner)) ||
           (!(NeedsInner && Left == 1) && any_of(Atoms[Takes.code()], With));
  };
  return Extend(false, Extend);
}

Granule Search::valueOf(const Piece &P, const TestInput &Input) const {
  if (!P.Instruction)
    return P.Leaf ? Input[*P.Leaf] : P.First;
  SmallVector<Granule, MaxOperands> Operands;
  for (unsigned Arg : P.Args)
    Operands.push_back(valueOf(Pieces[Arg], Input));
  for (uint64_t Value : P.Immediates)
    Operands.push_back({Value, 0});
  return runnerOf(*P.Instruction)->run(Operands.data());
}

bool Search::passes(const Piece &P) {
  if (P.Ty != Ty)
    return false;
  if (P.Instruction) {
    Granule Operands[MaxOperands];
    Granule *Next = Operands;
    for (unsigned Arg : P.Args)
      *Next++ = Pieces[Arg].First;
    for (uint64_t Value : P.Immediates)
      *Next++ = {Value, 0};
    const Tape &Probe = *P.Instruction->probe();
    if (Probe.run(Operands) != (Wanted[0] & maxUIntN(Probe.bits())))
      return false;
  }
  for (unsigned Index = 0; Index < NumTests; ++Index) {
    if (Index == Inputs.size())
      Inputs.push_back(testInput(E, Index));
    // Near misses take longer, so each further test counts as candidates.
    Budget -= std::min<uint64_t>(Budget, 16);
    if (valueOf(P, Inputs[Index]) != Source.run(Inputs[Index].data()))
      return false;
  }
  return true;
}

unsigned Search::write(Expression &Into, const Piece &P) const {
  if (P.Leaf)
    return E.Leaves[*P.Leaf].Node;
  if (!P.Instruction)
    return Into.literal(P.Ty, P.Bits);
  SmallVector<unsigned, MaxOperands> Args;
  for (unsigned Arg : P.Args)
    Args.push_back(write(Into, Pieces[Arg]));
  for (uint64_t Value : P.Immediates)
    Args.push_back(Into.literal(P.Instruction->Operands[Args.size()], Value));
  return Into.apply(P.Instruction->Kind->Id, P.Ty, Args);
}

std::optional<Expression> Search::run() {
  std::optional<Expression> Found;
  auto Accept = [&](const Piece &P) {
    if (!passes(P))
      return false;
    Found = E;
    unsigned New = write(*Found, P);
    if (P.Leaf)
      Found->Nodes.push_back(E[New]);
    Work = P.Work;
    return true;
  };
  if (any_of(Pieces, Accept))
    return Found;

  // Of the instructions that agree on a few tests, only the first is built on.
  constexpr unsigned NumTelling = 12;
  size_t NumAtoms = Pieces.size();
  while (Inputs.size() < NumTelling)
    Inputs.push_back(testInput(E, Inputs.size()));
  DenseSet<uint64_t> Seen;
  auto IsNew = [&](const Piece &P) {
    uint64_t Hash = P.Ty.code();
    for (const TestInput &Input : ArrayRef(Inputs).take_front(NumTelling))
      for (uint64_t Half : valueOf(P, Input))
        Hash = scramble(Hash) + Half;
    return Seen.insert(scramble(Hash) >> 1).second;
  };
  for_each(Pieces, IsNew);
  for (Entry *Each : Instructions)
    forEachUse(*Each, std::nullopt, [&](Piece &P) {
      if (P.Work >= Work || Accept(P))
        return true;
      if (P.Work + 1 < Work && P.Ty.isPacked()) {
        P.First = valueOf(P, Inputs[0]);
        if (IsNew(P))
          Pieces.push_back(P);
      }
      return false;
    });

  // The likeliest pairs come first, in case the budget ends.
  std::array<std::vector<unsigned>, NumTiers> Inners;
  for (unsigned Inner : seq<unsigned>(NumAtoms, Pieces.size()))
    Inners[tierOf(*Pieces[Inner].Instruction)].push_back(Inner);
  for (unsigned Sum = 0; Sum < 2 * NumTiers - 1; ++Sum)
    for (Entry *Each : Instructions) {
      unsigned Rest = Sum - tierOf(*Each);
      if (Rest >= NumTiers || Each->Result != Ty)
        continue;
      for (unsigned Inner : Inners[Rest])
        if (Budget && Each->Kind->Cost + Pieces[Inner].Work < Work &&
            is_contained(Each->Operands, Pieces[Inner].Ty))
          forEachUse(*Each, Inner, Accept);
    }
  return Found;
}

std::optional<Expression> searchEqual(const Specimen &Of, uint64_t Budget) {
  std::optional<Runner> Source = Runner::create(Of.Computes);
  return Source ? Search(Of, std::move(*Source), Budget).run() : std::nullopt;
}

} // namespace svefold::finder
