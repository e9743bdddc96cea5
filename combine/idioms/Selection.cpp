#include "combine/idioms/Selection.h"
#include "combine/idioms/Catalogue.h"
#include "combine/idioms/Lift.h"
#include "combine/idioms/Refinement.h"
#include "combine/idioms/Tabulated.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace svefold {

using Node = Expression::Node;

/// How many inputs a candidate must get right, and how many candidates that do
/// may then fail their proofs.
static constexpr unsigned NumTests = 32, MaxProofs = 8;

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
};

class Selector {
public:
  Selector(const Expression &E, const Target &Machine);
  std::optional<Expression> run();

  /// The work so far, in the units of Allowance.
  unsigned Spent = 0;

private:
  struct Test {
    TestInput Input;
    uint64_t Output;
  };
  const Test &test(unsigned Index);
  void findFinishes();
  void findConstants(unsigned Bits);
  bool mayUse(Entry &Instruction, unsigned Bits) const;
  void assign(Candidate &C, unsigned Unused, unsigned NumConstants);
  void consider(Candidate &C);
  uint64_t outputOf(const Candidate &C, unsigned Index, unsigned From);
  unsigned priceOf(const Candidate &C) const;
  std::optional<Expression> proved(const Candidate &C);
  /// \p Both with \p New, governed and cast as the root is, if that refines it.
  std::optional<Expression> proved(Expression Both, unsigned New);

  const Expression &E;
  const Target &Machine;
  Format Ty;
  /// The first 64 bits of the result, or the first lane of a predicate.
  Tape Source;
  /// The cost of the expression, and whether it has a constant to set up.
  unsigned Work = 0;
  bool HasConstant = false, HasFloat = false, HasOpaque = false;
  /// Each of these implies the next: it moves lanes; it does that or has lanes
  /// of several sizes; it does that or reaches into a lane with a mask or
  /// shift.
  bool Permutes = false, CrossesLanes = false, SplitsLanes = false;
  bool HasProduct = false;
  /// Sets: of the widths of its lanes, and of its leaves that are data.
  unsigned Widths = 0, DataLeaves = 0;
  std::optional<unsigned> Governing;
  SmallVector<Test, 2> Tests;
  /// Not a hash set, which would reserve two values.
  SmallVector<uint64_t, 16> Constants;
  SmallVector<Finish, 5> Finishes;
  SmallVector<Candidate, 4> Passed;
};
} // namespace

/// \p Input with each lane of each leaf brought within that leaf's bounds.
static TestInput bounded(const Expression &E, TestInput Input) {
  for (auto [Leaf, Vector] : zip(E.Leaves, Input)) {
    unsigned Bits = E[Leaf.Node].Ty.Bits;
    const Expression::Bounds &Holds = Leaf.Holds;
    if (!Holds.Zeros && !Holds.Ones && !Holds.SignCopies)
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

const Selector::Test &Selector::test(unsigned Index) {
  while (Tests.size() <= Index) {
    TestInput Input = bounded(E, testInput(E, Tests.size()));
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
  for (const Node &N : E.Nodes) {
    if (N.Kind != Node::Literal || !N.Ty.Lanes || N.Ty.isPredicate())
      continue;
    Add(N.Value);
    if (Ty.isPredicate())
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

/// What \p C makes of test \p Index from bit \p From on.
uint64_t Selector::outputOf(const Candidate &C, unsigned Index, unsigned From) {
  const TestInput &Input = test(Index).Input;
  Granule Operands[MaxOperands];
  unsigned At = 0;
  for (Operand V : C.Vectors) {
    if (V.IsLeaf)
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
    if (!V.IsLeaf && Index && R.Immediate != ImmediateKind::None)
      Unpredicated = true;
    else
      Extras += !V.IsLeaf;
  Extras += !Unpredicated;
  // The leaves come in order of how fit they are to be overwritten.
  unsigned Moves = C.Vectors[0].IsLeaf ? C.Vectors[0].Value : 0;
  return 128 * (R.Cost + C.Then.has_value()) + 32 * Extras + 8 * Moves +
         (R.Generic ? 0 : 2 + 2 * C.Instruction->hasImmediates()) +
         (C.Instruction->Result != Ty);
}

void Selector::consider(Candidate &C) {
  unsigned Bits =
      C.Instruction ? C.Instruction->probe()->bits() : Source.bits();
  // The one lane of a lane-wise probe can be any, so the tests take turns.
  unsigned Stride =
      C.Instruction && C.Instruction->Kind->LaneWise && Bits > 1 ? Bits : 0;
  uint64_t First = outputOf(C, 0, 0);
  auto Try = [&](std::optional<Finish> Last) {
    uint64_t Seen = maxUIntN(Last ? Ty.Bits : Bits);
    for (unsigned Index = 0; Index < NumTests; ++Index) {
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

  // A constant that needs a register must save more than an instruction.
  bool IsImmediate =
      R.Immediate != ImmediateKind::None && (Left == 1 || !R.Commutes);
  if (Left == unsigned(popcount(Unused)) || R.Cost >= Work ||
      (R.Commutes && Left == 2))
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
             (IsImmediate || (Left == 1 && R.Cost + 2 < Work) ||
              (Left == 1 && R.Cost + 1 < Work && R.LaneWise));
  unsigned Count = Any ? Constants.size() : R.Cost > 1 && Left == 1 ? 2 : 1;
  if (NumConstants && !R.Accumulates.Operands.contains('a'))
    return;
  for (uint64_t Value : ArrayRef(Constants).take_front(Count))
    With({false, Value});
}

std::optional<Expression> Selector::proved(const Candidate &C) {
  Expression Both = E;
  auto NodeOf = [&](Operand V, Format As) {
    return V.IsLeaf ? Both.cast(E.Leaves[V.Value].Node, As)
                    : Both.literal(As, V.Value);
  };
  unsigned New;
  if (C.Instruction) {
    SmallVector<unsigned, MaxOperands> Args;
    ArrayRef<Format> Types = C.Instruction->Operands;
    for (Operand V : C.Vectors)
      Args.push_back(NodeOf(V, Types[Args.size()]));
    for (uint64_t Value : C.Immediates)
      Args.push_back(Both.literal(Types[Args.size()], Value));
    New = Both.apply(C.Instruction->Kind->Id, C.Instruction->Result, Args);
  } else {
    New = NodeOf(C.Vectors[0], Ty);
  }
  if (C.Then) {
    SmallVector<unsigned, 2> Args{Both.cast(New, Ty)};
    if (C.Then->Kind != RowId::Not)
      Args.push_back(Both.literal(Ty, C.Then->Constant));
    New = Both.apply(C.Then->Kind, Ty, Args);
  }
  return proved(std::move(Both), New);
}

std::optional<Expression> Selector::proved(Expression Both, unsigned New) {
  Format Made = Both[New].Ty;
  if (Governing && Both[New].Kind == Node::Row &&
      !Both[Both[New].Args[0]].Ty.isPredicate()) {
    unsigned Lanes = Both.cast(E.Leaves[*Governing].Node, Made);
    New = Both.apply(Prim::P_select, Made, {Lanes, New, Both.literal(Made, 0)});
  }
  New = Both.cast(New, Ty);
  if (!refines(Both, E.Root, New, Machine.VScales, Spent))
    return std::nullopt;
  Both.Root = New;
  return Both;
}

std::optional<Expression> Selector::run() {
  Words W;
  Lifter Lanes(E, W, 1);
  Word First = Lanes.lanes(E.Root, 0, Ty.isPredicate() ? 1 : 64);
  if (Lanes.failed())
    return std::nullopt;
  Source = Tape(W, First);
  Spent += W.size();
  HasOpaque = Source.isOpaque();
  findFinishes();

  Candidate Plain{nullptr, {{false, test(0).Output & maxUIntN(Ty.Bits)}}};
  consider(Plain);
  for (auto [Number, Leaf] : enumerate(E.Leaves))
    if (E[Leaf.Node].Ty.isPredicate() == Ty.isPredicate()) {
      Plain.Vectors[0] = {true, Number};
      consider(Plain);
    }
  unsigned Tried = Widths;
  if (Work > 2 && isPowerOf2_32(Widths))
    Tried |= (SplitsLanes ? Widths >> 1 : 0) | (CrossesLanes ? Widths << 1 : 0);
  for (unsigned Bits = 8; Bits <= 64; Bits *= 2) {
    if (!(Tried & Bits))
      continue;
    findConstants(Bits);
    for (Entry &Instruction : entriesOf(Bits))
      if (Candidate C{&Instruction}; mayUse(Instruction, Bits))
        assign(C, DataLeaves, 0);
  }

  stable_sort(Passed, [](const Candidate &A, const Candidate &B) {
    return A.Price < B.Price;
  });
  for (const Candidate &C : ArrayRef(Passed).take_front(MaxProofs))
    if (std::optional<Expression> Better = proved(C))
      return Better;
  if (HasOpaque || Source.multiplies())
    return std::nullopt;
  Expression Both = E;
  std::optional<unsigned> New = Ty.isPredicate()
                                    ? appendSetTest(Both, Source, Work, Machine)
                                    : appendLogic(Both, Source, Work, Machine);
  return New ? proved(std::move(Both), *New) : std::nullopt;
}

const Expression *cheaperEqual(const Expression &E, const Target &Machine,
                               Allowance &Spare) {
  constexpr size_t MaxRemembered = 1 << 14;
  struct Answer {
    std::unique_ptr<Expression> Better;
    unsigned Work;
  };
  static thread_local StringMap<Answer> Answers;
  SmallString<256> Key;
  for (unsigned Each = 0; Each < unsigned(Extension::Never); ++Each)
    Key.push_back(Machine.has(Extension(Each)));
  Key.push_back(char(Machine.MayStream << 1 | Machine.DefaultFloat));
  Key.push_back(char(Machine.VScales.size()));
  Key.append(Machine.VScales.begin(), Machine.VScales.end());
  E.describe(Key);
  if (Answers.size() >= MaxRemembered)
    Answers.clear();
  auto [It, IsNew] = Answers.try_emplace(Key);
  Answer &Known = It->second;
  if (IsNew) {
    Selector Search(E, Machine);
    if (std::optional<Expression> Better = Search.run())
      Known.Better = std::make_unique<Expression>(std::move(*Better));
    Known.Work = Search.Spent;
  }
  Spare.spendOnce(xxh3_64bits(Key), Known.Work);
  return Known.Better.get();
}

} // namespace svefold
