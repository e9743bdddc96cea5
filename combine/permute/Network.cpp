// Follows each byte of a shuffle back to its source, and searches for something
// simpler with the same sources.

#include "combine/permute/Network.h"
#include "intrinsics/analysis/Facts.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;

namespace svefold {

// An origin below FirstNode is a constant byte.
static constexpr uint32_t SignFlag = 1U << 8, FirstNode = 1U << 9;

static uint32_t byteOf(unsigned Node, unsigned Byte) {
  return (Node + 1) * FirstNode + Byte;
}
static uint32_t picked(ArrayRef<uint32_t> From, Pick P) {
  uint32_t Byte = From[P.Byte];
  if (!P.Sign)
    return Byte;
  return Byte >= FirstNode ? Byte | SignFlag : Byte >> 7 ? 0xff : 0;
}
static bool isPredicate(const Type *Ty) { return Ty->isIntOrIntVectorTy(1); }

/// After how many bytes \p V repeats itself, whatever they hold.
static std::optional<unsigned> periodOf(Value *V) {
  const Row *Called = calledRow(V);
  if (!Called)
    return std::nullopt;
  const Movement &Moves = Called->Moves;
  if (Moves.Kind == MoveKind::Quadword ||
      Called->Addresses.Kind == AddressKind::Quadword)
    return 16;
  if (Moves.Kind == MoveKind::Lookup && Moves.Inputs.size() == 1 &&
      getSplatValue(
          cast<CallBase>(V)->getArgOperand(Moves.Control.front() - 'a')))
    return laneBytes(V->getType());
  return std::nullopt;
}

Network::Network(const Shuffle &Root, Type *Ty, const Target &T) : Machine(T) {
  Node N{nullptr, Ty, Root};
  assert(T.VScales.size() <= N.Traced.size() && "SVE has five lengths");
  for (Value *Input : Root.Inputs)
    N.Inputs.push_back(add(Input, 1));
  Nodes.push_back(std::move(N));
}

unsigned Network::add(Value *V, unsigned Depth) {
  for (unsigned Index = 0; Index < Nodes.size(); ++Index)
    if (Nodes[Index].V == V)
      return Index;
  Node N{V, V->getType()};
  if (Depth < MaxDepth && ++Visited < MaxNodes)
    N.Moves = matchShuffle(V);
  if (N.Moves)
    for (Value *Input : N.Moves->Inputs)
      N.Inputs.push_back(add(Input, Depth + 1));
  Nodes.push_back(std::move(N));
  return Nodes.size() - 1;
}

Network::Origins Network::traceSource(unsigned Index, unsigned Count) const {
  const Node &N = Nodes[Index];
  unsigned Size = laneBytes(N.Ty);
  Lane Splat = N.V ? splatBits(N.V) : Lane();
  auto *Table = dyn_cast_or_null<ConstantDataVector>(N.V);
  unsigned Period = N.V ? periodOf(N.V).value_or(Count) : Count;
  Origins Bytes;
  if (!Splat && !Table && !isPredicate(N.Ty) && Period == Count) {
    append_range(Bytes, seq(byteOf(Index, 0), byteOf(Index, Count)));
    return Bytes;
  }
  for (unsigned Byte = 0; Byte < Count; ++Byte) {
    Lane Bits =
        Table ? splatBits(Table->getElementAsConstant(Byte / Size)) : Splat;
    if (Bits || (isPredicate(N.Ty) && Byte % Size))
      Bytes.push_back(uint8_t(Bits.value_or(0) >> Byte % Size * 8));
    else
      Bytes.push_back(byteOf(Index, Byte % Period));
  }
  return Bytes;
}

/// Whatever its control, a shuffle of equal lanes gives those lanes.
std::optional<Network::Origins>
Network::traceUniform(const Node &N, unsigned Length, unsigned Count) {
  const Shuffle &S = *N.Moves;
  if (S.Kind == MoveKind::ExtractLane)
    return std::nullopt;
  uint64_t Lanes = 16 * Machine.VScales[Length] / S.Size * S.Inputs.size();
  Origins Lane(ArrayRef(originsOf(N.Inputs[0], Length)).take_front(S.Size));
  for (unsigned Input : N.Inputs)
    for (auto [Byte, From] : enumerate(originsOf(Input, Length)))
      if (From != Lane[Byte % S.Size])
        return std::nullopt;
  if (any_of(Lane, [](Origin From) { return From != 0; }) &&
      (S.Kind == MoveKind::Compact ||
       (S.Kind == MoveKind::Lookup &&
        factsOf(S.Control, nullptr).Range.getUnsignedMax().uge(Lanes))))
    return std::nullopt;
  Origins Bytes;
  while (Bytes.size() < Count)
    Bytes.append(Lane);
  return Bytes;
}

Network::Origins Network::trace(unsigned Index, unsigned Length) {
  const Node &N = Nodes[Index];
  unsigned VScale = Machine.VScales[Length];
  unsigned Count =
      N.Ty->isScalableTy() ? 16 * VScale : N.Ty->getPrimitiveSizeInBits() / 8;
  if (!N.Moves)
    return traceSource(Index, Count);
  std::optional<SmallVector<Pick, 32>> Picks = N.Moves->picks(Count, VScale);
  if (!Picks) {
    std::optional<Origins> Uniform = traceUniform(N, Length, Count);
    return Uniform ? *Uniform : traceSource(Index, Count);
  }
  Origins Bytes;
  for (Pick P : *Picks)
    Bytes.push_back(P.Input == Pick::Zero ? 0
                    : P.Input == Pick::Unknown
                        ? byteOf(Index, Bytes.size())
                        : picked(originsOf(N.Inputs[P.Input], Length), P));
  return Bytes;
}

const Network::Origins &Network::originsOf(unsigned Index, unsigned Length) {
  Origins &Traced = Nodes[Index].Traced[Length];
  if (Traced.empty())
    Traced = trace(Index, Length);
  return Traced;
}

template <class Callback> bool Network::everyByte(Callback Test) {
  Type *Ty = Nodes.back().Ty;
  unsigned Step = isPredicate(Ty) ? laneBytes(Ty) : 1;
  for (unsigned Length = 0; Length < Machine.VScales.size(); ++Length) {
    const Origins &Root = originsOf(root(), Length);
    for (unsigned Byte = 0; Byte < Root.size(); Byte += Step)
      if (!Test(Length, Byte, Root[Byte]))
        return false;
  }
  return true;
}

/// Whether castBytes can make a \p From into a \p To.
static bool castsTo(Type *From, Type *To) {
  return isPredicate(To)
             ? isPredicate(From)
             : !isPredicate(From) && From->getPrimitiveSizeInBits() ==
                                         To->getPrimitiveSizeInBits();
}

Value *Network::findValue() {
  Type *Ty = Nodes.back().Ty;
  unsigned Size = laneBytes(Ty);
  const Origins &First = originsOf(root(), 0);
  if (everyByte([&](unsigned, unsigned Byte, Origin From) {
        return From < FirstNode && From == First[Byte % Size];
      })) {
    uint64_t Bits = 0;
    for (unsigned Byte = 0; Byte < (isPredicate(Ty) ? 1 : Size); ++Byte)
      Bits |= uint64_t(First[Byte]) << 8 * Byte;
    return constantOf(Ty, Bits);
  }
  for (bool SameType : {true, false})
    for (unsigned Index = 0; Index < root(); ++Index)
      if ((SameType ? Nodes[Index].Ty == Ty : castsTo(Nodes[Index].Ty, Ty)) &&
          everyByte([&](unsigned Length, unsigned Byte, Origin From) {
            return originsOf(Index, Length)[Byte] == From;
          }))
        return Nodes[Index].V;
  return nullptr;
}

/// Finds, for each input of \p Candidate, a node that gives the root's bytes.
bool Network::fill(Shuffle &Candidate, unsigned NumInputs) {
  Type *Ty = Nodes.back().Ty;
  const Shuffle &Own = *Nodes.back().Moves;
  bool MovesAsRoot = std::tie(Own.Kind, Own.Size, Own.Amount, Own.Signed) ==
                     std::tie(Candidate.Kind, Candidate.Size, Candidate.Amount,
                              Candidate.Signed);
  for (int Input = 0; Input < int(NumInputs); ++Input) {
    bool IsScalar = Candidate.Kind == MoveKind::Insert && Input == 1;
    // One byte rules out most nodes.
    const Origins &Root = originsOf(root(), 0);
    unsigned Probe = Input ? Root.size() - laneBytes(Ty) : 0;
    Pick Probed = Candidate.pick(Probe, Root.size());
    auto Fits = [&](unsigned Index) {
      const Origins &Bytes = originsOf(Index, 0);
      if (Probed.Input == Input &&
          (Probed.Byte >= Bytes.size() || picked(Bytes, Probed) != Root[Probe]))
        return false;
      if (!castsTo(Nodes[Index].Ty, IsScalar ? Ty->getScalarType() : Ty))
        return false;
      // The root's own input fits, and is the dearest to trace.
      return (MovesAsRoot && Index == Nodes.back().Inputs[Input]) ||
             everyByte([&](unsigned Length, unsigned Byte, Origin From) {
               Pick P = Candidate.pick(Byte, 16 * Machine.VScales[Length]);
               return P.Input == Pick::Zero ? From == 0
                      : P.Input != Input
                          ? true
                          : picked(originsOf(Index, Length), P) == From;
             });
    };
    auto All = seq(root());
    auto Found = find_if(All, Fits);
    if (Found == All.end())
      return false;
    Candidate.Inputs.push_back(Nodes[*Found].V);
  }
  return true;
}

std::optional<Shuffle>
Network::findShuffle(function_ref<bool(const Shuffle &)> Accept) {
  Type *Ty = Nodes.back().Ty;
  unsigned Own = laneBytes(Ty);
  std::optional<Shuffle> Found;
  auto Try = [&](MoveKind Kind, unsigned Size, unsigned NumInputs,
                 uint64_t Amount = 0, bool Signed = false) {
    Shuffle Candidate{Kind, Size, {}, Amount, Signed};
    if (!Found && fill(Candidate, NumInputs) && Accept(Candidate))
      Found = Candidate;
  };
  bool IsData = !isPredicate(Ty);
  for (unsigned Size : {1, 2, 4, 8}) {
    // Typed predicates, and the unpacks of any, have one size each.
    bool AnySize = IsData || Own == 1;
    for (unsigned Second : {0, 1})
      for (bool Signed : {false, true})
        if (Size < 8 && (IsData || (Size == 1 && Own <= 2 && !Signed)))
          Try(MoveKind::Unpack, Size, 1, Second, Signed);
    if (!AnySize && Size != Own)
      continue;
    Try(MoveKind::Reverse, Size, 1);
    for (unsigned Part = 1; IsData && Part < Size; Part *= 2)
      Try(MoveKind::Mirror, Size, 1, Part);
    for (auto Kind : {MoveKind::Zip, MoveKind::Unzip, MoveKind::Transpose})
      for (unsigned Second : {0, 1})
        Try(Kind, Size, 2, Second);
  }
  if (!IsData)
    return Found;
  for (unsigned Index = 0; Index < std::min(Machine.VScales.front(), 4U);
       ++Index)
    Try(MoveKind::Quadword, Own, 1, Index);
  Try(MoveKind::Insert, Own, 2);
  for (unsigned Bytes = 1; Bytes < 16 * Machine.VScales.front(); ++Bytes)
    Try(MoveKind::Slide, Bytes % Own ? 1 : Own, 2, Bytes);
  return Found;
}

std::optional<Network::LaneOf> Network::findLane() {
  Type *Ty = Nodes.back().Ty;
  unsigned Size = laneBytes(Ty);
  if (isPredicate(Ty))
    return std::nullopt;
  // `dup` reaches the first 64 bytes.
  unsigned Reach = std::min(16 * Machine.VScales.front(), 64U);
  for (bool Last : {false, true})
    for (unsigned Index = 0; Index < root(); ++Index) {
      Type *From = Nodes[Index].Ty;
      if (!From->isVectorTy() && laneBytes(From) != Size)
        continue;
      auto HoldsAt = [&](int Start) {
        return everyByte([&](unsigned Length, unsigned Byte, Origin Wanted) {
          const Origins &Bytes = originsOf(Index, Length);
          return Bytes[(Bytes.size() + Start) % Bytes.size() + Byte % Size] ==
                 Wanted;
        });
      };
      if (Last && From->isScalableTy() && HoldsAt(-int(Size)))
        return LaneOf{Nodes[Index].V, std::nullopt};
      unsigned End = std::min<unsigned>(Reach, originsOf(Index, 0).size());
      for (unsigned Start = 0; !Last && Start < End; Start += Size)
        if (HoldsAt(Start))
          return LaneOf{Nodes[Index].V, Start / Size};
    }
  return std::nullopt;
}

Value *Network::findUnordered() {
  Type *Ty = Nodes.back().Ty;
  unsigned Size = laneBytes(Ty);
  auto Sorted = [&](unsigned Index, unsigned Length) {
    SmallVector<ArrayRef<Origin>, 16> Lanes;
    for (ArrayRef<Origin> Rest = originsOf(Index, Length); !Rest.empty();
         Rest = Rest.drop_front(Size))
      Lanes.push_back(Rest.take_front(isPredicate(Ty) ? 1 : Size));
    sort(Lanes, [](ArrayRef<Origin> A, ArrayRef<Origin> B) {
      return std::lexicographical_compare(A.begin(), A.end(), B.begin(),
                                          B.end());
    });
    return Lanes;
  };
  for (unsigned Index = 0; Index < root(); ++Index)
    if (castsTo(Nodes[Index].Ty, Ty) &&
        all_of(seq<unsigned>(Machine.VScales.size()), [&](unsigned Length) {
          return Sorted(Index, Length) == Sorted(root(), Length);
        }))
      return Nodes[Index].V;
  return nullptr;
}

} // namespace svefold
