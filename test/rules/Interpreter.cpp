#include "test/rules/Interpreter.h"
#include "llvm/IR/Instructions.h"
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

/// A compare is true for some of the outcomes of ordering its operands.
static unsigned comparison(Program &P, const CmpInst &I, unsigned A,
                           unsigned B) {
  auto Apply = [&](Prim Op, unsigned X, unsigned Y) {
    return P.apply(Op, I.getType(), {X, Y});
  };
  CmpInst::Predicate Test = I.getPredicate();
  bool Real = I.isFPPredicate();
  Prim Greater = Real ? Prim::P_ogt : I.isSigned() ? Prim::P_sgt : Prim::P_ugt;
  auto TrueOf = [&](int X, int Y) {
    return Real
               ? FCmpInst::compare(APFloat(double(X)), APFloat(double(Y)), Test)
               : ICmpInst::compare(APInt(8, X), APInt(8, Y), Test);
  };
  unsigned Result = P.literal(I.getType(), 0);
  auto Add = [&](bool Counts, Prim Op, unsigned X, unsigned Y) {
    if (Counts)
      Result = Apply(Prim::P_or, Result, Apply(Op, X, Y));
  };
  Add(TrueOf(0, 0), Real ? Prim::P_oeq : Prim::P_eq, A, B);
  Add(TrueOf(1, 0), Greater, A, B);
  Add(TrueOf(0, 1), Greater, B, A);
  Add(Real && Test & CmpInst::FCMP_UNO, Prim::P_uno, A, B);
  return Result;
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
  if (const auto *Compare = dyn_cast<CmpInst>(&I)) {
    P.Result = comparison(P, *Compare, Args[0], Args[1]);
    return P;
  }
  const Primitive *Same = find_if(primitives(), [&](const Primitive &Next) {
    return Call ? Next.Callee == Call->getIntrinsicID()
                : Next.Opcode == I.getOpcode();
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
                          unsigned VScale,
                          function_ref<Lane(Type *)> Unspecified) {
  LaneValues Computed = *evaluate(programOf(I), Inputs, VScale), Result;
  const auto *Call = dyn_cast<CallInst>(&I);
  const Form *F = Call ? formOf(*Call) : nullptr;
  size_t Governor = F ? F->Layout.find('p') : StringRef::npos;
  size_t Count = std::max(1U, lanesPerGranule(I.getType()) * VScale);
  for (size_t At = 0; At < Count; ++At) {
    bool Active =
        Governor == StringRef::npos ||
        laneAt(Inputs[Governor], At * Inputs[Governor].size() / Count) == 1U;
    if (!Active && F->Inactive == InactiveLanes::Unknown) {
      Result.push_back(Unspecified(I.getType()));
      continue;
    }
    bool Lost = Active && breaksFlags(I, I, laneAt(Computed, At));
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

DenseMap<const Value *, LaneValues>
interpretAll(const Function &F, ArrayRef<LaneValues> Arguments, unsigned VScale,
             function_ref<Lane(Type *)> Unspecified) {
  DenseMap<const Value *, LaneValues> Values;
  for (auto [Parameter, Given] : zip_equal(F.args(), Arguments))
    Values[&Parameter] = Given;
  for (const Instruction &I : F.getEntryBlock()) {
    const auto *Call = dyn_cast<CallInst>(&I);
    SmallVector<LaneValues, 4> Inputs;
    for (const Value *Operand : Call ? Call->args() : I.operands())
      Inputs.push_back(isa<Constant>(Operand) ? LaneValues{splatBits(Operand)}
                                              : Values.at(Operand));
    Values[&I] = isa<ReturnInst>(I) ? Inputs.front()
                                    : execute(I, Inputs, VScale, Unspecified);
  }
  return Values;
}

LaneValues interpret(const Function &F, ArrayRef<LaneValues> Arguments,
                     unsigned VScale) {
  return interpretAll(F, Arguments, VScale, [](Type *) { return Lane(); })
      .at(F.getEntryBlock().getTerminator());
}

} // namespace svefold
