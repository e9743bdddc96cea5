#include "combine/idioms/Generic.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// The primitive that \p I is, if it is just one.
static std::optional<Prim> primitiveOf(const Instruction &I) {
  if (isa<SExtInst>(I))
    return Prim::P_scast;
  if (isa<ZExtInst, TruncInst>(I))
    return Prim::P_ucast;
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  if (!Call && !isa<BinaryOperator, SelectInst>(I))
    return std::nullopt;
  for (auto [Id, P] : enumerate(primitives()))
    if ((P.LaneWise || Prim(Id) == Prim::P_reverse) &&
        (Call ? P.Callee == Call->getIntrinsicID() : P.Opcode == I.getOpcode()))
      return Prim(Id);
  return std::nullopt;
}

static Intrinsic::ID calleeOf(const Instruction &I) {
  const auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call ? Call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

bool crossesLanes(Value *V) { return match(V, m_VecReverse(m_Value())); }

bool isGenericStep(Instruction &I, const Target &Machine) {
  auto *Call = dyn_cast<CallBase>(&I);
  for (Value *Operand : Call ? Call->args() : I.operands()) {
    std::optional<Format> Ty = Format::of(Operand->getType());
    if (!Ty || !Ty->Lanes)
      return false;
  }
  switch (calleeOf(I)) {
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return splatBits(I.getOperand(2)).has_value();
  case Intrinsic::copysign:
    return Machine.DefaultFloat;
  case Intrinsic::scmp:
  case Intrinsic::ucmp:
    return true;
  default:
    // Arithmetic is a row if it is anything that SVE has.
    return primitiveOf(I) && (isa<CastInst>(I) || crossesLanes(&I) ||
                              I.getType()->isIntOrIntVectorTy(1));
  }
}

unsigned writeGenericStep(Expression &E, Instruction &I,
                          ArrayRef<unsigned> Args) {
  Format Ty = *Format::of(I.getType());
  auto With = [&](Prim Op, unsigned A, uint64_t B) {
    return E.apply(Op, E[A].Ty, {A, E.literal(E[A].Ty, B)});
  };
  switch (Intrinsic::ID Callee = calleeOf(I)) {
  case Intrinsic::fshl:
  case Intrinsic::fshr: {
    uint64_t Amount = E[Args[2]].Value % Ty.Bits;
    uint64_t Left = Callee == Intrinsic::fshl ? Amount : Ty.Bits - Amount;
    // Words shift by their whole width to 0.
    return E.apply(Prim::P_or, Ty,
                   {With(Prim::P_shl, Args[0], Left),
                    With(Prim::P_lshr, Args[1], Ty.Bits - Left)});
  }
  case Intrinsic::copysign: {
    auto Bits = [&](unsigned Of) {
      return E.apply(Prim::P_bitcast, Ty.integer(), Of);
    };
    uint64_t Size = maxIntN(Ty.Bits);
    unsigned Both = E.apply(Prim::P_or, Ty.integer(),
                            {With(Prim::P_and, Bits(Args[0]), Size),
                             With(Prim::P_and, Bits(Args[1]), ~Size)});
    return E.apply(Prim::P_bitcast, Ty, Both);
  }
  case Intrinsic::scmp:
  case Intrinsic::ucmp: {
    auto Above = [&](unsigned A, unsigned B) {
      Prim Test = Callee == Intrinsic::scmp ? Prim::P_sgt : Prim::P_ugt;
      return E.apply(Prim::P_ucast, Ty, E.apply(Test, Ty.predicate(), {A, B}));
    };
    return E.apply(Prim::P_sub, Ty,
                   {Above(Args[0], Args[1]), Above(Args[1], Args[0])});
  }
  default:
    return E.apply(*primitiveOf(I), Ty, Args);
  }
}

} // namespace svefold
