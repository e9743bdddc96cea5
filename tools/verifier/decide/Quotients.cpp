// Let M * D = 2^K + Error. Then X * M / 2^K exceeds X / D by less than 1 / D
// while X * Error < 2^K, so both round down to the same.

#include "tools/verifier/decide/Quotients.h"

using namespace llvm;

namespace svefold::verify {

static bool applies(const Terms &T, Expr E, Prim What) {
  return E->is(Op::Apply) && T.operation(E->Value).Steps.back().Op == What &&
         E->Width > 1;
}

static bool appliesToConstant(const Terms &T, Expr E, Prim What) {
  return applies(T, E, What) && E->arg(1)->isConst();
}

static APInt wide(uint64_t Value) { return APInt(256, Value); }

/// K, if it is at least \p Least and serves each X up to \p Most. A negative X
/// is rounded the other way, so it may reach the limit.
static std::optional<unsigned> exactShift(const APInt &M, uint64_t D,
                                          uint64_t Most, unsigned Least,
                                          bool IsNegative = false) {
  APInt Error = M * wide(D);
  if (Error.isZero() || Error.isPowerOf2() || Error.logBase2() < Least)
    return std::nullopt;
  unsigned K = Error.logBase2();
  Error.clearBit(K);
  return (Error * wide(Most) - IsNegative).getActiveBits() <= K
             ? std::optional(K)
             : std::nullopt;
}

static Expr shiftedRight(Terms &T, Expr E, unsigned Amount,
                         bool Signed = false) {
  if (Amount >= E->Width && !Signed)
    return T.like(E, 0);
  Amount = std::min(Amount, E->Width - 1U);
  return T.resize(T.extract(E, Amount, E->Width - Amount), E->Width, Signed);
}

/// From \p Product: its operand, or that operand's size if it is signed,
/// divided by \p D. Null if its constant is no reciprocal of \p D.
static Expr quotientFrom(Terms &T, Expr Product, uint64_t D) {
  Expr X = Product->arg(0);
  unsigned Width = X->Width;
  if (Product->is(Op::Scale)) {
    APInt M = wide(Product->Value);
    std::optional<unsigned> K = exactShift(M, D, X->most(), 1);
    return K && (M * wide(X->most())).isIntN(Width)
               ? shiftedRight(T, Product, *K)
               : nullptr;
  }
  APInt M = wide(Product->arg(1)->Value);
  if (appliesToConstant(T, Product, Prim::P_smulh)) {
    std::optional<unsigned> K =
        exactShift(M, D, X->signBit(), Width, /*IsNegative=*/true);
    if (!K)
      return nullptr;
    Expr Floor = shiftedRight(T, M[Width - 1] ? T.add(Product, X) : Product,
                              *K - Width, /*Signed=*/true);
    return T.ite(T.slt(X, T.like(X, 0)), T.sub(T.like(X, -1), Floor), Floor);
  }
  if (std::optional<unsigned> K = exactShift(M, D, X->most(), Width))
    return shiftedRight(T, Product, *K - Width);
  // The reciprocal may have one more bit than a lane.
  M.setBit(Width);
  std::optional<unsigned> K = exactShift(M, D, X->most(), Width + 1);
  if (!K)
    return nullptr;
  Expr Mean = T.add(shiftedRight(T, T.sub(X, Product), 1), Product);
  return shiftedRight(T, Mean, *K - Width - 1);
}

/// A multiply or a division by 1 << N is a shift by N.
static std::vector<Expr> factsOfShifts(Terms &T, ArrayRef<Expr> Parts) {
  std::vector<Expr> Facts;
  for (Expr Shift : Parts) {
    bool IsLeft = applies(T, Shift, Prim::P_shl);
    if (!IsLeft && !applies(T, Shift, Prim::P_lshr))
      continue;
    Expr X = Shift->arg(0);
    for (Expr E : Parts)
      if ((IsLeft ? E->is(Op::Product) : applies(T, E, Prim::P_udiv)) &&
          E->Args.size() == 2 && E->arg(IsLeft && E->arg(1) == X) == X) {
        Expr Power = T.integer(Prim::P_shl, {T.like(X, 1), Shift->arg(1)});
        Expr Applies = T.eq(E->arg(E->arg(0) == X), Power);
        Facts.push_back(T.either(T.negate(Applies), T.eq(E, Shift)));
      }
  }
  return Facts;
}

std::vector<Expr> factsOfQuotients(Terms &T, ArrayRef<Expr> Parts) {
  std::vector<Expr> Facts = factsOfShifts(T, Parts), Divisions;
  copy_if(Parts, std::back_inserter(Divisions),
          [&](Expr E) { return appliesToConstant(T, E, Prim::P_udiv); });
  auto Equal = [&](Expr A, Expr B) {
    unsigned Width = std::max(A->Width, B->Width);
    return T.eq(T.resize(A, Width), T.resize(B, Width));
  };
  if (Divisions.empty())
    return Facts;
  for (Expr Product : Parts) {
    bool Signed = appliesToConstant(T, Product, Prim::P_smulh);
    if (appliesToConstant(T, Product, Prim::P_umulh))
      Facts.push_back(T.negate(T.ult(Product->arg(0), Product)));
    else if (!Signed && !Product->is(Op::Scale))
      continue;
    Expr X = Product->arg(0);
    for (Expr Division : Divisions) {
      uint64_t D = Division->arg(1)->Value;
      // An even divisor may be halved with its dividend.
      for (int Early = 0; Early <= countr_zero(D); ++Early)
        if (Expr Quotient = quotientFrom(T, Product, D >> Early)) {
          Expr Applies = Equal(Signed ? T.integer(Prim::P_abs, X) : X,
                               shiftedRight(T, Division->arg(0), Early));
          Facts.push_back(
              T.either(T.negate(Applies), Equal(Quotient, Division)));
        }
    }
  }
  return Facts;
}

} // namespace svefold::verify
