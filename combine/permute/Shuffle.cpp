// Where each byte of a shuffle comes from, and the call that emits one.

#include "combine/permute/Shuffle.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Masks.h"

using namespace llvm;

namespace svefold {

unsigned laneBytes(const Type *Ty) {
  unsigned Lanes = lanesPerGranule(Ty);
  return Lanes ? 16 / Lanes : Ty->getScalarSizeInBits() / 8;
}

Pick Shuffle::pick(unsigned Byte, unsigned Length) const {
  unsigned Log = Log2_32(Size), Lane = Byte >> Log, Part = Byte & (Size - 1),
           Lanes = Length >> Log;
  // A lane of the inputs, laid end to end.
  auto From = [&](unsigned Index) {
    return Pick{Index >= Lanes, uint16_t((Index & (Lanes - 1)) * Size + Part)};
  };
  switch (Kind) {
  case MoveKind::Zip:
    return From(Lane % 2 * Lanes + Amount * Lanes / 2 + Lane / 2);
  case MoveKind::Unzip:
    return From(2 * Lane + Amount);
  case MoveKind::Transpose:
    return From(Lane % 2 * Lanes + Lane / 2 * 2 + Amount);
  case MoveKind::Unpack: {
    Pick Low = From(Amount * Lanes / 2 + Lane / 2);
    if (Lane % 2 == 0)
      return Low;
    return Signed ? Pick{0, uint16_t(Low.Byte | (Size - 1)), true} : Pick();
  }
  case MoveKind::Reverse:
    return From(Lanes - 1 - Lane);
  case MoveKind::Slide:
    return From(Lane + (Amount < Length ? Amount / Size : 0));
  case MoveKind::Quadword:
    return 16 * Amount < Length ? Pick{0, uint16_t(16 * Amount + Byte % 16)}
                                : Pick();
  case MoveKind::Insert:
    return From(Lane ? Lane - 1 : Lanes);
  case MoveKind::Mirror:
    return {0, uint16_t(Byte ^ (Size - Amount))};
  case MoveKind::Splat:
    return From(0);
  case MoveKind::Cast:
    return Byte < 16 || Inputs[0]->getType()->isScalableTy()
               ? Pick{0, uint16_t(Byte)}
               : Pick{Pick::Unknown};
  case MoveKind::Extend:
  case MoveKind::Widen:
  case MoveKind::Mask:
  case MoveKind::ShiftLeft:
  case MoveKind::ShiftRight: {
    Pick P = Within[Part];
    P.Byte += Lane * Size;
    return P;
  }
  default:
    llvm_unreachable("the shuffle has a control");
  }
}

/// The lanes that \p S chooses from its inputs, laid end to end. Past them lie
/// zeros.
static SmallVector<uint64_t, 32> chosenLanes(const Shuffle &S,
                                             ArrayRef<Lane> Control,
                                             unsigned Lanes, unsigned Count) {
  SmallVector<uint64_t, 32> Active, Chosen;
  for (unsigned I = 0; I < Lanes; ++I)
    if (*laneAt(Control, I))
      Active.push_back(I);
  uint64_t End = Active.empty() ? 0 : Active.back() + 1,
           Span = Active.empty() ? 0 : End - Active.front();
  auto Choose = [&](uint64_t I) -> uint64_t {
    uint64_t Given = *laneAt(Control, I);
    switch (S.Kind) {
    case MoveKind::LookupElse:
      return Given < Lanes ? Given : Lanes + I;
    case MoveKind::Splice:
      return I < Span ? Active.front() + I : Lanes + I - Span;
    case MoveKind::Compact:
      return I < Active.size() ? Active[I] : Lanes;
    case MoveKind::Blend:
      return Given ? I : Lanes + I;
    case MoveKind::LastA:
    case MoveKind::LastB:
      if (Active.empty() && S.Inputs.size() == 2)
        return Lanes + I;
      return (End + Lanes - (S.Kind == MoveKind::LastB)) % Lanes;
    default:
      return Given;
    }
  };
  for (unsigned I = 0; I < Count; ++I)
    Chosen.push_back(Choose(I));
  return Chosen;
}

std::optional<SmallVector<Pick, 32>> Shuffle::picks(unsigned Count,
                                                    unsigned VScale) const {
  SmallVector<Pick, 32> Picks;
  if (!Control) {
    for (unsigned Byte = 0; Byte < Count; ++Byte)
      Picks.push_back(pick(Byte, 16 * VScale));
    return Picks;
  }
  std::optional<LaneValues> Known = knownLanes(Control, VScale);
  if (!Known)
    return std::nullopt;
  unsigned Lanes = 16 * VScale / Size;
  for (uint64_t Index : chosenLanes(*this, *Known, Lanes, Count / Size))
    for (unsigned Part = 0; Part < Size; ++Part)
      Picks.push_back(Index < Lanes * Inputs.size()
                          ? Pick{int8_t(Index / Lanes),
                                 uint16_t(Index % Lanes * Size + Part)}
                          : Pick{Kind == MoveKind::ExtractLane ? Pick::Unknown
                                                               : Pick::Zero});
  return Picks;
}

Value *sourceOfBytes(Value *V) {
  while (isa<BitCastOperator>(V) || calls(V, RowId::ToSvbool))
    V = cast<User>(V)->getOperand(0);
  return V;
}

bool diesWithUser(Value *Input) {
  for (Value *Bare = sourceOfBytes(Input);
       isa<Instruction>(Input) && Input->hasOneUser();
       Input = cast<Instruction>(Input)->getOperand(0))
    if (Input == Bare)
      return true;
  return false;
}

Value *castBytes(IRBuilderBase &B, Value *V, Type *Ty) {
  if (!Ty->isIntOrIntVectorTy(1) || V->getType() == Ty)
    return B.CreateBitCast(V, Ty);
  Type *Svbool = shapeType('B', Ty);
  if (V->getType() != Svbool)
    V = buildOperation(B, {&row(RowId::ToSvbool), Svbool, {V}});
  return Ty == Svbool ? V
                      : buildOperation(B, {&row(RowId::FromSvbool), Ty, {V}});
}

/// The row of type \p Ty that does what \p S does, on \p Group lanes at once.
static const Row &rowFor(const Shuffle &S, Type *Ty, unsigned Group) {
  const Row *Found = find_if(rows(), [&](const Row &R) {
    return R.Moves.Kind == S.Kind && R.Moves.Group == Group &&
           R.Signed == S.Signed &&
           (R.Moves.Amount == S.Amount || !R.Moves.Control.empty()) &&
           R.accepts(Ty);
  });
  assert(Found != rows().end() && "no row moves lanes that way");
  return *Found;
}

Value *Shuffle::build(IRBuilderBase &B, Type *Ty) const {
  assert(Kind <= MoveKind::Mirror && "this kind of shuffle cannot be built");
  bool IsPredicate = Ty->isIntOrIntVectorTy(1);
  auto IntegerLanes = [&](unsigned Bytes) -> Type * {
    return vectorOf(B.getIntNTy(IsPredicate ? 1 : 8 * Bytes), 16 / Bytes);
  };
  bool KeepsType = Size == laneBytes(Ty) && Kind != MoveKind::Mirror &&
                   Kind != MoveKind::Unpack;
  Type *From = KeepsType ? Ty : IntegerLanes(Size);
  // A predicate's lanes may be moved in groups only as svbool_t.
  bool InGroups = IsPredicate && From != Ty && Kind != MoveKind::Unpack;
  if (InGroups)
    From = shapeType('B', Ty);
  Type *To = Kind == MoveKind::Unpack ? IntegerLanes(2 * Size) : From;
  unsigned Group = InGroups ? Size : 1;

  SmallVector<Value *, 4> Operands;
  for (Value *Input : Inputs)
    Operands.push_back(castBytes(
        B, Input,
        Input->getType()->isScalableTy() ? From : From->getScalarType()));
  if (Kind == MoveKind::Slide)
    Operands.push_back(B.getInt32(Amount / Size));
  if (Kind == MoveKind::Quadword)
    Operands.push_back(B.getInt64(Amount));
  Value *Moved =
      Kind == MoveKind::Reverse && Group == 1
          ? B.CreateVectorReverse(Operands.front())
          : buildOperation(B, {&rowFor(*this, To, Group), To, Operands});
  return castBytes(B, Moved, Ty);
}

} // namespace svefold
