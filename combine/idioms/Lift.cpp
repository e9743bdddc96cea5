#include "combine/idioms/Lift.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace svefold {

using Node = Expression::Node;
static constexpr Word NotLifted = ~Word(0);

static bool isLiftable(const Term &T, SmallPtrSetImpl<const Term *> &Seen) {
  constexpr unsigned MaxTerms = 128;
  if (T.Kind != Term::Primitive || !Seen.insert(&T).second)
    return true;
  const Primitive &Info = primitive(T.prim());
  bool Reduces = Info.Types == Typing::Element && !T.is(Prim::P_extract);
  if (Seen.size() > MaxTerms || Reduces || T.is(Prim::P_reduce_fadd) ||
      T.is(Prim::P_compress))
    return false;
  return all_of(seq<unsigned>(T.NumArgs),
                [&](unsigned I) { return isLiftable(T.arg(I), Seen); });
}

bool isLiftable(const Row &R) {
  enum Answer : uint8_t { Unasked, Yes, No };
  static thread_local std::vector<Answer> Answers(rows().size());
  Answer &Known = Answers[unsigned(R.Id)];
  if (Known == Unasked) {
    SmallPtrSet<const Term *, 32> Seen;
    Known = R.Effects == Effect::None && !R.Shapes.contains('*') &&
                    !StringRef("sbilv234").contains(R.Shapes.front()) &&
                    isLiftable(*R.Meaning, Seen)
                ? Yes
                : No;
  }
  return Known == Yes;
}

Lifter::Lifter(const Expression &E, Words &W, unsigned VScale)
    : E(E), W(W), VScale(VScale) {
  add(E, {}, Places);
  Lifted.assign(Parts.back().Start + count(Parts.back()), NotLifted);
}

unsigned Lifter::count(const Part &P) const {
  return P.Is->Kind == Node::Literal ? 1
                                     : std::max(1U, P.Is->Ty.Lanes * VScale);
}

unsigned Lifter::add(const Expression &From, ArrayRef<unsigned> Operands,
                     SmallVectorImpl<unsigned> &Numbers) {
  for (const Node &N : From.Nodes) {
    auto Args =
        map_to_vector<6>(N.Args, [&](unsigned Arg) { return Numbers[Arg]; });
    if (N.Kind == Node::Leaf && &From != &E) {
      Numbers.push_back(Operands[N.Value]);
    } else if (N.Kind == Node::Row) {
      auto Types =
          map_to_vector<6>(N.Args, [&](unsigned Arg) { return From[Arg].Ty; });
      SmallVector<unsigned, 32> Inner;
      Numbers.push_back(add(
          instantiate(*row(RowId(N.Value)).Meaning, N.Ty, Types), Args, Inner));
    } else {
      Part P{
          &N, {}, Parts.empty() ? 0 : Parts.back().Start + count(Parts.back())};
      copy(Args, P.Args.begin());
      Numbers.push_back(Parts.size());
      Parts.push_back(P);
    }
  }
  return Numbers[From.Root];
}

Word Lifter::at(unsigned Number, unsigned Index) {
  const Part &P = Parts[Number];
  if (count(P) == 1)
    Index = 0;
  assert(Index < count(P) && "a lane past the end");
  Word &Known = Lifted[P.Start + Index];
  if (Known == NotLifted)
    Known = compute(P, Index);
  return Known;
}

Word Lifter::lanes(unsigned Node, unsigned First, unsigned Bits) {
  SmallVector<Word, 8> Pieces;
  for (unsigned I = 0; I < Bits / E[Node].Ty.Bits; ++I)
    Pieces.push_back(lane(Node, First + I));
  return W.join(Pieces);
}

Word Lifter::fail(const Part &P) {
  Failed = true;
  return W.constant(P.Is->Ty.Bits, 0);
}

/// An input with the leaf's bounds built in, so that it can take just the
/// values that they allow.
Word Lifter::leafLane(const Node &Leaf, unsigned Index) {
  unsigned Bits = Leaf.Ty.Bits;
  Word Lane =
      W.input(Bits, Leaf.Value, Index ? Index * 128 / Leaf.Ty.Lanes : 0);
  const Expression::Bounds &Holds = E.Leaves[Leaf.Value].Holds;
  Lane = W.resize(W.resize(Lane, Bits - Holds.SignCopies), Bits, true);
  if (Holds.Zeros)
    Lane = W.withConstant(WordOp::And, Lane, ~Holds.Zeros);
  return Holds.Ones ? W.withConstant(WordOp::Or, Lane, Holds.Ones) : Lane;
}

Word Lifter::reinterpreted(const Part &P, unsigned Index) {
  unsigned From = Parts[P.Args[0]].Is->Ty.Bits, To = P.Is->Ty.Bits;
  if (From > To) {
    Word Whole = at(P.Args[0], Index * To / From);
    unsigned Skipped = Index * To % From;
    // The bits between the lanes of a predicate are 0, and never poison.
    if (Skipped && W[Whole].Op == WordOp::ZeroCast && W[Whole].ArgBits == 1)
      return W.constant(To, 0);
    return W.resize(Skipped ? W.withConstant(WordOp::ShiftRight, Whole, Skipped)
                            : Whole,
                    To);
  }
  SmallVector<Word, 8> Pieces;
  for (unsigned I = 0; I < To / From; ++I)
    Pieces.push_back(at(P.Args[0], Index * (To / From) + I));
  return W.join(Pieces);
}

/// Lane \p Index of a known \p Table that repeats itself soon.
Word Lifter::entryOf(unsigned Table, Word Index) {
  constexpr unsigned MaxPeriod = 16;
  unsigned Count = count(Parts[Table]), Period = std::min(Count, MaxPeriod);
  for (unsigned I = Period; I < Count; ++I)
    if (at(Table, I) != at(Table, I - Period))
      return fail(Parts[Table]);
  auto Entries = map_to_vector<MaxPeriod>(
      seq(Period), [&](unsigned I) { return at(Table, I); });
  for (unsigned Place = 0; Period /= 2; ++Place) {
    Word Odd = W.resize(W.withConstant(WordOp::ShiftRight, Index, Place), 1);
    for (unsigned I = 0; I < Period; ++I)
      Entries[I] = W.select(Odd, Entries[2 * I + 1], Entries[2 * I]);
  }
  return Entries[0];
}

/// Lane \p Index of \p Table. An index that is not a constant is in range.
Word Lifter::picked(unsigned Table, Word Index) {
  const Part &P = Parts[Table], *Bytes = &P;
  unsigned Count = P.Is->Ty.Lanes * VScale;
  if (std::optional<uint64_t> Fixed = W.valueOf(Index))
    return *Fixed < Count ? at(Table, *Fixed) : fail(P);
  Index = W.resize(Index, 64);
  if (P.Is->is(Prim::P_concat)) {
    Word Within = W.withConstant(WordOp::And, Index, Count / 2 - 1);
    Word First = picked(P.Args[0], Within), Second = picked(P.Args[1], Within);
    return W.select(W.withConstant(WordOp::Below, Index, Count / 2), First,
                    Second);
  }
  while (Bytes->Is->is(Prim::P_reinterpret))
    Bytes = &Parts[Bytes->Args[0]];
  if (Bytes->Is->Kind == Node::Known || Bytes->Is->Kind == Node::Literal)
    return entryOf(Table, Index);
  if (Bytes->Is->Kind != Node::Leaf || !Bytes->Is->Ty.isPacked())
    return fail(P);
  return W.lookup(P.Is->Ty.Bits, Bytes->Is->Value, Index);
}

Word Lifter::acrossLanes(const Part &P, unsigned Index) {
  unsigned A = P.Args[0], B = P.Args[1];
  unsigned Count = P.Is->Args.empty() ? 0 : Parts[A].Is->Ty.Lanes * VScale;
  // clang-format off
  switch (Prim(P.Is->Value)) {
  case Prim::P_vscale: return W.constant(P.Is->Ty.Bits, VScale);
  case Prim::P_iota: return W.constant(P.Is->Ty.Bits, Index);
  case Prim::P_reinterpret: return reinterpreted(P, Index);
  case Prim::P_even: return at(A, 2 * Index);
  case Prim::P_odd: return at(A, 2 * Index + 1);
  case Prim::P_low: return at(A, Index);
  case Prim::P_high: return at(A, Index + Count / 2);
  case Prim::P_interleave: return at(Index % 2 ? B : A, Index / 2);
  case Prim::P_concat: return at(Index < Count ? A : B, Index % Count);
  case Prim::P_reverse: return at(A, Count - 1 - Index);
  case Prim::P_extract: case Prim::P_permute: return picked(A, at(B, Index));
  default: return fail(P);
  }
  // clang-format on
}

Word Lifter::compute(const Part &P, unsigned Index) {
  const Node &N = *P.Is;
  if (N.Kind == Node::Literal)
    return W.constant(N.Ty.Bits, N.Value);
  if (N.Kind == Node::Leaf)
    return leafLane(N, Index);
  if (N.Kind == Node::Known) {
    const LaneValues &Lanes = E.Knowns[N.Value][Log2_32(VScale)];
    return Lanes.empty() ? fail(P)
                         : W.constant(N.Ty.Bits, *laneAt(Lanes, Index));
  }
  Prim Op = Prim(N.Value);
  if (!primitive(Op).LaneWise)
    return acrossLanes(P, Index);

  // A predicate's lane is its lowest bit, whatever poison the others hold.
  if (const Part &Source = Parts[P.Args[0]]; Op == Prim::P_ucast &&
                                             N.Ty.Bits == 1 &&
                                             Source.Is->is(Prim::P_reinterpret))
    if (const Part &Bytes = Parts[Source.Args[0]];
        Bytes.Is->Ty.Lanes > N.Ty.Lanes)
      return W.resize(
          at(Source.Args[0], Index * (Bytes.Is->Ty.Lanes / N.Ty.Lanes)), 1);

  SmallVector<Word, 3> Args{at(P.Args[0], Index)};
  if (Op == Prim::P_splat || Op == Prim::P_bitcast)
    return Args[0];
  if (std::optional<uint64_t> Decided = W.valueOf(Args[0]);
      Decided && Op == Prim::P_select)
    return at(P.Args[*Decided ? 1 : 2], Index);
  for (unsigned I = 1; I < N.Args.size(); ++I)
    Args.push_back(at(P.Args[I], Index));
  if (Op == Prim::P_select)
    return W.select(Args[0], Args[1], Args[2]);
  Format From = Parts[P.Args[0]].Is->Ty;
  return From.isFloat() || N.Ty.isFloat() ? liftFloat(W, Op, From, N.Ty, Args)
                                          : liftInteger(W, Op, N.Ty, Args);
}

} // namespace svefold
