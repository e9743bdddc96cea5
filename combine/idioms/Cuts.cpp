#include "combine/idioms/Cuts.h"
#include "combine/idioms/Generic.h"
#include "combine/idioms/Lift.h"
#include "combine/select/Registers.h"
#include "intrinsics/analysis/Cost.h"
#include "intrinsics/analysis/Facts.h"
#include "intrinsics/analysis/Known.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace svefold {

static bool isLiteral(Value *V) { return isa<UndefValue>(V) || splatBits(V); }

template <class Callback> static void forEachIn(uint32_t Set, Callback Visit) {
  for (; Set; Set &= Set - 1)
    Visit(unsigned(countr_zero(Set)));
}

Cuts::Cuts(Instruction &Root, Value *Lanes, const Target &Machine)
    : Root(Root), Lanes(Lanes), Machine(Machine) {
  if (!Format::of(Root.getType()))
    return;
  gather();
  if (Parts[0].Kind != Part::Computed ||
      !(Parts[0].Ty.isPacked() || Parts[0].Ty.isPredicate()))
    return;
  Parts[0].Lanes = Lanes;
  Parts[0].Reached = true;
  for (unsigned Index = 0; Index < Parts.size(); ++Index)
    passDown(Index);
  if (Parts[0].Kind == Part::Computed)
    choose(1, {1, 0, 1}, Parts[0].Inputs);
}

int Cuts::find(Value *V) const {
  const Part *P = find_if(Parts, [&](const Part &P) { return P.Is == V; });
  return P == Parts.end() ? -1 : P - Parts.begin();
}

void Cuts::classify(Part &P) const {
  auto *I = dyn_cast<Instruction>(P.Is);
  if (auto *Cast = dyn_cast<BitCastOperator>(P.Is)) {
    std::optional<Format> From = Format::of(Cast->getSrcTy());
    if (From && From->isPacked() && P.Ty.isPacked())
      P.Kind = Part::Cast;
    return;
  }
  if (!I || isa<PHINode>(I))
    return;
  bool IsNear = I->getParent() == Root.getParent();
  P.Op = matchOperation(I);
  auto IsVector = [](Value *V) { return V->getType()->isVectorTy(); };
  auto IsExpressible = [&](Value *V) {
    return Format::of(V->getType()) && (IsVector(V) || splatBits(V));
  };
  P.Rounds = P.Op && P.Ty.isFloat() && P.Op->Operands.size() > 1 &&
             P.Op->isFloatArithmetic();
  // No instruction rounds twice.
  if (P.Rounds && P.FeedsRounding)
    return;
  if (P.Op && (P.Op->is(RowId::ToSvbool) || P.Op->is(RowId::FromSvbool)))
    P.Kind = Part::Cast;
  else if (I != &Root &&
           (!P.Op || none_of(P.Op->Operands, IsVector) ||
            P.Op->is(RowId::DupQLane)) &&
           isKnown(I))
    P.Kind = Part::Known;
  else if (IsNear &&
           (P.Op ? isLiftable(*P.Op->Kind) &&
                       all_of(P.Op->Operands, IsExpressible) &&
                       (Machine.DefaultFloat || !P.Op->isFloatArithmetic())
                 : isGenericStep(*I, Machine)))
    P.Kind = Part::Computed;
}

/// The values that \p I may read, literals included.
static SmallVector<Value *, 6> inputsOf(Value *V,
                                        const std::optional<Operation> &Op) {
  if (!Op) {
    auto *Call = dyn_cast<CallBase>(V);
    return SmallVector<Value *, 6>(Call ? Call->args()
                                        : cast<User>(V)->operands());
  }
  SmallVector<Value *, 6> Inputs(Op->Operands.begin(), Op->Operands.end());
  if (Op->Inactive)
    Inputs.append({Op->Predicate, Op->Inactive});
  return Inputs;
}

/// Collects the parts nearest to the root, and sorts them.
void Cuts::gather() {
  Parts.reserve(MaxParts);
  Parts.push_back({&Root, *Format::of(Root.getType())});
  for (unsigned Index = 0; Index < Parts.size(); ++Index) {
    Part &P = Parts[Index];
    classify(P);
    if (P.Kind < Part::Cast)
      continue;
    SmallVector<Value *, 6> Inputs = inputsOf(P.Is, P.Op);
    erase_if(Inputs, isLiteral);
    if (Parts.size() + count_if(Inputs, [&](Value *V) { return find(V) < 0; }) >
        MaxParts) {
      P.Kind = Part::Leaf;
      continue;
    }
    for (Value *Input : Inputs) {
      if (find(Input) < 0)
        Parts.push_back({Input, *Format::of(Input->getType())});
      unsigned Number = find(Input);
      P.Inputs |= Set(1) << Number;
      Parts[Number].FeedsRounding |= P.Rounds || P.FeedsRounding;
    }
  }

  SmallVector<Part, 0> Sorted;
  Sorted.reserve(Parts.size());
  Set Done = 0;
  auto Place = [&](unsigned Index, auto &Again) -> void {
    if (Done >> Index & 1)
      return;
    Done |= Set(1) << Index;
    forEachIn(std::exchange(Parts[Index].Inputs, 0),
              [&](unsigned Input) { Again(Input, Again); });
    Sorted.push_back(std::move(Parts[Index]));
  };
  Place(0, Place);
  std::reverse(Sorted.begin(), Sorted.end());
  Parts = std::move(Sorted);
}

/// Tells the inputs of a part, whose users have all told it, which of their
/// lanes matter.
void Cuts::passDown(unsigned Index) {
  Part &P = Parts[Index];
  if (!P.Reached)
    return;
  if (P.Ty.isPredicate())
    Predicates |= Set(1) << Index;
  if (isa<Instruction>(P.Is))
    for (User *U : P.Is->users()) {
      int Reader = find(U);
      if ((P.Shared = Reader < 0))
        break;
      P.Users |= Set(1) << Reader;
    }
  if (P.Kind < Part::Cast)
    return;

  auto Pass = [&](Value *Input, Value *Seen, bool SameLane) {
    if (isLiteral(Input))
      return;
    unsigned Number = find(Input);
    Part &To = Parts[Number];
    P.Inputs |= Set(1) << Number;
    SameLane &= To.Ty.Lanes == P.Ty.Lanes;
    To.Aligned &= SameLane && P.Aligned;
    if (!SameLane)
      Seen = nullptr;
    if (!std::exchange(To.Reached, true) || isSubset(To.Lanes, Seen))
      To.Lanes = Seen;
    else if (!isSubset(Seen, To.Lanes))
      To.Lanes = nullptr;
  };
  if (!P.Op) {
    for (Value *Input : inputsOf(P.Is, P.Op))
      Pass(Input, P.Lanes, !crossesLanes(P.Is));
    return;
  }
  const Operation &Op = *P.Op;
  P.Partial = Op.Predicate && !isSubset(P.Lanes, Op.Predicate);
  Value *Read = P.Lanes;
  if (P.Partial && Op.Inactive) {
    Pass(Op.Predicate, P.Lanes, true);
    Pass(Op.Inactive, P.Lanes, true);
    if (lanesPerGranule(Op.Predicate->getType()) == P.Ty.Lanes)
      Read = Op.Predicate;
  }
  for (auto [At, Operand] : enumerate(Op.Operands)) {
    bool Chosen =
        Op.is(RowId::Sel) && At == 1 && isSubset(Op.Operands[0], Read);
    Pass(Operand, Chosen ? Op.Operands[0] : Read, Op.Kind->LaneWise);
  }
}

/// Decides for each part from \p Next on whether it is a leaf, if it is in
/// \p Open, the set of those that are read.
void Cuts::choose(unsigned Next, Choice So, Set Open) {
  constexpr size_t MaxChoices = 64;
  Set Left = Open >> Next;
  if (Choices.size() == MaxChoices)
    return;
  if (!Left)
    return Choices.push_back(So);
  Next += countr_zero(Left);
  const Part &P = Parts[Next];
  Set Own = Set(1) << Next;

  // One predicate may govern a compare; data is selected by compares alone.
  bool HasRoom =
      P.Ty.isPredicate()
          ? Parts[0].Ty.isPredicate() && !(So.Leaves & Predicates)
          : P.Ty.isPacked() &&
                unsigned(popcount(So.Leaves & ~Predicates)) < MaxDataLeaves;
  if (HasRoom && (P.Kind == Part::Leaf || P.Kind == Part::Computed))
    choose(Next + 1, {So.Inside, So.Leaves | Own, So.Dying}, Open);

  bool Dies = isa<Instruction>(P.Is) && !P.Shared && !(P.Users & ~So.Dying);
  // Unspecified lanes may be taken as computed only if nothing else sees them.
  if (P.Kind == Part::Leaf || (P.Partial && !P.Op->Inactive && !Dies))
    return;
  choose(Next + 1,
         {So.Inside | Own, So.Leaves, Dies ? So.Dying | Own : So.Dying},
         Open | P.Inputs);
}

bool Cuts::isPromising(const Choice &C, Saving Least) const {
  unsigned Saved = 0;
  bool HasCall = false, OnlyRounds = true;
  forEachIn(C.Dying, [&](unsigned Index) {
    const Part &P = Parts[Index];
    Saved += P.Kind != Part::Cast;
    // A merge is a select too, and a generic intrinsic that is no row is
    // several.
    Saved += P.Op ? P.Partial && P.Op->Inactive
                  : P.Kind == Part::Computed && isa<CallInst>(P.Is);
    HasCall |= P.Op && P.Op->IsCall && P.Kind != Part::Cast;
    OnlyRounds &= P.Rounds && P.Op->Kind->LaneWise && !P.Partial;
  });
  // Nothing is known of rounded arithmetic, so it equals only itself.
  if (OnlyRounds || (Least.IncludesCall && !HasCall) ||
      !(C.Leaves & ~Predicates))
    return false;
  // One instruction may have a twin that needs no constant.
  const std::optional<Operation> &Op = Parts[0].Op;
  return Saved >= Least.Instructions ||
         (Op && Least.Instructions <= 2 &&
          (!Op->Kind->LaneWise || Op->Operands.size() > 2 ||
           (Op->Kind->isCompare() && !immediateOperand(*Op) &&
            any_of(Op->Operands,
                   [](Value *V) {
                     return isa<Instruction>(V) &&
                            V->getType()->isIntOrIntVectorTy() &&
                            mayBeBounded(V);
                   }))) &&
          any_of(Op->Operands, [](Value *V) {
            return V->getType()->isVectorTy() && splatBits(V);
          }));
}

class Cuts::Writer {
public:
  Writer(const Cuts &Of, const Choice &C, Cut &Out)
      : Of(Of), Out(Out), E(Out.Computes), Written(C.Inside | C.Leaves) {
    Nodes.fill(-1);
    SmallVector<unsigned, 4> Leaves;
    forEachIn(C.Leaves, [&](unsigned Index) { Leaves.push_back(Index); });
    auto Rank = [&](unsigned Index) {
      const Part &P = Of.Parts[Index];
      return std::pair(P.Ty.isPredicate() || P.Shared || P.Users & ~C.Dying,
                       distanceFromResult(P.Is));
    };
    stable_sort(Leaves,
                [&](unsigned A, unsigned B) { return Rank(A) < Rank(B); });
    for (unsigned Index : Leaves)
      addLeaf(Index);
    forEachIn(C.Dying, [&](unsigned Index) {
      Out.Dying.push_back(cast<Instruction>(Of.Parts[Index].Is));
    });
    E.Root = write(&Of.Root);
  }

private:
  void addLeaf(unsigned Index);
  unsigned write(Value *V);
  unsigned writeOperation(const Part &P);

  const Cuts &Of;
  Cut &Out;
  Expression &E;
  Set Written;
  std::array<int, MaxParts> Nodes;
};

void Cuts::Writer::addLeaf(unsigned Index) {
  const Part &P = Of.Parts[Index];
  Expression::Bounds Holds;
  if (P.Ty.isPacked() && !P.Ty.isFloat() && isa<Instruction>(P.Is) &&
      mayBeBounded(P.Is)) {
    Value *Seen = P.Aligned ? Of.Lanes : nullptr;
    Facts Known = factsOf(P.Is, Seen);
    if (!Known.Bits.hasConflict() && !Known.Range.isEmptySet())
      Holds = {Known.Bits.Zero.getZExtValue(), Known.Bits.One.getZExtValue(),
               Known.Bits.isNonNegative() || Known.Bits.isNegative()
                   ? 0
                   : P.Ty.Bits - Known.Range.getMinSignedBits()};
    Out.BoundsArePartial |= Seen && Holds.any();
  }
  Nodes[Index] = E.leaf(P.Ty, Holds);
  Out.Leaves.push_back(P.Is);
}

unsigned Cuts::Writer::writeOperation(const Part &P) {
  const Operation &Op = *P.Op;
  // A zeroing form zeroes its operand, which would hide an opaque result.
  auto Operand = [&](Value *V) {
    Value *Bare =
        V == Op.Inactive && Op.Kind->LaneWise ? insideOf(V, Op.Predicate) : V;
    int Index = Of.find(Bare);
    return write(Index >= 0 && Written >> Index & 1 ? Bare : V);
  };
  unsigned Active =
      E.apply(Op.Kind->Id, P.Ty, map_to_vector<6>(Op.Operands, Operand));
  if (!P.Partial || !Op.Inactive)
    return Active;
  // A narrowing convert's predicate governs whole containers.
  unsigned Predicate = write(Op.Predicate), Inactive = write(Op.Inactive);
  unsigned Lanes = E[Predicate].Ty.Lanes;
  Format Ty = Lanes == P.Ty.Lanes ? P.Ty : Format::packed(128 / Lanes);
  unsigned Args[] = {Predicate, E.cast(Active, Ty), E.cast(Inactive, Ty)};
  return E.cast(E.apply(Prim::P_select, Ty, Args), P.Ty);
}

unsigned Cuts::Writer::write(Value *V) {
  if (isLiteral(V))
    return E.literal(*Format::of(V->getType()), splatBits(V).value_or(0));
  unsigned Index = Of.find(V);
  const Part &P = Of.Parts[Index];
  if (Nodes[Index] >= 0)
    return Nodes[Index];
  if (P.Kind == Part::Known) {
    Expression::KnownVector Lanes;
    for (unsigned VScale : Of.Machine.VScales)
      Lanes[Log2_32(VScale)] = knownLanes(V, VScale).value_or(LaneValues());
    if (Lanes[0].empty())
      Lanes[0] = knownLanes(V, 1).value_or(LaneValues());
    return Nodes[Index] = E.known(P.Ty, std::move(Lanes));
  }
  if (P.Op)
    return Nodes[Index] = writeOperation(P);
  auto Args = map_to_vector<3>(inputsOf(V, P.Op),
                               [&](Value *Input) { return write(Input); });
  return Nodes[Index] = P.Kind == Part::Cast
                            ? E.cast(Args[0], P.Ty)
                            : writeGenericStep(E, *cast<Instruction>(V), Args);
}

void Cuts::forEach(Saving Least, function_ref<bool(Cut &)> Visit) {
  erase_if(Choices, [&](const Choice &C) { return !isPromising(C, Least); });
  auto Merit = [](const Choice &C) {
    return std::tuple(popcount(C.Dying), -popcount(C.Leaves),
                      -popcount(C.Inside));
  };
  // A computed leaf is the likeliest to be overwritten.
  auto Distance = [&](const Choice &C) {
    unsigned Least = ~0U;
    forEachIn(C.Leaves, [&](unsigned Index) {
      if (Parts[Index].Kind == Part::Computed)
        Least = std::min(Least, distanceFromResult(Parts[Index].Is));
    });
    return Least;
  };
  stable_sort(Choices, [&](const Choice &A, const Choice &B) {
    if (Merit(A) != Merit(B) || Choices.size() > MaxCuts)
      return Merit(A) > Merit(B);
    return Distance(A) < Distance(B);
  });
  // Idioms are either all that a few values feed, or just a few instructions.
  if (Choices.size() > MaxCuts)
    Choices.erase(Choices.begin() + MaxCuts / 2, Choices.end() - MaxCuts / 2);
  for (const Choice &C : Choices) {
    Cut Out;
    Writer(*this, C, Out);
    if (Visit(Out))
      return;
  }
}

} // namespace svefold
