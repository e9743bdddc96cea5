#include "combine/idioms/Selection.h"
#include "combine/idioms/Catalogue.h"
#include "combine/idioms/Lift.h"
#include "combine/idioms/Refinement.h"
#include "combine/idioms/Tabulated.h"
#include "intrinsics/analysis/Cost.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"
#include <deque>

using namespace llvm;

namespace svefold {

using Node = Expression::Node;

/// How many inputs a candidate must get right. Of those that do, so many may
/// then fail their proofs, in so much work.
static constexpr unsigned NumTests = 32, MaxProofs = 32, MaxProofWork = 250000;
/// There are more pairs, so they get more tests. Their search ends at this
/// work.
static constexpr unsigned NumPairTests = 96, MaxPairWork = 40000;
/// The result of the first instruction of a pair, as a leaf of the second.
static constexpr unsigned FirstResult = MaxLeaves;

namespace {
/// A leaf, or a constant in every lane.
struct Operand {
  bool IsLeaf;
  uint64_t Value;
};

/// A cheap last step with a constant, such as the second half of a clamp.
struct Finish {
  RowId Kind;
  uint64_t Constant;
};

struct Candidate {
  /// Null for just the one operand.
  Entry *Instruction;
  SmallVector<Operand, 4> Vectors;
  ArrayRef<uint64_t> Immediates;
  std::optional<Finish> Then;
  unsigned Price = 0;
  /// The first instruction of a pair.
  const Candidate *First = nullptr;
};

class Selector {
public:
  Selector(const Expression &E, const Target &Machine);
  std::optional<Expression> findOne();
  bool mayBePair() const;
  std::optional<Expression> findPair();

  /// The work so far, in the units of Allowance.
  unsigned Spent = 0;

private:
  struct Test {
    TestInput Input;
    uint64_t Output;
  };
  bool liftSource();
  const Test &test(unsigned Index);
  void findFinishes();
  void findConstants(unsigned Bits);
  bool mayUse(Entry &Instruction, unsigned Bits) const;
  void assign(Candidate &C, unsigned Unused, unsigned NumConstants);
  bool mayPair(Entry &Instruction) const;
  template <class Callback>
  void assignLeaves(Candidate &C, unsigned Choices, unsigned Unused,
                    Callback Visit);
  void consider(Candidate &C);
  uint64_t valueOfFirst(const Candidate &First, unsigned Index);
  uint64_t outputOf(const Candidate &C, unsigned Index, unsigned From);
  unsigned priceOf(const Candidate &C) const;
  unsigned write(Expression &Into, const Candidate &C) const;
  /// The cheapest of the candidates that passed the tests and is proved.
  std::optional<Expression> bestProved();
  /// \p Both with \p New, governed and cast as the root is, if that refines it.
  std::optional<Expression> proved(Expression Both, unsigned New);

  const Expression &E;
  const Target &Machine;
  Format Ty;
  /// The first 64 bits of the result, or the first lane of a predicate.
  Tape Source;
  /// The cost of the expression, and how many of its constants take a register.
  unsigned Work = 0, Registers = 0;
  bool HasConstant = false, HasFloat = false, HasOpaque = false;
  /// Each of these implies the next: it moves lanes; it does that or has lanes
  /// of several sizes; it does that or reaches into a lane with a mask or
  /// shift.
  bool Permutes = false, CrossesLanes = false, SplitsLanes = false;
  bool HasProduct = false, HasChoice = false;
  /// Sets: of the widths of its lanes, and of its leaves that are data.
  unsigned Widths = 0, DataLeaves = 0;
  std::optional<unsigned> Governing;
  SmallVector<Test, 2> Tests;
  /// Not a hash set, which would reserve two values.
  SmallVector<uint64_t, 16> Constants;
  SmallVector<uint64_t, 4> Edges;
  SmallVector<Finish, 5> Finishes;
  std::deque<Candidate> Firsts;
  /// What the last of them makes of each test so far.
  SmallVector<uint64_t, 8> FirstValues;
  SmallVector<Candidate, 4> Passed;
};
} // namespace

/// \p Input with each lane of each leaf brought within that leaf's bounds.
static TestInput bounded(const Expression &E, TestInput Input) {
  for (auto [Leaf, Vector] : zip(E.Leaves, Input)) {
    unsigned Bits = E[Leaf.Node].Ty.Bits;
    const Expression::Bounds &Holds = Leaf.Holds;
    if (!Holds.any())
      continue;
    for (uint64_t &Half : Vector) {
      uint64_t Raw = std::exchange(Half, 0);
      for (unsigned At = 0; At < 64; At += Bits) {
        uint64_t Lane = SignExtend64(Raw >> At, Bits - Holds.SignCopies);
        Half |= ((Lane & ~Holds.Zeros & maxUIntN(Bits)) | Holds.Ones) << At;
      }
    }
  }
  return Input;
}

static uint64_t finished(uint64_t Value, Finish Last, unsigned Bits) {
  int64_t Signed = SignExtend64(Value, Bits);
  switch (Last.Kind) {
  case RowId::Not:
    return ~Value;
  case RowId::And:
    return Value & Last.Constant;
  case RowId::UMin:
    return std::min(Value & maxUIntN(Bits), Last.Constant);
  case RowId::SMin:
    return std::min(Signed, int64_t(Last.Constant));
  default:
    return std::max(Signed, int64_t(Last.Constant));
  }
}

/// The instructions that \p Value takes as operand \p At of \p R: none if it is
/// an immediate.
static unsigned setupOf(const Row &R, unsigned At, Format Ty, uint64_t Value) {
  static thread_local LLVMContext Context;
  Constant *Splat = constantOf(Ty.in(Context), Value & maxUIntN(Ty.Bits));
  Operation Op{&R, Splat->getType()};
  Op.Operands.assign(R.numOperands(), PoisonValue::get(Op.Ty));
  Op.Operands[At] = Splat;
  return immediateOperand(Op) == At ? 0 : materialisationCost(*Splat);
}

Selector::Selector(const Expression &E, const Target &Machine)
    : E(E), Machine(Machine), Ty(E[E.Root].Ty) {
  for (const Node &N : E.Nodes) {
    HasFloat |= N.Ty.isFloat();
    HasConstant |= N.Kind == Node::Literal && N.Ty.Lanes;
    if (N.Ty.Lanes && !N.Ty.isPredicate())
      Widths |= N.Ty.Bits;
    const Row *R = N.Kind == Node::Row ? &row(RowId(N.Value)) : nullptr;
    Permutes |= R ? R->Cost && !R->LaneWise &&
                        (R->Indexes || (R->Moves.Kind != MoveKind::None &&
                                        R->Moves.Kind != MoveKind::Widen))
                  : N.Kind == Node::Known || N.is(Prim::P_reverse);
    Permutes |= R && R->Moves.Kind == MoveKind::Mirror;
    CrossesLanes |= R && R->Cost && !R->LaneWise;
    SplitsLanes |=
        N.is(Prim::P_scast) || N.is(Prim::P_ucast) || N.is(Prim::P_shl) ||
        (R && R->Moves.Kind != MoveKind::None && !N.is(RowId::Sel)) ||
        (R && R->numOperands() > 1 && !E[N.Args.back()].Ty.Lanes);
    // So does a clamp to the range of half a lane.
    SplitsLanes |= N.Kind == Node::Literal && N.Ty.Bits > 8 &&
                   (N.Value | uint64_t(1) << (N.Ty.Bits / 2 - 1)) ==
                       maxUIntN(N.Ty.Bits / 2);
    HasProduct |= R && R->Cost > 1;
    HasChoice |= N.Ty.isPredicate();
    for (auto [At, Arg] : enumerate(N.Args))
      Registers += R && E[Arg].Kind == Node::Literal && E[Arg].Ty.isPacked() &&
                   setupOf(*R, At, E[Arg].Ty, E[Arg].Value);
    if (N.Kind == Node::Leaf && N.Ty.isPredicate())
      Governing = N.Value;
    else if (N.Kind == Node::Leaf)
      DataLeaves |= 1 << N.Value;
    else if (R)
      Work += R->Cost;
    else
      Work += N.Kind != Node::Literal && !N.is(Prim::P_reinterpret);
  }
  CrossesLanes |= Permutes || popcount(Widths) > 1;
  SplitsLanes |= CrossesLanes;
}

bool Selector::liftSource() {
  Words W;
  Lifter Lanes(E, W, 1);
  Word First = Lanes.lanes(E.Root, 0, Ty.isPredicate() ? 1 : 64);
  if (Lanes.failed())
    return false;
  Source = Tape(W, First);
  Spent += W.size();
  HasOpaque = Source.isOpaque();
  return true;
}

const Selector::Test &Selector::test(unsigned Index) {
  while (Tests.size() <= Index) {
    TestInput Input = testInput(E, Tests.size());
    if (size_t Edge = Tests.size() / 2; Edge < Edges.size())
      Input[0][0] = Edges[Edge] - Tests.size() % 2;
    Input = bounded(E, Input);
    Spent += 4 + Source.terms().size() / 32;
    Tests.push_back({Input, Source.run(Input.data())});
  }
  return Tests[Index];
}

/// The steps that would keep a result within what the tests saw.
void Selector::findFinishes() {
  if (Work < 3 || Ty.isFloat() || !Ty.isPacked() || HasOpaque)
    return;
  uint64_t Any = 0, Most = 0, Ones = maxUIntN(Ty.Bits);
  int64_t Lowest = INT64_MAX, Highest = INT64_MIN;
  for (unsigned Index = 0; Index < NumTests; ++Index)
    for (unsigned At = 0; At < 64; At += Ty.Bits) {
      uint64_t Lane = test(Index).Output >> At & Ones;
      Any |= Lane;
      Most = std::max(Most, Lane);
      Lowest = std::min(Lowest, SignExtend64(Lane, Ty.Bits));
      Highest = std::max(Highest, SignExtend64(Lane, Ty.Bits));
    }
  Finishes.push_back({RowId::Not, 0});
  if (Any != Ones)
    Finishes.push_back({RowId::And, Any});
  if (Most < 256)
    Finishes.push_back({RowId::UMin, Most});
  if (isInt<8>(Highest))
    Finishes.push_back({RowId::SMin, uint64_t(Highest)});
  if (isInt<8>(Lowest))
    Finishes.push_back({RowId::SMax, uint64_t(Lowest)});
}

/// The expression's own constants, and what it makes of extreme inputs, which
/// is the constant of a mask, a sum, a blend or a bound.
void Selector::findConstants(unsigned Bits) {
  Constants.clear();
  auto Add = [&](uint64_t Value) {
    if (!is_contained(Constants, Value & maxUIntN(Bits)))
      Constants.push_back(Value & maxUIntN(Bits));
  };
  Add(0);
  Add(1);
  for (uint64_t Edge : Edges) {
    Add(Edge);
    Add(Edge - 1);
  }
  for (const Node &N : E.Nodes) {
    if (N.Kind != Node::Literal || N.Ty.isPredicate())
      continue;
    Add(N.Value);
    if (Ty.isPredicate() && Edges.empty())
      for (uint64_t Near : {N.Value + 1, N.Value - 1, -N.Value})
        Add(Near);
  }
  if (Ty.isPredicate() || HasOpaque)
    return;
  uint64_t Sign = uint64_t(1) << (Bits - 1);
  for (uint64_t Extreme : {uint64_t(0), ~uint64_t(0), Sign, Sign - 1}) {
    TestInput Input = {};
    Input[0].fill(repeated(Extreme, Bits));
    uint64_t Output = Source.run(bounded(E, Input).data());
    Add(Output);
    if (!Extreme)
      Add(-Output);
  }
}

/// Rules out most of the catalogue by what the expression is made of.
bool Selector::mayUse(Entry &Instruction, unsigned Bits) const {
  const Row &R = *Instruction.Kind;
  unsigned NumLeaves = popcount(DataLeaves);
  // How many operands may be constants or repeats: in a dot product, 0 and 1.
  unsigned Spare =
      Instruction.NumVectors < 3    ? 1
      : Instruction.hasImmediates() ? 0
      : R.LaneWise                  ? 1
      : Instruction.Operands[1].Lanes > 2 * Instruction.Result.Lanes
          ? 2
          : R.Cost > 1 && HasProduct;
  if (Instruction.Result.isPredicate() != Ty.isPredicate() ||
      R.Cost + !HasConstant > Work || Instruction.NumVectors < NumLeaves ||
      Instruction.NumVectors > NumLeaves + Spare ||
      (Instruction.HasFloat ? !HasFloat || !Machine.DefaultFloat
                            : HasOpaque && R.Cost <= 2) ||
      (R.Cost > 1 && !HasProduct && Instruction.NumVectors == NumLeaves) ||
      (R.Cost == 1 && !Instruction.HasFloat && Source.multiplies()) ||
      !isLegal(R, Machine))
    return false;
  if (Instruction.PassesOverNaNs &&
      (HasChoice || none_of(E.Nodes, [](const Node &N) {
         return N.Kind == Node::Row && passesOverNaNs(row(RowId(N.Value)));
       })))
    return false;
  // Indexed and complex forms come of permutes, and pairs of lanes of the
  // expression's own size must have met in it.
  if (!R.LaneWise &&
      (R.Indexes || (Instruction.NumVectors > 2 && Instruction.hasImmediates())
           ? !Permutes
       : Instruction.ChangesSize || Bits < Widths ? !SplitsLanes
                                                  : !CrossesLanes))
    return false;
  const Tape *Probe = Instruction.probe();
  return Probe && Probe->isOpaque() == HasOpaque;
}

/// Its first two lanes are all that the next instruction's probe may need.
uint64_t Selector::valueOfFirst(const Candidate &First, unsigned Index) {
  unsigned Bits = First.Instruction->Result.Bits;
  while (FirstValues.size() <= Index) {
    uint64_t Lanes = outputOf(First, FirstValues.size(), 0);
    if (First.Instruction->Kind->LaneWise && Bits < 64)
      Lanes |= outputOf(First, FirstValues.size(), Bits) << Bits;
    FirstValues.push_back(Lanes);
  }
  return FirstValues[Index];
}

/// What \p C makes of test \p Index from bit \p From on.
uint64_t Selector::outputOf(const Candidate &C, unsigned Index, unsigned From) {
  uint64_t OfFirst = C.First ? valueOfFirst(*C.First, Index) : 0;
  const TestInput &Input = test(Index).Input;
  Granule Operands[MaxOperands];
  unsigned At = 0;
  for (Operand V : C.Vectors) {
    if (V.IsLeaf && V.Value == FirstResult)
      Operands[At] = {OfFirst, 0};
    else if (V.IsLeaf)
      Operands[At] = {Input[V.Value][0] >> From, Input[V.Value][1]};
    else
      Operands[At].fill(repeated(
          V.Value, C.Instruction ? C.Instruction->Operands[At].Bits : Ty.Bits));
    ++At;
  }
  for (uint64_t Value : C.Immediates)
    Operands[At++] = {Value, 0};
  if (!C.Instruction)
    return Operands[0][0];
  const Tape &Probe = *C.Instruction->probe();
  Spent += 1 + Probe.terms().size() / 32;
  return Probe.run(Operands);
}

/// Orders candidates: by work, then by what they need besides.
unsigned Selector::priceOf(const Candidate &C) const {
  if (!C.Instruction)
    return C.Then ? 128 : 0;
  const Row &R = *C.Instruction->Kind;
  bool Unpredicated = R.Forms.back().Inactive == InactiveLanes::None ||
                      Machine.has(R.Unpredicated);
  unsigned Extras = 0;
  for (auto [Index, V] : enumerate(C.Vectors))
    if (!V.IsLeaf) {
      unsigned Setup =
          setupOf(R, Index, C.Instruction->Operands[Index], V.Value);
      Unpredicated |= !Setup;
      Extras += std::min(Setup, 2U);
    }
  Extras += !Unpredicated && !E.HasPredicate;
  // The leaves come in order of how fit they are to be overwritten.
  unsigned Moves = C.Vectors[0].IsLeaf ? C.Vectors[0].Value % FirstResult : 0;
  if (Unpredicated && C.Vectors.size() == 2 && R.LaneWise &&
      C.Vectors[1].IsLeaf)
    Moves = 0;
  return 128 * (R.Cost + C.Then.has_value()) + 32 * Extras + 8 * Moves +
         (R.Generic ? 0 : 2 + 2 * C.Instruction->hasImmediates()) +
         (C.Instruction->Result != Ty) + (C.First ? priceOf(*C.First) : 0);
}

void Selector::consider(Candidate &C) {
  unsigned Bits =
      C.Instruction ? C.Instruction->probe()->bits() : Source.bits();
  // The one lane of a lane-wise probe can be any, so the tests take turns.
  unsigned Stride =
      C.Instruction && C.Instruction->Kind->LaneWise && Bits > 1 && !C.First
          ? Bits
          : 0;
  uint64_t First = outputOf(C, 0, 0);
  auto Try = [&](std::optional<Finish> Last) {
    uint64_t Seen = maxUIntN(Last ? Ty.Bits : Bits);
    for (unsigned Index : seq(C.First ? NumPairTests : NumTests)) {
      unsigned From = Index * Stride % 64;
      uint64_t Got = Index ? outputOf(C, Index, From) : First;
      if (Last)
        Got = finished(Got, *Last, Ty.Bits);
      if ((Got ^ test(Index).Output >> From) & Seen & E.Wanted >> From)
        return false;
    }
    Candidate &Kept = Passed.emplace_back(C);
    Kept.Then = Last;
    Kept.Price = priceOf(Kept);
    return true;
  };
  if (Try(std::nullopt) || Bits < Ty.Bits || (Stride && Bits != Ty.Bits) ||
      (C.Instruction && C.Instruction->Kind->Cost + 1 >= Work))
    return;
  for (Finish Last : Finishes)
    Try(Last);
}

/// Gives \p C its remaining operands in each way that uses the leaves in
/// \p Unused too.
void Selector::assign(Candidate &C, unsigned Unused, unsigned NumConstants) {
  Entry &Instruction = *C.Instruction;
  const Row &R = *Instruction.Kind;
  unsigned At = C.Vectors.size(), Left = Instruction.NumVectors - At;
  if (Left < unsigned(popcount(Unused)))
    return;
  if (!Left) {
    for (ArrayRef<uint64_t> Choice : Instruction.immediates()) {
      C.Immediates = Choice;
      consider(C);
    }
    return;
  }
  auto With = [&](Operand V) {
    C.Vectors.push_back(V);
    assign(C, V.IsLeaf ? Unused & ~(1 << V.Value) : Unused,
           NumConstants + !V.IsLeaf);
    C.Vectors.pop_back();
  };
  for (unsigned Leaf = 0; Leaf < E.Leaves.size(); ++Leaf)
    // Of two operands that commute, the later leaf goes second.
    if (DataLeaves >> Leaf & 1 &&
        !(R.Commutes && Left == 1 && C.Vectors.back().IsLeaf &&
          Leaf < C.Vectors.back().Value))
      With({true, Leaf});

  bool IsImmediate =
      R.Immediate != ImmediateKind::None && (Left == 1 || !R.Commutes);
  if (Left == unsigned(popcount(Unused)) || R.Cost > Work ||
      R.Cost >= Work + Registers || (R.Commutes && Left == 2))
    return;
  unsigned Bits = Instruction.Operands[At].Bits;
  if (R.Immediate == ImmediateKind::Shift && Left == 1) {
    for (unsigned Amount = 1; Amount < Bits; ++Amount)
      With({false, Amount});
    return;
  }
  // A product is only worth a constant factor of 1, unless there was one.
  if (R.Cost > 1 && !HasProduct &&
      (At ? Left > 1 : !R.Accumulates.Operands.contains('a')))
    return;
  // Past 0 and 1, constants go with one leaf in two operands or two in three.
  bool Any = !NumConstants && Instruction.immediates().size() == 1 &&
             Instruction.NumVectors == unsigned(popcount(DataLeaves)) + 1 &&
             (R.Cost == 1 || HasProduct) &&
             (IsImmediate || Ty.isPredicate() ||
              // A constant in a register must save more than an instruction.
              (Left == 1 &&
               (R.Cost > 1 || R.Cost + 1 + !R.LaneWise < Work + Registers)));
  unsigned Count = Any ? Constants.size() : R.Cost > 1 && Left == 1 ? 2 : 1;
  if (NumConstants && !R.Accumulates.Operands.contains('a'))
    return;
  for (uint64_t Value : ArrayRef(Constants).take_front(Count))
    With({false, Value});
}

unsigned Selector::write(Expression &Into, const Candidate &C) const {
  unsigned First = C.First ? write(Into, *C.First) : 0;
  auto NodeOf = [&](Operand V, Format As) {
    if (!V.IsLeaf)
      return Into.literal(As, V.Value);
    return Into.cast(V.Value == FirstResult ? First : E.Leaves[V.Value].Node,
                     As);
  };
  unsigned New;
  if (C.Instruction) {
    SmallVector<unsigned, MaxOperands> Args;
    ArrayRef<Format> Types = C.Instruction->Operands;
    for (Operand V : C.Vectors)
      Args.push_back(NodeOf(V, Types[Args.size()]));
    for (uint64_t Value : C.Immediates)
      Args.push_back(Into.literal(Types[Args.size()], Value));
    New = Into.apply(C.Instruction->Kind->Id, C.Instruction->Result, Args);
  } else {
    New = NodeOf(C.Vectors[0], Ty);
  }
  if (!C.Then)
    return New;
  SmallVector<unsigned, 2> Args{Into.cast(New, Ty)};
  if (C.Then->Kind != RowId::Not)
    Args.push_back(Into.literal(Ty, C.Then->Constant));
  return Into.apply(C.Then->Kind, Ty, Args);
}

std::optional<Expression> Selector::proved(Expression Both, unsigned New) {
  Format Made = Both[New].Ty;
  if (Governing && Both[New].Kind == Node::Row &&
      !Both[Both[New].Args[0]].Ty.isPredicate()) {
    unsigned Lanes = Both.cast(E.Leaves[*Governing].Node, Made);
    New = Both.apply(Prim::P_select, Made, {Lanes, New, Both.literal(Made, 0)});
  }
  New = Both.cast(New, Ty);
  // What is known of a leaf need not hold once it is frozen.
  bool MayFreeze =
      none_of(E.Leaves, [](auto &Leaf) { return Leaf.Holds.any(); });
  if (!refines(Both, E.Root, New, Machine.VScales, Spent,
               MayFreeze ? &Both.FreezesLeaves : nullptr))
    return std::nullopt;
  Both.Root = New;
  return Both;
}

std::optional<Expression> Selector::bestProved() {
  stable_sort(Passed, [](const Candidate &A, const Candidate &B) {
    auto Length = [](const Candidate &C) {
      return C.Instruction ? C.Instruction->probe()->terms().size() : 0;
    };
    return std::pair(A.Price, Length(A)) < std::pair(B.Price, Length(B));
  });
  for (const Candidate &C : ArrayRef(Passed).take_front(MaxProofs)) {
    if (Spent > MaxProofWork)
      break;
    Expression Both = E;
    unsigned New = write(Both, C);
    if (std::optional<Expression> Better = proved(std::move(Both), New))
      return Better;
  }
  return std::nullopt;
}

std::optional<Expression> Selector::findOne() {
  if (!liftSource())
    return std::nullopt;
  if (Ty.isPredicate() && DataLeaves == 1 && !HasOpaque)
    Edges = edgesOf(E, Source, Spent);
  findFinishes();

  Candidate Plain{nullptr, {{false, test(0).Output & maxUIntN(Ty.Bits)}}};
  consider(Plain);
  for (auto [Number, Leaf] : enumerate(E.Leaves))
    if (E[Leaf.Node].Ty.isPredicate() == Ty.isPredicate()) {
      Plain.Vectors[0] = {true, Number};
      consider(Plain);
    }
  unsigned Tried = Widths;
  if (Work + Permutes > 2 && isPowerOf2_32(Widths))
    Tried |= (SplitsLanes ? Widths >> 1 : 0) | (CrossesLanes ? Widths << 1 : 0);
  for (unsigned Bits = 8; Bits <= 64; Bits *= 2) {
    if (!(Tried & Bits))
      continue;
    findConstants(Bits);
    for (Entry &Instruction : entriesOf(Bits))
      if (Candidate C{&Instruction}; mayUse(Instruction, Bits))
        assign(C, DataLeaves, 0);
  }

  if (std::optional<Expression> Better = bestProved())
    return Better;
  if (HasOpaque || Source.multiplies())
    return std::nullopt;
  if (Edges.size() == 2 && Work >= 2 && Work + Registers > 2 && !HasFloat) {
    Expression Range = E;
    unsigned New = appendRangeTest(Range, Source, Edges);
    if (std::optional<Expression> Better = proved(std::move(Range), New))
      return Better;
  }
  Expression Both = E;
  std::optional<unsigned> New = Ty.isPredicate()
                                    ? appendSetTest(Both, Source, Work, Machine)
                                    : appendLogic(Both, Source, Work, Machine);
  return New ? proved(std::move(Both), *New) : std::nullopt;
}

/// Longer integer code is seldom two instructions unless it repeats itself: it
/// reads a value twice, or does the same to two.
bool Selector::mayBePair() const {
  SmallDenseSet<uint64_t, 32> Met;
  bool Repeats = false;
  for (const Node &N : E.Nodes) {
    if (N.Kind == Node::Row && row(RowId(N.Value)).Cost &&
        (N.Ty.isPredicate() || !row(RowId(N.Value)).LaneWise))
      Repeats |= !Met.insert(Make_64(1, N.Value)).second;
    for (unsigned Arg : N.Args)
      Repeats |= E[Arg].Ty.isPacked() && !Met.insert(Arg).second;
  }
  return Work > 2 && !HasFloat && Repeats;
}

bool Selector::mayPair(Entry &Instruction) const {
  const Row &R = *Instruction.Kind;
  if (Instruction.HasFloat || Instruction.hasImmediates() ||
      R.Cost + 1 >= Work || (R.Cost > 1 && !HasProduct) ||
      !isLegal(R, Machine) ||
      (R.LaneWise ? Instruction.NumVectors > 2 : !SplitsLanes))
    return false;
  const Tape *Probe = Instruction.probe();
  return Probe && !Probe->isOpaque() &&
         (R.Cost == 1 || (Probe->multiplies() && Source.multiplies()));
}

/// Calls \p Visit with each way to give \p C its remaining operands from the
/// set \p Choices that uses all of \p Unused. A compare may end with a
/// constant.
template <class Callback>
void Selector::assignLeaves(Candidate &C, unsigned Choices, unsigned Unused,
                            Callback Visit) {
  const Entry &Instruction = *C.Instruction;
  unsigned At = C.Vectors.size(), Left = Instruction.NumVectors - At;
  if (Left < unsigned(popcount(Unused)))
    return;
  if (!Left)
    return Visit();
  auto With = [&](Operand V, unsigned Used) {
    C.Vectors.push_back(V);
    assignLeaves(C, Choices & ~Used, Unused & ~Used, Visit);
    C.Vectors.pop_back();
  };
  for (unsigned Leaf = 0; Leaf <= FirstResult; ++Leaf) {
    bool Fits = Leaf == FirstResult ? C.First &&
                                          C.First->Instruction->Result ==
                                              Instruction.Operands[At] &&
                                          (Instruction.Kind->LaneWise || !At)
                                    : true;
    if (Choices >> Leaf & 1 && Fits &&
        !(Instruction.Kind->Commutes && Left == 1 && C.Vectors.back().IsLeaf &&
          (Leaf + 1) % (FirstResult + 1) <
              (C.Vectors.back().Value + 1) % (FirstResult + 1)))
      With({true, Leaf}, 1 << Leaf);
  }
  if (Instruction.Result.isPredicate())
    for (uint64_t Value : Constants)
      With({false, Value}, 0);
}

std::optional<Expression> Selector::findPair() {
  if (!liftSource() || HasOpaque)
    return std::nullopt;
  SmallVector<Entry *, 128> Inner, Outer;
  for (unsigned Bits = 8; Bits <= 64; Bits *= 2) {
    if (!(Widths & Bits))
      continue;
    if (Constants.empty())
      findConstants(Bits);
    for (Entry &Each : entriesOf(Bits)) {
      if (!mayPair(Each))
        continue;
      if (Each.Result.isPacked() && Each.NumVectors <= 2)
        Inner.push_back(&Each);
      // Across lanes, the second converts the first or goes on with its work.
      if (Each.Result.isPredicate() == Ty.isPredicate() &&
          (Each.Kind->LaneWise || Each.NumVectors == 1 ||
           (Each.ChangesSize && Each.Operands[0] == Each.Result)))
        Outer.push_back(&Each);
    }
  }
  for (Entry *Each : Inner) {
    Candidate Start{Each};
    assignLeaves(Start, DataLeaves, 0, [&] {
      const Candidate &First = Firsts.emplace_back(Start);
      FirstValues.clear();
      unsigned Unused = DataLeaves | 1 << FirstResult;
      for (Operand V : First.Vectors)
        Unused &= ~(1 << V.Value);
      for (Entry *Next : Outer) {
        unsigned Cost = Each->Kind->Cost + Next->Kind->Cost;
        if (Spent > MaxPairWork || Cost >= Work ||
            (Cost == 2 && Source.multiplies()) ||
            (Next->Kind->LaneWise && !Each->Kind->LaneWise))
          continue;
        Candidate Second{Next};
        Second.First = &First;
        assignLeaves(Second, DataLeaves | 1 << FirstResult, Unused,
                     [&] { consider(Second); });
      }
    });
  }
  return bestProved();
}

namespace {
struct Answer {
  std::unique_ptr<Expression> Better;
  unsigned Work;
  uint64_t Question;
};
} // namespace

static const Answer &answerTo(const Expression &E, const Target &Machine,
                              bool AsPair) {
  constexpr size_t MaxRemembered = 1 << 14;
  static thread_local StringMap<Answer> Answers;
  SmallString<256> Key;
  for (unsigned Each = 0; Each < unsigned(Extension::Never); ++Each)
    Key.push_back(Machine.has(Extension(Each)));
  Key.push_back(
      char(AsPair << 2 | Machine.MayStream << 1 | Machine.DefaultFloat));
  Key.push_back(char(Machine.VScales.size()));
  Key.append(Machine.VScales.begin(), Machine.VScales.end());
  E.describe(Key);
  if (Answers.size() >= MaxRemembered)
    Answers.clear();
  auto [It, IsNew] = Answers.try_emplace(Key);
  Answer &Known = It->second;
  if (IsNew) {
    Selector Search(E, Machine);
    if (std::optional<Expression> Better =
            AsPair ? Search.findPair() : Search.findOne())
      Known.Better = std::make_unique<Expression>(std::move(*Better));
    Known.Work = Search.Spent;
    Known.Question = xxh3_64bits(Key);
  }
  return Known;
}

const Expression *cheaperEqual(const Expression &E, const Target &Machine,
                               Allowance &Spare) {
  const Answer &Known = answerTo(E, Machine, /*AsPair=*/false);
  Spare.spendOnce(Known.Question, Known.Work);
  return Known.Better.get();
}

const Expression *cheaperPair(const Expression &E, const Target &Machine,
                              Allowance &Spare) {
  if (!Spare.mayTryPair() || !Selector(E, Machine).mayBePair())
    return nullptr;
  const Answer &Known = answerTo(E, Machine, /*AsPair=*/true);
  Spare.spendOnce(Known.Question, Known.Work);
  if (!Known.Better)
    Spare.pairFailed();
  return Known.Better.get();
}

} // namespace svefold
