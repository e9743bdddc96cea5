// Describes an instruction as a shuffle, by what its row says that it moves.

#include "combine/permute/Shuffle.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Masks.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// Whole registers, predicates, 128-bit fixed vectors and scalar lanes.
static bool hasBytes(const Type *Ty) {
  if (Ty->isIntOrIntVectorTy(1))
    return is_contained({2U, 4U, 8U, 16U}, lanesPerGranule(Ty));
  return is_contained({8U, 16U, 32U, 64U}, Ty->getScalarSizeInBits()) &&
         (!Ty->isVectorTy() ||
          Ty->getPrimitiveSizeInBits().getKnownMinValue() == 128);
}

/// Makes \p S move \p Count bytes from \p From to \p To in each lane.
static Shuffle withField(Shuffle S, unsigned From, unsigned To,
                         unsigned Count) {
  for (unsigned Byte = To; Byte < S.Size; ++Byte)
    if (Byte < To + Count)
      S.Within[Byte] = {0, uint16_t(From + Byte - To)};
    else if (S.Signed)
      S.Within[Byte] = {0, uint16_t(From + Count - 1), true};
  return S;
}

/// Completes \p S, whose row has an operand that must be the constant \p Bits.
static std::optional<Shuffle> withConstant(Shuffle S, uint64_t Bits) {
  unsigned Size = S.Size, Bytes = Bits / 8;
  switch (S.Kind) {
  case MoveKind::Slide:
    S.Amount = Bits * Size;
    return S;
  case MoveKind::Quadword:
    // The instruction doubles the index, which may wrap.
    S.Amount = Bits;
    return isUInt<32>(Bits) ? std::optional(S) : std::nullopt;
  case MoveKind::Widen:
    return Bits ? std::nullopt
                : std::optional(withField(S, S.Amount * Size / 2, 0, Size / 2));
  case MoveKind::Mask:
    S = withField(S, 0, 0, Size);
    for (unsigned Byte = 0; Byte < Size; ++Byte)
      if (uint8_t Kept = Bits >> 8 * Byte; Kept != 0xff)
        S.Within[Byte].Input = Kept ? Pick::Unknown : Pick::Zero;
    return S;
  case MoveKind::ShiftLeft:
  case MoveKind::ShiftRight:
    if (Bits % 8 || Bits >= 8 * Size)
      return std::nullopt;
    return S.Kind == MoveKind::ShiftLeft ? withField(S, 0, Bytes, Size - Bytes)
                                         : withField(S, Bytes, 0, Size - Bytes);
  default:
    llvm_unreachable("this kind takes no constant");
  }
}

static std::optional<Shuffle> matchRow(Instruction &I, unsigned Size) {
  if (const Row *Called = calledRow(&I);
      Called && Called->Moves.Kind == MoveKind::None)
    return std::nullopt;
  std::optional<Operation> Op = matchOperation(&I);
  if (!Op || Op->Predicate || Op->Kind->Moves.Kind == MoveKind::None)
    return std::nullopt;
  const Movement &Moves = Op->Kind->Moves;
  Shuffle S{Moves.Kind, Size * Moves.Group, {}, Moves.Amount, Op->Kind->Signed};
  for (char Letter : Moves.Inputs)
    S.Inputs.push_back(Op->Operands[Letter - 'a']);
  if (S.Kind == MoveKind::Unpack)
    S.Size /= 2;
  if (S.Kind == MoveKind::Extend)
    return withField(S, 0, 0, S.Amount);
  if (Moves.Control.empty())
    return S;

  Value *Control = Op->Operands[Moves.Control.front() - 'a'];
  if (S.Kind < MoveKind::Lookup) {
    Lane Bits = splatBits(Control);
    return Bits ? withConstant(S, *Bits) : std::nullopt;
  }
  S.Control = Control;
  return S.Kind != MoveKind::Blend || isKnown(Control) ? std::optional(S)
                                                       : std::nullopt;
}

static std::optional<Shuffle> matchInsert(IntrinsicInst &Insert,
                                          unsigned Size) {
  Value *Into = Insert.getArgOperand(0), *Part = Insert.getArgOperand(1), *Low;
  Lane Position = splatBits(Insert.getArgOperand(2));
  // InstCombine writes uzp1 of two widened predicates as their concatenation.
  if (Insert.getType()->isIntOrIntVectorTy(1) &&
      match(Into, m_Intrinsic<Intrinsic::vector_insert>(m_Value(), m_Value(Low),
                                                        m_Zero()))) {
    if (laneBytes(Low->getType()) == 2 * Size &&
        Low->getType() == Part->getType() && Position == 8 / Size)
      return Shuffle{MoveKind::Unzip, Size, {Low, Part}};
  } else if (isa<UndefValue>(Into) && Position == 0U &&
             isa<FixedVectorType>(Part->getType())) {
    return Shuffle{MoveKind::Cast, Size, {Part}};
  }
  return std::nullopt;
}

static std::optional<Shuffle> matchInstruction(Instruction &I) {
  unsigned Size = laneBytes(I.getType());
  if (isa<BitCastInst>(I) && !I.getType()->isIntOrIntVectorTy(1) &&
      !I.getOperand(0)->getType()->isIntOrIntVectorTy(1))
    return Shuffle{MoveKind::Cast, Size, {I.getOperand(0)}};
  if (isa<ExtractElementInst>(I) && I.getOperand(0)->getType()->isScalableTy())
    return Shuffle{MoveKind::ExtractLane, Size, {I.getOperand(0)}, 0, false,
                   I.getOperand(1)};
  if (isa<ShuffleVectorInst>(I))
    if (Value *Scalar = getSplatValue(&I))
      return Shuffle{MoveKind::Splat, Size, {Scalar}};
  if (!I.getType()->isScalableTy() && !isPermute(&I))
    return std::nullopt;
  if (Value *Source; match(&I, m_VecReverse(m_Value(Source))))
    return Shuffle{MoveKind::Reverse, Size, {Source}};
  if (match(&I, m_Intrinsic<Intrinsic::vector_insert>()))
    return matchInsert(cast<IntrinsicInst>(I), Size);
  return matchRow(I, Size);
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
  Intrinsic::ID Callee = Call->getIntrinsicID();
  const Form *F = formOf(Callee);
  if (!F)
    return Callee == Intrinsic::vector_reverse ||
           Callee == Intrinsic::vector_insert;
  MoveKind Kind = F->row().Moves.Kind;
  return Kind != MoveKind::None && Kind != MoveKind::Blend &&
         (Kind < MoveKind::Mirror || Kind >= MoveKind::Lookup);
}

} // namespace svefold
