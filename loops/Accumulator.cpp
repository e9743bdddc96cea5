#include "loops/Accumulator.h"
#include "intrinsics/Names.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/ADT/StringSwitch.h"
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

/// The name of the SVE instruction that does what \p I does.
static StringRef operationName(const Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call)
    return I.getOpcodeName();
  switch (Call->getIntrinsicID()) {
  case Intrinsic::fma:
  case Intrinsic::fmuladd:
    return "fmad";
  case Intrinsic::minnum:
    return "fminnm";
  case Intrinsic::maxnum:
    return "fmaxnm";
  case Intrinsic::minimum:
    return "fmin";
  case Intrinsic::maximum:
    return "fmax";
  default:
    if (isa<MinMaxIntrinsic>(Call))
      return Intrinsic::getBaseName(Call->getIntrinsicID()).split('.').second;
    return sveMnemonic(Call);
  }
}

static Update classify(const Instruction &I) {
  return StringSwitch<Update>(operationName(I))
      .Case("add", {RecurKind::Add, Either})
      .Cases({"sub",    "mla",    "mls",    "sdot",   "udot",   "usdot",
              "sudot",  "cdot",   "cmla",   "smmla",  "ummla",  "usmmla",
              "saba",   "uaba",   "sabalb", "sabalt", "uabalb", "uabalt",
              "sadalp", "uadalp", "saddwb", "saddwt", "uaddwb", "uaddwt",
              "ssubwb", "ssubwt", "usubwb", "usubwt", "smlalb", "smlalt",
              "umlalb", "umlalt", "smlslb", "smlslt", "umlslb", "umlslt",
              "ssra",   "usra",   "srsra",  "ursra"},
             {RecurKind::Add, First})
      .Cases({"mad", "msb"}, {RecurKind::Add, Third})
      .Case("mul", {RecurKind::Mul, Either})
      .Case("and", {RecurKind::And, Either})
      .Case("bic", {RecurKind::And, First})
      .Cases({"or", "orr"}, {RecurKind::Or, Either})
      .Cases({"xor", "eor"}, {RecurKind::Xor, Either})
      .Case("eor3", {RecurKind::Xor, Either | Third})
      .Case("bcax", {RecurKind::Xor, First})
      .Case("smin", {RecurKind::SMin, Either})
      .Case("smax", {RecurKind::SMax, Either})
      .Case("umin", {RecurKind::UMin, Either})
      .Case("umax", {RecurKind::UMax, Either})
      .Case("fadd", {RecurKind::FAdd, Either})
      .Cases({"fsub", "fmla", "fmls", "fcmla", "fmlalb", "fmlalt", "fmlslb",
              "fmlslt", "bfdot", "bfmlalb", "bfmlalt"},
             {RecurKind::FAdd, First})
      .Cases({"fmad", "fmsb"}, {RecurKind::FAdd, Third})
      .Case("fmul", {RecurKind::FMul, Either})
      .Case("fminnm", {RecurKind::FMin, Either})
      .Case("fmaxnm", {RecurKind::FMax, Either})
      .Case("fmin", {RecurKind::FMinimum, Either})
      .Case("fmax", {RecurKind::FMaximum, Either})
      .Default({});
}

/// Checks that \p Link passes on the running value or updates it, and records
/// the kind of update.
static bool addLink(Accumulator &Acc, Instruction &Link,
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
    if (!Acc.Flags.allowReassoc())
      return false;
  }
  // An indexed form reads one lane of its last vector for several results.
  if (auto *Call = dyn_cast<CallInst>(&Link))
    if (Call->getCalledFunction()->getName().contains(".lane"))
      How.Positions &= First;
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
matchAccumulator(PHINode &Phi, const Loop &L,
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
              [&](Instruction *Link) { return addLink(Acc, *Link, IsFull); }) ||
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
  if (RecurrenceDescriptor::isMinMaxRecurrenceKind(Kind))
    return B.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(Kind), X, Y);
  return B.CreateBinOp(
      Instruction::BinaryOps(RecurrenceDescriptor::getOpcode(Kind)), X, Y);
}

} // namespace svefold
