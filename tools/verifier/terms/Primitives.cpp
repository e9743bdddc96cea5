// The table's lane-wise primitives as expressions. Those with no normal form
// stay whole, and the table's evaluator and the prover give their meaning.

#include "intrinsics/Evaluate.h"
#include "tools/verifier/terms/Extremes.h"

using namespace llvm;

namespace svefold::verify {

Expr Terms::primitiveNode(Prim What, ArrayRef<Expr> Args, Type *From,
                          Type *To) {
  auto [Found, IsNew] = OperationNumbers.try_emplace({unsigned(What), From, To},
                                                     Operations.size());
  if (IsNew) {
    Program &P = Operations.emplace_back();
    P.apply(What, To, SmallVector<unsigned, 3>(Args.size(), P.input(From)));
  }
  Node Shape{Op::Apply, uint8_t(To->getScalarSizeInBits())};
  Shape.Value = Found->second;
  if (!all_of(Args, [](Expr E) { return E->isConst(); }))
    return make(Op::Apply, Shape.Width, Args, Shape.Value);
  SmallVector<uint64_t, 3> Values;
  for (Expr Arg : Args)
    Values.push_back(Arg->Value);
  Work += 4;
  return constant(Shape.Width, compute(Shape, Values));
}

Expr Terms::isNaN(Expr A, FloatKind Kind) {
  return ult(like(A, infinityOf(Kind)),
             combine(Op::And, {A, like(A, A->signBit() - 1)}));
}

Expr Terms::same(Expr A, Expr B, FloatKind Kind) {
  if (A == B || Kind == FloatKind::None)
    return eq(A, B);
  return either(eq(A, B), both(isNaN(A, Kind), isNaN(B, Kind)));
}

static bool applies(const Terms &T, Expr E, Prim What, Type *Ty) {
  return E->is(Op::Apply) && T.operation(E->Value).Steps.back().Op == What &&
         T.operation(E->Value).Steps.back().Ty == Ty;
}

Expr Terms::floating(Prim What, ArrayRef<Expr> Given, Type *From, Type *To) {
  SmallVector<Expr, 3> Args(Given);
  Expr A = Args.front(), B = Args.back();
  FloatKind Kind = floatKindOf(From);
  auto Negated = [&](Expr E) {
    return combine(Op::Xor, {E, like(E, E->signBit())});
  };
  switch (What) {
  case Prim::P_fneg:
    return Negated(A);
  case Prim::P_fabs:
    return combine(Op::And, {A, like(A, A->signBit() - 1)});
  case Prim::P_fsub:
    return floating(Prim::P_fadd, {A, Negated(B)}, From, To);
  case Prim::P_reduce_fadd:
    return floating(Prim::P_fadd, Args, From, To);
  case Prim::P_uno:
    return either(isNaN(A, Kind), isNaN(B, Kind));
  case Prim::P_une:
    return negate(floating(Prim::P_oeq, Args, From, To));
  case Prim::P_fminimum:
  case Prim::P_fmaximum:
    return A == B ? primitiveNode(What, Args, From, To)
                  : extreme(*this, What, /*SkipsNaN=*/false, A, B, From);
  case Prim::P_fadd:
  case Prim::P_fmul:
  case Prim::P_fma:
  case Prim::P_oeq:
    if (Args[0]->isConst() ||
        (!Args[1]->isConst() && isOlder(Args[1], Args[0])))
      std::swap(Args[0], Args[1]);
    break;
  default:
    break;
  }
  if (What == Prim::P_fdiv && B->isConst())
    if (APFloat Inverse(0.0);
        APFloat(From->getFltSemantics(), APInt(B->Width, B->Value))
            .getExactInverse(&Inverse))
      return floating(Prim::P_fmul,
                      {A, like(A, Inverse.bitcastToAPInt().getZExtValue())},
                      From, To);
  if ((What == Prim::P_fptosi || What == Prim::P_fptoui) &&
      applies(*this, A, Prim::P_ftrunc, From))
    return floating(What, A->arg(0), From, To);
  // These change at most the bits of a NaN, which are not observed.
  uint64_t Infinity = infinityOf(Kind), One = Infinity >> 1 & Infinity;
  std::optional<uint64_t> Identity;
  if (What == Prim::P_fadd)
    Identity = A->signBit();
  else if (What == Prim::P_fmul || What == Prim::P_fdiv)
    Identity = One;
  if (Identity && Args[1]->equals(*Identity) && !Args[0]->isConst())
    return Args[0];
  for (unsigned At = What == Prim::P_fdiv; Identity && At < 2; ++At)
    if (Expr Choice = Args[At];
        Choice->is(Op::Ite) && (Choice->arg(1)->equals(*Identity) ||
                                Choice->arg(2)->equals(*Identity))) {
      Expr Then = floating(What, {Args[!At], Choice->arg(1)}, From, To);
      return ite(Choice->arg(0), Then,
                 floating(What, {Args[!At], Choice->arg(2)}, From, To));
    }
  if (What == Prim::P_fma && Args[1]->equals(One))
    return floating(Prim::P_fadd, {Args[0], Args[2]}, From, To);
  if (What == Prim::P_fma && Args[0]->isConst() && Args[1]->isConst()) {
    auto Real = [&](Expr E) {
      return APFloat(From->getFltSemantics(), APInt(E->Width, E->Value));
    };
    if (APFloat Product = Real(Args[0]);
        Product.multiply(Real(Args[1]), APFloat::rmNearestTiesToEven) ==
        APFloat::opOK)
      return floating(
          Prim::P_fadd,
          {Args[2], like(A, Product.bitcastToAPInt().getZExtValue())}, From,
          To);
  }
  return primitiveNode(What, Args, From, To);
}

Expr Terms::integer(Prim What, ArrayRef<Expr> Args) {
  Expr A = Args.front(), B = Args.back(), Zero = like(A, 0);
  unsigned Width = A->Width;
  auto Whole = [&](ArrayRef<Expr> Operands) {
    Type *Ty = Type::getIntNTy(*Context, Width);
    return primitiveNode(What, Operands, Ty, Ty);
  };
  auto Signed = [&](Op Kind) {
    return flipSign(combine(Kind, {flipSign(A), flipSign(B)}));
  };
  auto Sorted = [&] {
    bool Swaps = A->isConst() || (!B->isConst() && isOlder(B, A));
    return Swaps ? Whole({B, A}) : Whole({A, B});
  };
  // clang-format off
  switch (What) {
  case Prim::P_add: case Prim::P_reduce_add: return add(A, B);
  case Prim::P_and: case Prim::P_reduce_and: return combine(Op::And, Args);
  case Prim::P_or: case Prim::P_reduce_or: return combine(Op::Or, Args);
  case Prim::P_xor: case Prim::P_reduce_xor: return combine(Op::Xor, Args);
  case Prim::P_umin: case Prim::P_reduce_umin: return combine(Op::UMin, Args);
  case Prim::P_umax: case Prim::P_reduce_umax: return combine(Op::UMax, Args);
  case Prim::P_smin: case Prim::P_reduce_smin: return Signed(Op::UMin);
  case Prim::P_smax: case Prim::P_reduce_smax: return Signed(Op::UMax);
  case Prim::P_sub: return sub(A, B);
  case Prim::P_mul: return product(Args);
  case Prim::P_eq: return eq(A, B);
  case Prim::P_ne: return ne(A, B);
  case Prim::P_ugt: return ult(B, A);
  case Prim::P_uge: return negate(ult(A, B));
  case Prim::P_sgt: return slt(B, A);
  case Prim::P_sge: return negate(slt(A, B));
  case Prim::P_abs: return ite(slt(A, Zero), scale(A, -1), A);
  case Prim::P_usubsat: return ite(ult(A, B), Zero, sub(A, B));
  case Prim::P_smulh: case Prim::P_umulh: case Prim::P_saddsat:
  case Prim::P_uaddsat: return Sorted();
  case Prim::P_shl: case Prim::P_lshr: case Prim::P_ashr:
  case Prim::P_udiv: case Prim::P_sdiv: break;
  default: return Whole(Args);
  }
  // clang-format on

  // The second operand is made safe, so that every node has a value.
  if (What == Prim::P_udiv) {
    if (A == B)
      return resize(ne(A, Zero), Width);
    if (B->isConst() && isPowerOf2_64(B->Value))
      return integer(Prim::P_lshr, {A, like(A, Log2_64(B->Value))});
    return Whole({A, combine(Op::UMax, {B, like(B, 1)})});
  }
  if (What == Prim::P_sdiv) {
    if (std::max(A->most(), B->most()) < A->signBit())
      return integer(Prim::P_udiv, Args);
    Expr Size = integer(Prim::P_udiv,
                        {integer(Prim::P_abs, A), integer(Prim::P_abs, B)});
    return ite(eq(slt(A, Zero), slt(B, Zero)), Size, scale(Size, -1));
  }
  B = combine(Op::UMin, {B, like(B, Width - 1)});
  if (!B->isConst())
    return Whole({A, B});
  if (What == Prim::P_shl)
    return scale(A, uint64_t(1) << B->Value);
  return resize(extract(A, B->Value, Width - B->Value), Width,
                What == Prim::P_ashr);
}

Expr Terms::apply(Prim What, ArrayRef<Expr> Args, Type *From, Type *To) {
  Context = &From->getContext();
  From = From->getScalarType();
  To = To->getScalarType();
  switch (What) {
  case Prim::P_select:
    return ite(Args[0], Args[1], Args[2]);
  case Prim::P_splat:
  case Prim::P_bitcast:
    return Args[0];
  case Prim::P_scast:
  case Prim::P_ucast:
  case Prim::P_ptrtoint:
    return resize(Args[0], To->getScalarSizeInBits(), What == Prim::P_scast);
  default:
    if (From->isFloatingPointTy() || To->isFloatingPointTy())
      return floating(What, Args, From, To);
    // A node that is rebuilt has been made safe already.
    bool IsShift =
        is_contained({Prim::P_shl, Prim::P_lshr, Prim::P_ashr}, What);
    if (IsShift && !Args[1]->isConst() && Args[1]->most() < Args[1]->Width)
      return primitiveNode(What, Args, From, To);
    return integer(What, Args);
  }
}

Expr Terms::table(ArrayRef<Expr> Entries) {
  return make(Op::Table, 0, Entries);
}

Expr Terms::pick(Expr Table, Expr Index) {
  ArrayRef<Expr> Entries = Table->Args;
  uint64_t Last = Entries.size() - 1, First = std::min(Index->least(), Last);
  if (all_equal(
          Entries.slice(First, std::min(Index->most(), Last) - First + 1)))
    return Entries[First];
  // One width lets the same look-up by differently typed indices be shared.
  if (Index->most() <= maxUIntN(16))
    Index = resize(Index, 16);
  return make(Op::Pick, Entries[0]->Width, {Table, Index});
}

Expr Terms::call(const Twine &Name, unsigned Width, ArrayRef<Expr> Args) {
  auto [Found, IsNew] = NameNumbers.try_emplace(Name.str(), Names.size());
  if (IsNew)
    Names.push_back(Found->first());
  return make(Op::Call, Width, Args, Found->second);
}

} // namespace svefold::verify
