#include "combine/permute/Shuffle.h"
#include "intrinsics/Operation.h"
#include "intrinsics/StandIns.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::Intrinsic;
using namespace llvm::PatternMatch;

namespace svefold {

namespace {
/// A permute of vectors and typed predicates, and its forms on svbool_t.
struct Permute {
  Shuffle::ShuffleKind Kind;
  unsigned Amount;
  /// The typed form, then those that move 2, 4 and 8 bits at once.
  std::array<ID, 4> Forms;
};
} // namespace

#define ON_SVBOOL(Name)                                                        \
  aarch64_sve_##Name##_b16, aarch64_sve_##Name##_b32, aarch64_sve_##Name##_b64
static constexpr Permute Permutes[] = {
    {Shuffle::Zip, 0, {aarch64_sve_zip1, ON_SVBOOL(zip1)}},
    {Shuffle::Zip, 1, {aarch64_sve_zip2, ON_SVBOOL(zip2)}},
    {Shuffle::Unzip, 0, {aarch64_sve_uzp1, ON_SVBOOL(uzp1)}},
    {Shuffle::Unzip, 1, {aarch64_sve_uzp2, ON_SVBOOL(uzp2)}},
    {Shuffle::Transpose, 0, {aarch64_sve_trn1, ON_SVBOOL(trn1)}},
    {Shuffle::Transpose, 1, {aarch64_sve_trn2, ON_SVBOOL(trn2)}},
    {Shuffle::Reverse, 0, {vector_reverse, ON_SVBOOL(rev)}},
};
#undef ON_SVBOOL

/// Unsigned, signed and of predicates; for each, the low and the high half.
static constexpr ID Unpacks[] = {aarch64_sve_uunpklo, aarch64_sve_uunpkhi,
                                 aarch64_sve_sunpklo, aarch64_sve_sunpkhi,
                                 aarch64_sve_punpklo, aarch64_sve_punpkhi};

unsigned laneBytes(const Type *Ty) {
  unsigned Lanes = lanesPerGranule(Ty);
  return Lanes ? 16 / Lanes : Ty->getScalarSizeInBits() / 8;
}

/// Whole registers, predicates, 128-bit fixed vectors and scalar lanes.
static bool hasBytes(const Type *Ty) {
  if (Ty->isIntOrIntVectorTy(1))
    return is_contained({2U, 4U, 8U, 16U}, lanesPerGranule(Ty));
  return is_contained({8U, 16U, 32U, 64U}, Ty->getScalarSizeInBits()) &&
         (!Ty->isVectorTy() ||
          Ty->getPrimitiveSizeInBits().getKnownMinValue() == 128);
}

/// In each lane of \p Size bytes, \p Count bytes move from \p From to \p To.
static Shuffle field(Value *V, unsigned Size, unsigned From, unsigned To,
                     unsigned Count, bool Signed = false) {
  Shuffle S{Shuffle::WithinLane, Size, {V}};
  for (unsigned Byte = To; Byte < Size; ++Byte)
    if (Byte < To + Count)
      S.Within[Byte] = {0, uint16_t(From + Byte - To)};
    else if (Signed)
      S.Within[Byte] = {0, uint16_t(From + Count - 1), true};
  return S;
}

/// Selects, and masks and shifts of whole bytes.
static std::optional<Shuffle> matchLaneWise(Value *V, unsigned Size) {
  if (auto *Call = dyn_cast<CallBase>(V))
    if (const Form *F = formOf(*Call);
        F && !is_contained({RowId::Dup, RowId::Sel, RowId::RevB, RowId::And,
                            RowId::Lsl, RowId::Lsr, RowId::Asr},
                           F->Of))
      return std::nullopt;
  std::optional<Operation> Op = matchOperation(V);
  if (!Op || Op->Predicate)
    return std::nullopt;
  if (Op->is(RowId::Dup))
    return Shuffle{Shuffle::Splat, Size, {Op->Operands[0]}};
  if (Op->is(RowId::Sel) && isKnown(Op->Operands[0]))
    return Shuffle{
        Shuffle::Select, Size,           {Op->Operands[1], Op->Operands[2]}, 0,
        false,           Op->Operands[0]};
  if (Op->is(RowId::RevB) && Size > 1)
    return Shuffle{Shuffle::Mirror, Size, {Op->Operands[0]}, 1};
  Lane Bits = Op->Operands.size() == 2 ? splatBits(Op->Operands[1]) : Lane();
  if (!Bits || !isPacked(Op->Ty))
    return std::nullopt;
  Value *Input = Op->Operands[0];
  if (Op->is(RowId::And)) {
    Shuffle S = field(Input, Size, 0, 0, Size);
    for (unsigned Byte = 0; Byte < Size && Byte < S.Within.size(); ++Byte) {
      uint8_t Kept = *Bits >> 8 * Byte;
      if (Kept != 0xff)
        S.Within[Byte].Input = Kept ? Pick::Unknown : Pick::Zero;
    }
    return S;
  }
  unsigned Bytes = *Bits / 8;
  if (*Bits % 8 || *Bits >= 8 * Size)
    return std::nullopt;
  if (Op->is(RowId::Lsl))
    return field(Input, Size, 0, Bytes, Size - Bytes);
  if (Op->is(RowId::Lsr) || Op->is(RowId::Asr))
    return field(Input, Size, Bytes, 0, Size - Bytes, Op->is(RowId::Asr));
  return std::nullopt;
}

static std::optional<Shuffle> matchCall(IntrinsicInst &Call, unsigned Size) {
  auto Arg = [&](unsigned Index) { return Call.getArgOperand(Index); };
  auto Controlled = [&](Shuffle::ShuffleKind Kind, unsigned Control,
                        SmallVector<Value *, 2> Inputs) {
    return Shuffle{Kind, Size, std::move(Inputs), 0, false, Arg(Control)};
  };
  auto If = [](bool Holds, Shuffle S) {
    return Holds ? std::optional(std::move(S)) : std::nullopt;
  };
  auto Extension = [&](unsigned Bytes, bool Signed) {
    return If(splatBits(Arg(1)) == 1U && Bytes < Size,
              field(Arg(2), Size, 0, 0, Bytes, Signed));
  };
  auto Widening = [&](bool Top, bool Signed) {
    return If(splatBits(Arg(1)) == 0U,
              field(Arg(0), Size, Top * Size / 2, 0, Size / 2, Signed));
  };

  ID Id = Call.getIntrinsicID();
  // clang-format off
  switch (Id) {
  case aarch64_sve_ext:
    return Shuffle{Shuffle::Slide, Size, {Arg(0), Arg(1)}, *splatBits(Arg(2)) * Size};
  case aarch64_sve_dupq_lane: {
    // The instruction doubles the index, which may wrap.
    uint64_t Index = splatBits(Arg(1)).value_or(UINT64_MAX);
    return If(isUInt<32>(Index), {Shuffle::Quadword, Size, {Arg(0)}, Index});
  }
  case aarch64_sve_insr: return Shuffle{Shuffle::Insert, Size, {Arg(0), Arg(1)}};
  case aarch64_sve_convert_to_svbool: return Shuffle{Shuffle::Cast, Size, {Arg(0)}};
  case aarch64_sve_convert_from_svbool: return field(Arg(0), Size, 0, 0, 1);
  case vector_insert:
    // InstCombine writes uzp1 of two widened predicates as their concatenation.
    if (Value *Low; Call.getType()->isIntOrIntVectorTy(1) &&
        match(Arg(0), m_Intrinsic<vector_insert>(m_Value(), m_Value(Low), m_Zero())))
      return If(laneBytes(Low->getType()) == 2 * Size && Low->getType() == Arg(1)->getType() &&
                splatBits(Arg(2)) == 8 / Size, {Shuffle::Unzip, Size, {Low, Arg(1)}});
    return If(isa<UndefValue>(Arg(0)) && splatBits(Arg(2)) == 0U &&
              isa<FixedVectorType>(Arg(1)->getType()), {Shuffle::Cast, Size, {Arg(1)}});
  case aarch64_sve_uxtb: return Extension(1, false);
  case aarch64_sve_uxth: return Extension(2, false);
  case aarch64_sve_uxtw: return Extension(4, false);
  case aarch64_sve_sxtb: return Extension(1, true);
  case aarch64_sve_sxth: return Extension(2, true);
  case aarch64_sve_sxtw: return Extension(4, true);
  case aarch64_sve_ushllb: return Widening(false, false);
  case aarch64_sve_ushllt: return Widening(true, false);
  case aarch64_sve_sshllb: return Widening(false, true);
  case aarch64_sve_sshllt: return Widening(true, true);
  case aarch64_sve_revh: return If(splatBits(Arg(1)) == 1U, {Shuffle::Mirror, Size, {Arg(2)}, 2});
  case aarch64_sve_revw: return If(splatBits(Arg(1)) == 1U, {Shuffle::Mirror, Size, {Arg(2)}, 4});
  case aarch64_sve_tbl: return Controlled(Shuffle::Lookup, 1, {Arg(0)});
  case aarch64_sve_tbl2: return Controlled(Shuffle::Lookup, 2, {Arg(0), Arg(1)});
  case aarch64_sve_tbx: return Controlled(Shuffle::LookupElse, 2, {Arg(1), Arg(0)});
  case aarch64_sve_splice: return Controlled(Shuffle::Splice, 0, {Arg(1), Arg(2)});
  case aarch64_sve_compact: return Controlled(Shuffle::Compact, 0, {Arg(1)});
  case aarch64_sve_lasta: return Controlled(Shuffle::LastA, 0, {Arg(1)});
  case aarch64_sve_lastb: return Controlled(Shuffle::LastB, 0, {Arg(1)});
  case aarch64_sve_clasta: case aarch64_sve_clasta_n:
    return Controlled(Shuffle::LastA, 0, {Arg(2), Arg(1)});
  case aarch64_sve_clastb: case aarch64_sve_clastb_n:
    return Controlled(Shuffle::LastB, 0, {Arg(2), Arg(1)});
  default: break;
  }
  // clang-format on
  if (size_t At = find(Unpacks, Id) - Unpacks; At < std::size(Unpacks))
    return Shuffle{Shuffle::Unpack, Size / 2, {Arg(0)}, At % 2, At / 2 == 1};
  for (const Permute &P : Permutes)
    for (unsigned At = 0; At < P.Forms.size(); ++At)
      if (P.Forms[At] == Id)
        return Shuffle{P.Kind, Size << At, SmallVector<Value *, 2>(Call.args()),
                       P.Amount};
  return matchLaneWise(&Call, Size);
}

static std::optional<Shuffle> matchInstruction(Instruction &I) {
  unsigned Size = laneBytes(I.getType());
  if (isa<BitCastInst>(I) && !I.getType()->isIntOrIntVectorTy(1) &&
      !I.getOperand(0)->getType()->isIntOrIntVectorTy(1))
    return Shuffle{Shuffle::Cast, Size, {I.getOperand(0)}};
  if (isa<ExtractElementInst>(I) && I.getOperand(0)->getType()->isScalableTy())
    return Shuffle{Shuffle::ExtractLane, Size, {I.getOperand(0)}, 0, false,
                   I.getOperand(1)};
  if (isa<ShuffleVectorInst>(I))
    if (Value *Scalar = getSplatValue(&I))
      return Shuffle{Shuffle::Splat, Size, {Scalar}};
  if (!I.getType()->isScalableTy() && !isPermute(&I))
    return std::nullopt;
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call ? matchCall(*Call, Size) : matchLaneWise(&I, Size);
}

std::optional<Shuffle> matchShuffle(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !hasBytes(I->getType()))
    return std::nullopt;
  std::optional<Shuffle> S = matchInstruction(*I);
  return S && all_of(S->Inputs,
                     [](Value *In) { return hasBytes(In->getType()); })
             ? S
             : std::nullopt;
}

bool isPermute(const Value *V) {
  const auto *Call = dyn_cast<IntrinsicInst>(V);
  if (!Call)
    return isa<ExtractElementInst>(V);
  ID Id = Call->getIntrinsicID();
  const Form *F = formOf(Id);
  return F ? F->row().Topic == row(RowId::Zip1).Topic
           : Id == vector_reverse || Id == vector_insert;
}

Pick Shuffle::pick(unsigned Byte, unsigned Length) const {
  unsigned Log = Log2_32(Size), Lane = Byte >> Log, Part = Byte & (Size - 1),
           Lanes = Length >> Log;
  // A lane of the inputs, laid end to end.
  auto From = [&](unsigned Index) {
    return Pick{Index >= Lanes, uint16_t((Index & (Lanes - 1)) * Size + Part)};
  };
  switch (Kind) {
  case Zip:
    return From(Lane % 2 * Lanes + Amount * Lanes / 2 + Lane / 2);
  case Unzip:
    return From(2 * Lane + Amount);
  case Transpose:
    return From(Lane % 2 * Lanes + Lane / 2 * 2 + Amount);
  case Unpack: {
    Pick Low = From(Amount * Lanes / 2 + Lane / 2);
    if (Lane % 2 == 0)
      return Low;
    return Signed ? Pick{0, uint16_t(Low.Byte | (Size - 1)), true} : Pick();
  }
  case Reverse:
    return From(Lanes - 1 - Lane);
  case Slide:
    return From(Lane + (Amount < Length ? Amount / Size : 0));
  case Quadword:
    return 16 * Amount < Length ? Pick{0, uint16_t(16 * Amount + Byte % 16)}
                                : Pick();
  case Insert:
    return From(Lane ? Lane - 1 : Lanes);
  case Mirror:
    return {0, uint16_t(Byte ^ (Size - Amount))};
  case Splat:
    return From(0);
  case Cast:
    return Byte < 16 || Inputs[0]->getType()->isScalableTy()
               ? Pick{0, uint16_t(Byte)}
               : Pick{Pick::Unknown};
  case WithinLane: {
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
    case Shuffle::LookupElse:
      return Given < Lanes ? Given : Lanes + I;
    case Shuffle::Splice:
      return I < Span ? Active.front() + I : Lanes + I - Span;
    case Shuffle::Compact:
      return I < Active.size() ? Active[I] : Lanes;
    case Shuffle::Select:
      return Given ? I : Lanes + I;
    case Shuffle::LastA:
    case Shuffle::LastB:
      if (Active.empty() && S.Inputs.size() == 2)
        return Lanes + I;
      return (End + Lanes - (S.Kind == Shuffle::LastB)) % Lanes;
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
      Picks.push_back(
          Index < Lanes * Inputs.size()
              ? Pick{int8_t(Index / Lanes),
                     uint16_t(Index % Lanes * Size + Part)}
              : Pick{Kind == ExtractLane ? Pick::Unknown : Pick::Zero});
  return Picks;
}

Value *sourceOfBytes(Value *V) {
  while (match(V, m_BitCast(m_Value(V))) ||
         match(V, m_Intrinsic<aarch64_sve_convert_to_svbool>(m_Value(V))))
    ;
  return V;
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

Value *Shuffle::build(IRBuilderBase &B, Type *Ty) const {
  bool IsPredicate = Ty->isIntOrIntVectorTy(1);
  auto WithLanesOf = [&](unsigned Bytes) -> Type * {
    if (Bytes == laneBytes(Ty))
      return Ty;
    return vectorOf(B.getIntNTy(IsPredicate ? 1 : 8 * Bytes), 16 / Bytes);
  };
  Type *From = WithLanesOf(Size), *To = From;
  ID Callee = Kind == Slide      ? aarch64_sve_ext
              : Kind == Quadword ? aarch64_sve_dupq_lane
                                 : aarch64_sve_insr;
  if (Kind == Unpack) {
    Callee = Unpacks[2 * (IsPredicate ? 2 : Signed) + Amount];
    From = vectorOf(B.getIntNTy(IsPredicate ? 1 : 8 * Size), 16 / Size);
    To = vectorOf(B.getIntNTy(IsPredicate ? 1 : 16 * Size), 8 / Size);
  }
  for (const Permute &P : Permutes)
    if (P.Kind == Kind && P.Amount == Amount) {
      // A predicate's lanes may be moved in groups only as svbool_t.
      bool InGroups = IsPredicate && From != Ty;
      Callee = P.Forms[InGroups ? Log2_32(Size) : 0];
      if (InGroups)
        From = To = shapeType('B', Ty);
    }
  SmallVector<Value *, 3> Args;
  if (Kind == Mirror) {
    Callee = Amount == 1   ? aarch64_sve_revb
             : Amount == 2 ? aarch64_sve_revh
                           : aarch64_sve_revw;
    From = To = VectorType::getInteger(cast<VectorType>(From));
    Args = {UndefValue::get(From), maskOrAll(nullptr, From)};
  }
  for (Value *Input : Inputs)
    Args.push_back(castBytes(
        B, Input,
        Input->getType()->isScalableTy() ? From : From->getScalarType()));
  if (Kind == Slide)
    Args.push_back(B.getInt32(Amount / Size));
  if (Kind == Quadword)
    Args.push_back(B.getInt64(Amount));
  return castBytes(B, B.CreateIntrinsic(To, Callee, Args), Ty);
}

} // namespace svefold
