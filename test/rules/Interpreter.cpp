#include "test/rules/Interpreter.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace svefold {

static Prim castOf(const Instruction &I) {
  // clang-format off
  switch (I.getOpcode()) {
  case Instruction::SExt: return Prim::P_scast;
  case Instruction::ZExt: case Instruction::Trunc: return Prim::P_ucast;
  case Instruction::FPExt: case Instruction::FPTrunc: return Prim::P_fcast;
  case Instruction::SIToFP: return Prim::P_sitofp;
  case Instruction::UIToFP: return Prim::P_uitofp;
  default: return Prim::P_reinterpret;
  }
  // clang-format on
}

/// The program of \p I, whose inputs are its operands.
static Program programOf(const Instruction &I) {
  const auto *Call = dyn_cast<CallInst>(&I);
  if (const Form *F = Call ? formOf(*Call) : nullptr)
    return Program::forCall(*F, Call->getFunctionType());

  Program P;
  SmallVector<unsigned, 3> Args;
  for (const Value *Operand : Call ? Call->args() : I.operands())
    Args.push_back(P.input(Operand->getType()));
  // These two come only as a splat, and one lane stands for a splat.
  if (isa<InsertElementInst, ShuffleVectorInst>(I)) {
    P.Result = isa<InsertElementInst>(I);
    return P;
  }
  const Primitive *Same = find_if(primitives(), [&](const Primitive &Next) {
    const auto *Compare = dyn_cast<CmpInst>(&I);
    return Call ? Next.Callee == Call->getIntrinsicID()
                : Next.Opcode == I.getOpcode() &&
                      (!Compare || Next.Predicate == Compare->getPredicate());
  });
  if (Same == primitives().end() && !isa<CastInst>(I))
    reportFatalInternalError(Twine("cannot interpret ") + I.getOpcodeName());
  P.Result =
      P.apply(isa<CastInst>(I) ? castOf(I) : Prim(Same - primitives().begin()),
              I.getType(), Args);
  return P;
}

/// Whether the flags of \p I make poison of a lane of \p V with these bits.
static bool breaksFlags(const Instruction &I, const Value &V, Lane Bits) {
  if (!Bits || !isa<FPMathOperator>(I) || !V.getType()->isFPOrFPVectorTy() ||
      !(I.hasNoNaNs() || I.hasNoInfs()))
    return false;
  auto *Real =
      cast<ConstantFP>(constantOf(V.getType()->getScalarType(), *Bits));
  return (I.hasNoNaNs() && Real->isNaN()) ||
         (I.hasNoInfs() && Real->isInfinity());
}

static LaneValues execute(const Instruction &I, ArrayRef<LaneValues> Inputs,
                          unsigned VScale) {
  LaneValues Computed = *evaluate(programOf(I), Inputs, VScale), Result;
  const auto *Call = dyn_cast<CallInst>(&I);
  const Form *F = Call ? formOf(*Call) : nullptr;
  size_t Governor = F ? F->Layout.find('p') : StringRef::npos;
  size_t Count = std::max(1U, lanesPerGranule(I.getType()) * VScale);
  for (size_t At = 0; At < Count; ++At) {
    bool Active =
        Governor == StringRef::npos ||
        laneAt(Inputs[Governor], At * Inputs[Governor].size() / Count) == 1U;
    bool Lost = Active ? breaksFlags(I, I, laneAt(Computed, At))
                       : F->Inactive == InactiveLanes::Unknown;
    if (Active && (F ? F->row().LaneWise : !isa<SelectInst>(I)))
      for (auto [Index, Input] : enumerate(Inputs))
        Lost |= (!F || F->Layout[Index] != 'i') &&
                breaksFlags(I, *I.getOperand(Index), Input[At % Input.size()]);
    Result.push_back(Lost ? std::nullopt : laneAt(Computed, At));
  }
  if (all_equal(Result))
    Result.truncate(1);
  return Result;
}

LaneValues interpret(const Function &F, ArrayRef<LaneValues> Arguments,
                     unsigned VScale) {
  DenseMap<const Value *, LaneValues> Values;
  for (auto [Parameter, Given] : zip_equal(F.args(), Arguments))
    Values[&Parameter] = Given;
  for (const Instruction &I : F.getEntryBlock()) {
    const auto *Call = dyn_cast<CallInst>(&I);
    SmallVector<LaneValues, 4> Inputs;
    for (const Value *Operand : Call ? Call->args() : I.operands())
      Inputs.push_back(isa<Constant>(Operand) ? LaneValues{splatBits(Operand)}
                                              : Values.at(Operand));
    if (isa<ReturnInst>(I))
      return Inputs.front();
    Values[&I] = execute(I, Inputs, VScale);
  }
  llvm_unreachable("the block does not return");
}

} // namespace svefold
