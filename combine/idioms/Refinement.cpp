#include "combine/idioms/Refinement.h"
#include "combine/idioms/Bits.h"
#include "combine/idioms/Lift.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/ScopeExit.h"
#include <set>

using namespace llvm;

namespace svefold {

/// The steps of a diagram that one proof may take, and what each different
/// lane counts as besides.
static constexpr unsigned ProofBudget = 100000, StepsPerLane = 200;

static uint64_t edgeLane(Format Ty, ArrayRef<uint64_t> Constants,
                         uint64_t Other, uint64_t Random) {
  uint64_t Nudge = Random % 4 < 2 ? 0 : Random % 4 == 2 ? 1 : -1;
  uint64_t Sign = uint64_t(1) << (Ty.Bits - 1), Rest = scramble(Random);
  switch (Random / 4 % 8) {
  case 0:
    return Nudge;
  case 1:
    return Sign + Nudge;
  case 2:
    return Other + Nudge;
  case 3:
    return Constants.empty() ? Other ^ Sign
                             : Constants[Rest % Constants.size()] + Nudge;
  case 4:
    // An infinity or a NaN, or the ends of a narrower type.
    if (Ty.isFloat())
      return (Sign - 1) << (Rest % Ty.Bits) & (Sign - 1);
    return (uint64_t(1) << (Rest % Ty.Bits | 7)) + Nudge;
  case 5:
    return SignExtend64(Rest, 1 + Random / 32 % Ty.Bits);
  case 6:
    return Rest % (Ty.Bits + 2);
  default:
    return Rest;
  }
}

TestInput testInput(const Expression &E, unsigned Index) {
  assert(E.Leaves.size() <= MaxLeaves);
  SmallVector<uint64_t, 8> Constants;
  for (const Expression::Node &N : E.Nodes)
    if (N.Kind == Expression::Node::Literal)
      Constants.push_back(N.Value);
  TestInput Input = {};
  uint64_t Random = Index;
  for (auto [Number, Leaf] : enumerate(E.Leaves)) {
    Format Ty = E[Leaf.Node].Ty;
    for (unsigned Half = 0; Half < 2; ++Half) {
      uint64_t &Bits = Input[Number][Half];
      if (Index < 2 || Ty.isPredicate()) {
        Bits = (Random = scramble(Random)) | Ty.isPredicate();
        continue;
      }
      for (unsigned At = 0; At < 64; At += Ty.Bits) {
        Random = scramble(Random);
        uint64_t Other = Number ? Input[Number - 1][Half] >> At : Random >> 8;
        Bits |= (edgeLane(Ty, Constants, Other, Random) & maxUIntN(Ty.Bits))
                << At;
      }
    }
  }
  return Input;
}

/// The two words, with their inputs numbered as they are met. Most lanes differ
/// only in their inputs, and one proof serves them all.
static std::vector<uint64_t> shapeOf(const Words &W, Word Old, Word New) {
  std::vector<uint64_t> Shape;
  SmallDenseMap<Word, unsigned, 128> Numbers;
  auto Number = [&](Word Of, auto &Again) -> unsigned {
    if (auto It = Numbers.find(Of); It != Numbers.end())
      return It->second;
    const WordTerm &T = W[Of];
    uint64_t Args = 0;
    for (Word Arg : T.args())
      Args = Args << 21 | (Again(Arg, Again) + 1);
    Shape.insert(Shape.end(), {uint64_t(T.Op) << 8 | T.Bits, Args,
                               T.Op == WordOp::Input ? 0 : T.Value});
    return Numbers.try_emplace(Of, Numbers.size()).first->second;
  };
  for (Word Root : {Old, New}) {
    unsigned Last = Number(Root, Number);
    Shape.insert(Shape.end(), {~uint64_t(0), Last, 0});
  }
  return Shape;
}

static Word wantedOf(const Expression &E, Words &W, Word Lane, unsigned Index) {
  if (!~E.Wanted)
    return Lane;
  return W.withConstant(WordOp::And, Lane,
                        E.Wanted >> Index * W.bits(Lane) % 64);
}

/// Refutes most wrong claims for much less than a proof.
static bool passesTests(const Expression &E, unsigned Old, unsigned New) {
  constexpr unsigned NumTests = 8;
  Words W;
  Lifter Lanes(E, W, 1);
  Word Differ = W.constant(1, 0);
  for (unsigned I = 0; I < E[Old].Ty.Lanes; ++I) {
    Word Both[] = {wantedOf(E, W, Lanes.lane(Old, I), I),
                   wantedOf(E, W, Lanes.lane(New, I), I)};
    Differ = W.binary(WordOp::Or, Differ,
                      liftInteger(W, Prim::P_ne, E[Old].Ty.predicate(), Both));
  }
  Tape Test(W, Differ);
  return none_of(seq(NumTests), [&](unsigned Index) {
    return Test.run(testInput(E, Index).data());
  });
}

namespace {
/// The claims of one proof, lane by lane.
class Obligations {
public:
  bool meet(const Words &W, Word Old, Word New, bool *AddsPoison = nullptr) {
    if (Old == New || !Proved.insert(shapeOf(W, Old, New)).second)
      return true;
    Budget -= std::min(Budget, StepsPerLane);
    return refinesBits(W, Old, New, Budget, AddsPoison);
  }
  unsigned spent() const { return ProofBudget - Budget; }

private:
  std::set<std::vector<uint64_t>> Proved;
  unsigned Budget = ProofBudget;
};
} // namespace

bool refines(const Expression &E, unsigned Old, unsigned New,
             ArrayRef<unsigned> VScales, unsigned &Spent, bool *AddsPoison) {
  assert(E[Old].Ty == E[New].Ty && !VScales.empty());
  Spent += StepsPerLane * 2;
  if (!passesTests(E, Old, New))
    return false;
  Obligations Each;
  scope_exit Count([&] { Spent += Each.spent(); });
  for (unsigned VScale : VScales) {
    Words W;
    Lifter Lanes(E, W, VScale);
    for (unsigned I = 0; I < E[Old].Ty.Lanes * VScale; ++I) {
      Word Before = wantedOf(E, W, Lanes.lane(Old, I), I);
      Word After = wantedOf(E, W, Lanes.lane(New, I), I);
      if (Lanes.failed() || !Each.meet(W, Before, After, AddsPoison))
        return false;
    }
  }
  return true;
}

/// \p E with its leaf, which is its first node, cast from lanes of \p Bits
/// bits.
static Expression withLeafAs(const Expression &E, unsigned Bits) {
  assert(E.Leaves.size() == 1 && E.Leaves[0].Node == 0);
  Expression Recast;
  Recast.Knowns = E.Knowns;
  Recast.apply(Prim::P_reinterpret, E[0].Ty, Recast.leaf(Format::packed(Bits)));
  for (const Expression::Node &N : drop_begin(E.Nodes))
    for (unsigned &Arg : Recast.Nodes.emplace_back(N).Args)
      ++Arg;
  Recast.Root = E.Root + 1;
  return Recast;
}

// Each lane must be the total of the leaf's lanes that it reads, and each of
// those must be read: just once, if a second time would count.
bool keepsTotal(const Expression &E, Total Old, Total New, unsigned Bits,
                unsigned Width, ArrayRef<unsigned> VScales) {
  assert(Bits <= E[0].Ty.Bits && "a wider lane may be poison in part");
  Expression Recast = withLeafAs(E, Bits);
  Format Ty = E[E.Root].Ty, Sum{uint8_t(Width)};
  bool CountsRepeats = Old.Step == Prim::P_add || Old.Step == Prim::P_xor;
  TestInput Test = testInput(Recast, 0);
  Obligations Each;
  for (unsigned VScale : VScales) {
    Words W;
    Lifter Lanes(Recast, W, VScale);
    BitVector Read(128 / Bits * VScale);
    for (unsigned I = 0; I < Ty.Lanes * VScale; ++I) {
      Word Before = W.resize(Lanes.lane(Recast.Root, I), Sum.Bits, Old.Signed);
      Tape Terms(W, Before);
      std::optional<Word> After;
      for (const WordTerm &T : Terms.terms()) {
        if (T.Op != WordOp::Input)
          continue;
        unsigned Index = T.offset() / Bits;
        if (Read[Index] && CountsRepeats)
          return false;
        Read.set(Index);
        Word Next = W.resize(Lanes.lane(0, Index), Sum.Bits, New.Signed);
        After = After ? liftInteger(W, New.Step, Sum, {*After, Next}) : Next;
      }
      if (!After && CountsRepeats)
        After = W.constant(Sum.Bits, 0);
      if (!After || Lanes.failed() ||
          (!I && Tape(W, *After).run(Test.data()) != Terms.run(Test.data())) ||
          !Each.meet(W, Before, *After))
        return false;
    }
    if (!Read.all())
      return false;
  }
  return true;
}

} // namespace svefold
