// Counts the instructions and constants that operations take, by their rows.

#include "intrinsics/analysis/Cost.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// The shortest pattern that repeats to make \p Bits.
static APInt repeatingUnit(APInt Bits, unsigned Shortest) {
  while (Bits.getBitWidth() > Shortest && Bits.isSplat(Bits.getBitWidth() / 2))
    Bits = Bits.trunc(Bits.getBitWidth() / 2);
  return Bits;
}

/// A rotated run of ones, repeated.
static bool isLogicalImmediate(const APInt &Bits) {
  APInt Unit = repeatingUnit(Bits, 2);
  return (Unit ^ Unit.rotl(1)).popcount() == 2;
}

static bool isShiftedByte(const APInt &Bits) {
  return Bits.isIntN(8) || (Bits.isIntN(16) && Bits.countr_zero() >= 8);
}

static bool isImmediate(const Row &R, Value *V) {
  const APFloat *Real;
  if (match(V, m_APFloat(Real))) {
    auto IsOneOf = [&](double A, double B) {
      return Real->isExactlyValue(A) || Real->isExactlyValue(B);
    };
    return R.Immediate == ImmediateKind::HalfOrOne   ? IsOneOf(0.5, 1)
           : R.Immediate == ImmediateKind::HalfOrTwo ? IsOneOf(0.5, 2)
           : R.Immediate == ImmediateKind::ZeroOrOne
               ? IsOneOf(0, 1)
               : R.Immediate == ImmediateKind::Zero && Real->isPosZero();
  }
  const APInt *Bits;
  if (!match(V, m_APInt(Bits)))
    return false;
  switch (R.Immediate) {
  case ImmediateKind::AddSub:
    return isShiftedByte(*Bits) || isShiftedByte(-*Bits);
  case ImmediateKind::Unsigned8Shifted:
    return isShiftedByte(*Bits) || (R.Signed && isShiftedByte(-*Bits));
  case ImmediateKind::Signed8:
    return Bits->isSignedIntN(8);
  case ImmediateKind::Byte:
    return R.Signed ? Bits->isSignedIntN(8) : Bits->isIntN(8);
  case ImmediateKind::Logical:
    return isLogicalImmediate(*Bits);
  case ImmediateKind::Shift:
    return Bits->ult(Bits->getBitWidth());
  case ImmediateKind::Signed5:
    return Bits->isSignedIntN(5);
  case ImmediateKind::Unsigned7:
    return Bits->isIntN(7);
  default:
    return false;
  }
}

std::optional<unsigned> immediateOperand(const Operation &Op) {
  const Row &R = *Op.Kind;
  if (R.Immediate == ImmediateKind::None)
    return std::nullopt;
  bool IsCompare = R.isCompare();
  // Most integer immediates exist only without a predicate.
  if (Op.Inactive && Op.Ty->isIntOrIntVectorTy() && !IsCompare &&
      R.Immediate != ImmediateKind::Shift)
    return std::nullopt;
  if (isImmediate(R, Op.Operands[1]))
    return 1;
  bool Reverses =
      R.Commutes || IsCompare || Op.is(RowId::Sub) || Op.is(RowId::FSub);
  if (Reverses && Op.Inactive != Op.Operands[0] &&
      isImmediate(R, Op.Operands[0]))
    return 0;
  return std::nullopt;
}

bool needsPredicate(const Operation &Op, const Target &T) {
  if (all_of(Op.Kind->Forms,
             [](const Form &F) { return F.Inactive == InactiveLanes::None; }))
    return false;
  if (Op.Inactive || Op.Kind->isCompare())
    return true;
  if (immediateOperand(Op))
    return Op.Ty->isFPOrFPVectorTy();
  return !T.has(Op.Kind->Unpredicated);
}

unsigned materialisationCost(const Constant &C) {
  if (const auto *Cast = dyn_cast<BitCastOperator>(&C))
    return materialisationCost(*cast<Constant>(Cast->getOperand(0)));
  Lane Value = splatBits(&C);
  if (!Value)
    return isa<UndefValue>(C) ? 0 : 4;
  APInt Bits(C.getType()->getScalarSizeInBits(), *Value);
  if (Bits.isZero() || Bits.isAllOnes() || Bits.isSignedIntN(8) ||
      (Bits.isSignedIntN(16) && Bits.countr_zero() >= 8) ||
      isLogicalImmediate(Bits))
    return 1;
  // fmov has four bits of fraction and three of exponent.
  const APFloat *Real;
  if (match(&C, m_APFloat(Real)) && Real->isNormal() && ilogb(*Real) >= -3 &&
      ilogb(*Real) <= 4 &&
      Bits.countr_zero() + 5 >=
          APFloat::semanticsPrecision(Real->getSemantics()))
    return 1;
  unsigned Set = 0, Clear = 0;
  for (unsigned At = 0; At < Bits.getBitWidth(); At += 16) {
    uint64_t Part = *Value >> At & 0xffff;
    Set += Part != 0;
    Clear += Part != 0xffff;
  }
  return 1 + std::min(Set, Clear);
}

bool widensFreely(Value *P) {
  if (matchOperation(P, RowId::PUnpkLo) || matchOperation(P, RowId::PUnpkHi))
    return false;
  if (const Row *Called = calledRow(P); Called && Called->isCompare())
    return true;
  return isa<Constant>(P) ||
         (isa<CallInst>(P) && !matchOperation(P, RowId::FromSvbool) &&
          P->getType() != cast<CallInst>(P)->getArgOperand(0)->getType()) ||
         matchComparison(P);
}

/// Whether \p I becomes part of the instruction that makes or uses its value.
static bool isAbsorbed(const Instruction &I) {
  auto Loaded =
      m_CombineOr(m_Load(m_Value()), m_Intrinsic<Intrinsic::masked_load>());
  if (const auto *GEP = dyn_cast<GetElementPtrInst>(&I))
    return GEP->hasAllConstantIndices();
  if (isa<ExtractElementInst>(I))
    return !I.use_empty() && all_of(I.users(), IsaPred<InsertElementInst>);
  return match(&I, m_ZExtOrSExt(Loaded)) ||
         match(&I, m_Intrinsic<Intrinsic::vector_insert>(m_Undef(), m_Value(),
                                                         m_Zero()));
}

bool costsNothing(const Instruction &I) {
  return isa<BitCastInst, TruncInst, InsertElementInst, FreezeInst, PHINode,
             ExtractValueInst, InsertValueInst>(I);
}

static unsigned genericWork(const Instruction &I) {
  if (costsNothing(I) || match(&I, m_VScale()) || isAbsorbed(I))
    return 0;
  if (I.isIntDivRem() || I.getOpcode() == Instruction::FDiv)
    return 10;
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    if (Call->getIntrinsicID() == Intrinsic::masked_gather ||
        Call->getIntrinsicID() == Intrinsic::masked_scatter)
      return 8;
  // Two shifts and their join; two compares and their moves.
  if (I.getType()->isVectorTy() &&
      (isa<CmpIntrinsic>(I) ||
       (match(&I, m_FShl(m_Value(), m_Value(), m_Value())) &&
        I.getOperand(0) != I.getOperand(1))))
    return isa<CmpIntrinsic>(I) ? 4 : 3;
  // Scalars compare and then select.
  return I.mayReadFromMemory() || isa<MinMaxIntrinsic>(I) ? 2 : 1;
}

/// Whether \p V, which is part of \p Code, accumulates into \p Kept and has no
/// merging form, so that keeping the old value takes a copy.
static bool overwrites(Value *V, Value *Kept, ArrayRef<Instruction *> Code) {
  std::optional<Operation> Op =
      is_contained(Code, V) ? matchOperation(V) : std::nullopt;
  return Op && Op->IsCall && Op->Operands.size() > 2 &&
         Op->Operands[0] == Kept &&
         Op->Kind->Forms.front().Inactive == InactiveLanes::None;
}

Cost costOf(ArrayRef<Instruction *> Code, const Target &T) {
  Cost Total;
  SmallPtrSet<const Constant *, 4> Constants;
  auto Need = [&](Value *V) {
    auto *C = dyn_cast_or_null<Constant>(V);
    if (C && C->getType()->isVectorTy() && Constants.insert(C).second)
      Total.Setup += materialisationCost(*C);
    else if (C && C->getType()->isPointerTy() && !isa<Function>(C) &&
             Constants.insert(C).second)
      Total.Setup += 2;
  };
  for (Instruction *I : Code) {
    std::optional<Operation> Op = matchOperation(I);
    if (!Op) {
      Total.Work += genericWork(*I);
      // A load zeroes its inactive lanes itself.
      if (match(I, m_Intrinsic<Intrinsic::masked_load>(m_Value(), m_Value(),
                                                       m_Zero())))
        Need(I->getOperand(0));
      else if (!isa<ShuffleVectorInst>(I) &&
               !I->getType()->isIntOrIntVectorTy(1))
        for_each(I->operands(), Need);
      continue;
    }
    // A quadword that is loaded and then repeated is one ld1rq.
    if (Op->is(RowId::DupQLane) &&
        match(Op->Operands[0], m_Intrinsic<Intrinsic::vector_insert>(
                                   m_Undef(), m_Load(m_Value()))))
      continue;
    Total.Work += Op->Kind->Cost;
    if (Op->is(RowId::ToSvbool) && !widensFreely(Op->Operands[0]))
      Total += {1, 1};
    if (Op->is(RowId::ToSvbool) || Op->is(RowId::FromSvbool))
      continue;
    if (!Op->Predicate && needsPredicate(*Op, T))
      Need(Constant::getAllOnesValue(shapeType('P', Op->Ty)));
    std::optional<unsigned> Immediate = immediateOperand(*Op);
    // A scalar past the immediates takes moves, though none into a vector.
    if (Op->is(RowId::Index))
      for (Value *Scalar : Op->Operands)
        if (auto *C = dyn_cast<ConstantInt>(Scalar);
            C && !C->getValue().isSignedIntN(5))
          Total.Setup += std::max(2U, materialisationCost(*C)) - 1;
    if (Op->is(RowId::Sel) &&
        overwrites(Op->Operands[1], Op->Operands[2], Code))
      ++Total.Work;
    // A select of a small constant is a predicated move.
    const APInt *Small;
    if (Op->is(RowId::Sel) && match(Op->Operands[1], m_APInt(Small)) &&
        Small->isSignedIntN(8)) {
      Immediate = 1;
      if (match(Op->Operands[2], m_Zero()))
        Op->Operands.pop_back();
    }
    for (auto [Index, Operand] : enumerate(Op->Operands))
      if (Index != Immediate)
        Need(Operand);
    if (!Op->Ty->isIntOrIntVectorTy(1))
      Need(Op->Inactive);
  }
  return Total;
}

} // namespace svefold
