#include "tools/verifier/terms/Extremes.h"

using namespace llvm;

namespace svefold::verify {

/// Makes the order of floats that of signed integers. It is its own inverse.
static Expr mirrored(Terms &T, Expr E) {
  auto Plainly = [&](Expr X) {
    Expr Flips = T.ite(T.slt(X, T.like(X, 0)), T.like(X, X->signBit() - 1),
                       T.like(X, 0));
    return T.combine(Op::Xor, {X, Flips});
  };
  if (E->is(Op::Xor) && E->Args.size() == 2)
    for (Expr Inner : E->Args)
      if (Plainly(Inner) == E)
        return Inner;
  return Plainly(E);
}

static bool isExtreme(const Terms &T, Expr E) {
  return E->is(Op::Apply) && E->Args.size() == 2 && E->arg(0) == E->arg(1) &&
         is_contained({Prim::P_fminimum, Prim::P_fmaximum},
                      T.operation(E->Value).Steps.back().Op);
}

Expr orderIn(Terms &T, Expr E) {
  return isExtreme(T, E) ? mirrored(T, E->arg(0)) : nullptr;
}

namespace {
/// Numbers the floats in order, with all NaNs at one end.
struct Ranking {
  /// Of \p E, or of another NaN if it is one.
  Expr rankOf(Expr E);
  bool isAlike(Expr E) const {
    return isExtreme(T, E) && T.operation(E->Value).type(0) == Ty &&
           T.operation(E->Value).Steps.back().Op == What;
  }
  uint64_t shift(Expr E) const {
    uint64_t Infinity = infinityOf(floatKindOf(Ty));
    return NaNsAreLast ? Infinity + 1 : E->mask() - Infinity;
  }

  Terms &T;
  Prim What;
  Type *Ty;
  bool NaNsAreLast;
  Substitution OfChoices{};
};
} // namespace

Expr Ranking::rankOf(Expr E) {
  if (isAlike(E))
    return T.offset(orderIn(T, E), shift(E));
  // An inactive lane holds the identity, or the extreme so far.
  if (E->is(Op::Ite))
    for (unsigned Side : {1, 2})
      if (E->arg(Side)->isConst() || isAlike(E->arg(Side))) {
        if (Expr Known = OfChoices.lookup(E))
          return Known;
        Expr Then = rankOf(E->arg(1)), Else = rankOf(E->arg(2));
        return OfChoices[E] = T.ite(E->arg(0), Then, Else);
      }
  // The rank must not depend on the unspecified bits of a NaN.
  Expr Plain = T.offset(mirrored(T, E), shift(E));
  return T.ite(T.isNaN(E, floatKindOf(Ty)), T.like(E, NaNsAreLast ? -1 : 0),
               Plain);
}

Expr extreme(Terms &T, Prim What, bool SkipsNaN, Expr A, Expr B, Type *Ty) {
  bool IsMaximum = What == Prim::P_fmaximum;
  Ranking Order{T, What, Ty->getScalarType(), IsMaximum != SkipsNaN};
  Expr First = Order.rankOf(A);
  Expr Best =
      T.combine(IsMaximum ? Op::UMax : Op::UMin, {First, Order.rankOf(B)});
  Expr Bits = mirrored(T, T.offset(Best, -Order.shift(A)));
  // The primitive stays around it, as the bits of its NaN are unspecified.
  return T.apply(What, {Bits, Bits}, Ty, Ty);
}

} // namespace svefold::verify
