#include "loops/Accumulator.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace svefold {

namespace {
/// How an operation updates a running value.
struct Update {
  RecurKind Kind = RecurKind::None;
  /// A bit for each data operand that may be the running value.
  unsigned Positions = 0;
};
constexpr unsigned First = 1, Either = 3, Third = 4;
} // namespace

static Update genericUpdate(const Instruction &I) {
  switch (I.getOpcode()) {
  case Instruction::Add:
    return {RecurKind::Add, Either};
  case Instruction::Sub:
    return {RecurKind::Add, First};
  case Instruction::Mul:
    return {RecurKind::Mul, Either};
  case Instruction::And:
    return {RecurKind::And, Either};
  case Instruction::Or:
    return {RecurKind::Or, Either};
  case Instruction::Xor:
    return {RecurKind::Xor, Either};
  case Instruction::FAdd:
    return {RecurKind::FAdd, Either};
  case Instruction::FSub:
    return {RecurKind::FAdd, First};
  case Instruction::FMul:
    return {RecurKind::FMul, Either};
  default:
    break;
  }
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  Intrinsic::ID Callee = Call ? Call->getIntrinsicID() : 0;
  if (Callee == Intrinsic::fma || Callee == Intrinsic::fmuladd)
    return {RecurKind::FAdd, Third};
  for (RecurKind Kind : {RecurKind::SMin, RecurKind::SMax, RecurKind::UMin,
                         RecurKind::UMax, RecurKind::FMin, RecurKind::FMax,
                         RecurKind::FMinimum, RecurKind::FMaximum})
    if (Callee == getMinMaxReductionIntrinsicOp(Kind))
      return {Kind, Either};
  return {};
}

/// \p Layout has a letter for each argument of a call, as in a Form.
static Update callUpdate(Accumulation Role, StringRef Layout) {
  Update How{Role.Kind};
  for (auto [Index, Letter] : enumerate(Layout.ltrim('p')))
    How.Positions |= unsigned(Role.Operands.contains(Letter)) << Index;
  return How;
}

static Update classify(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  if (const Form *F = Call ? formOf(*Call) : nullptr)
    return callUpdate(F->row().Accumulates, F->Layout);
  if (const OpaqueRow *R = Call ? opaqueRowOf(Call->getIntrinsicID()) : nullptr)
    return callUpdate(R->Accumulates,
                      R->Layout.empty() ? StringLiteral("abc") : R->Layout);
  return genericUpdate(I);
}

/// Checks that \p Link passes on the running value or updates it, and records
/// the kind of update.
static bool addLink(Accumulator &Acc, Instruction &Link, bool FreeExtremes,
                    function_ref<bool(Value *)> IsFull) {
  auto Carries = [&](Value *V) {
    return V == Acc.Phi || Acc.Links.contains(dyn_cast<Instruction>(V));
  };
  if (auto *Join = dyn_cast<PHINode>(&Link))
    return all_of(Join->incoming_values(), Carries);
  if (auto *Select = dyn_cast<SelectInst>(&Link))
    return !Carries(Select->getCondition()) &&
           Carries(Select->getTrueValue()) &&
           (Carries(Select->getFalseValue()) || IsFull(Select->getCondition()));

  Update How = classify(Link);
  if (How.Kind == RecurKind::None ||
      (Acc.Kind != RecurKind::None && Acc.Kind != How.Kind))
    return false;
  Acc.Kind = How.Kind;
  if (Link.getType()->isFPOrFPVectorTy()) {
    Acc.Flags &= Link.getFastMathFlags();
    if (!Acc.Flags.allowReassoc() &&
        !(FreeExtremes &&
          RecurrenceDescriptor::isMinMaxRecurrenceKind(Acc.Kind)))
      return false;
  }
  bool Predicated = isa<CallInst>(Link) && isPredicate(Link.getOperand(0));
  // Predicate logic zeroes its inactive lanes.
  if (isPredicate(&Link) && isa<CallInst>(Link) && !IsFull(Link.getOperand(0)))
    return false;
  unsigned Positions = 0;
  for (auto [Index, Operand] :
       enumerate(drop_begin(Link.operands(), Predicated)))
    Positions |= unsigned(Carries(Operand)) << Index;
  if (!isPowerOf2_32(Positions) || !(Positions & How.Positions))
    return false;
  // Inactive lanes come from the first operand.
  return !Predicated || Positions == First || IsFull(Link.getOperand(0));
}

std::optional<Accumulator>
matchAccumulator(PHINode &Phi, const Loop &L, bool FreeExtremes,
                 function_ref<bool(Value *)> IsFull) {
  if (!isa<ScalableVectorType>(Phi.getType()) ||
      Phi.getType()->getScalarType()->isBFloatTy())
    return std::nullopt;
  Accumulator Acc{&Phi, RecurKind::None, FastMathFlags::getFast(), {}};
  auto *Last =
      dyn_cast<Instruction>(Phi.getIncomingValueForBlock(L.getLoopLatch()));

  // Nothing but the next link may see a partial result.
  SmallVector<Instruction *> Work{&Phi};
  while (!Work.empty()) {
    Instruction *Carrier = Work.pop_back_val();
    for (User *U : Carrier->users()) {
      auto *Link = cast<Instruction>(U);
      if (Carrier == Last && (Link == &Phi || !L.contains(Link)))
        continue;
      if (!L.contains(Link) || Link->getType() != Phi.getType() ||
          (isa<PHINode>(Link) && Link->getParent() == L.getHeader()))
        return std::nullopt;
      if (Acc.Links.insert(Link))
        Work.push_back(Link);
    }
  }
  if (!Acc.Links.contains(Last) ||
      !all_of(Acc.Links,
              [&](Instruction *Link) {
                return addLink(Acc, *Link, FreeExtremes, IsFull);
              }) ||
      Acc.Kind == RecurKind::None)
    return std::nullopt;
  return Acc;
}

Value *Accumulator::neutral(Value *First) const {
  if (RecurrenceDescriptor::isMinMaxRecurrenceKind(Kind))
    return First;
  return ConstantExpr::getBinOpIdentity(RecurrenceDescriptor::getOpcode(Kind),
                                        First->getType(), false,
                                        Flags.noSignedZeros());
}

Value *Accumulator::merge(IRBuilderBase &B, Value *X, Value *Y) const {
  IRBuilderBase::FastMathFlagGuard Restore(B);
  B.setFastMathFlags(Flags);
  // Unlike the instructions, `maxnum` and `minnum` may pick either zero.
  if ((Kind == RecurKind::FMin || Kind == RecurKind::FMax) &&
      row(RowId::FMaxNm).accepts(X->getType()))
    return buildOperation(
        B, {&row(Kind == RecurKind::FMin ? RowId::FMinNm : RowId::FMaxNm),
            X->getType(),
            {X, Y}});
  if (RecurrenceDescriptor::isMinMaxRecurrenceKind(Kind))
    return B.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(Kind), X, Y);
  return B.CreateBinOp(
      Instruction::BinaryOps(RecurrenceDescriptor::getOpcode(Kind)), X, Y);
}

} // namespace svefold
