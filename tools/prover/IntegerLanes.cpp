#include "tools/prover/Arithmetic.h"

using namespace llvm;
using z3::expr;

namespace svefold {

bool isCostly(Prim Op) {
  return is_contained({Prim::P_mul, Prim::P_smulh, Prim::P_umulh, Prim::P_udiv,
                       Prim::P_sdiv, Prim::P_fadd, Prim::P_fsub, Prim::P_fmul,
                       Prim::P_fdiv, Prim::P_fma, Prim::P_fsqrt},
                      Op);
}

expr uninterpreted(const Twine &Name, ArrayRef<expr> Args,
                   const z3::sort &Result) {
  z3::sort_vector Domain(Result.ctx());
  for (const expr &Arg : Args)
    Domain.push_back(Arg.get_sort());
  return Result.ctx().function(Name.str().c_str(), Domain, Result)(Args.size(),
                                                                   Args.data());
}

static expr resize(const expr &X, unsigned Bits, bool Signed) {
  if (Bits <= widthOf(X))
    return X.extract(Bits - 1, 0);
  return Signed ? sext(X, Bits - widthOf(X)) : zext(X, Bits - widthOf(X));
}

static expr negateIf(const expr &Bit, const expr &X) {
  return ite(isSet(Bit), -X, X);
}

static expr reversed(const expr &X, unsigned Piece) {
  z3::expr_vector Pieces(X.ctx());
  for (unsigned At = 0; At < widthOf(X); At += Piece)
    Pieces.push_back(X.extract(At + Piece - 1, At));
  return concat(Pieces);
}

static expr countOnes(const expr &X) {
  unsigned Bits = widthOf(X), Half = Bits / 2, Result = Log2_32(Bits) + 1;
  if (Bits == 1)
    return X;
  return resize(countOnes(X.extract(Bits - 1, Half)), Result, false) +
         resize(countOnes(X.extract(Half - 1, 0)), Result, false);
}

static expr leadingZeros(const expr &X) {
  unsigned Bits = widthOf(X);
  expr Count = like(X, Bits);
  for (unsigned At = 0; At < Bits; ++At)
    Count = ite(isSet(X.extract(At, At)), like(X, Bits - 1 - At), Count);
  return Count;
}

static expr product(Encoding How, Prim Op, const expr &A, const expr &B) {
  auto Ordered = [&](const expr &X, const expr &Y) {
    if (How == Encoding::Abstract && !X.is_numeral() && !Y.is_numeral())
      return uninterpreted(primitive(Op).Name, {X, Y}, X.get_sort());
    unsigned Bits = widthOf(X);
    bool Signed = Op == Prim::P_smulh;
    return Op == Prim::P_mul
               ? X * Y
               : (resize(X, 2 * Bits, Signed) * resize(Y, 2 * Bits, Signed))
                     .extract(2 * Bits - 1, Bits);
  };
  // Both orders give the same, so their `and` does too, and visibly commutes.
  return How == Encoding::Abstract || How == Encoding::Factored
             ? Ordered(A, B) & Ordered(B, A)
             : Ordered(A, B);
}

static expr quotient(Encoding How, const expr &A, const expr &B) {
  if (How != Encoding::Abstract || B.simplify().is_numeral())
    return udiv(A, B);
  return ite(B == like(B, 1), A, uninterpreted("udiv", {A, B}, A.get_sort()));
}

static expr signedSaturating(const expr &A, const expr &Wrapped,
                             const expr &Overflows) {
  expr Largest = like(A, maxIntN(widthOf(A)));
  return ite(isSet(topBit(Overflows)), ite(isSet(topBit(A)), ~Largest, Largest),
             Wrapped);
}

std::optional<expr> integerLane(Encoding How, Prim Op, ArrayRef<expr> Args,
                                Type *To) {
  const expr &A = Args.front(), &B = Args.back();
  unsigned Bits = widthOf(A);
  bool Ring = How == Encoding::Polynomial && Bits > 1;
  uint64_t Constant = 0;
  if (Ring && Op == Prim::P_xor && B.is_numeral_u64(Constant) &&
      Constant == maxUIntN(Bits))
    return B - A;
  // clang-format off
  switch (Op) {
  case Prim::P_add: case Prim::P_reduce_add: return A + B;
  case Prim::P_and: case Prim::P_reduce_and: return A & B;
  case Prim::P_or: case Prim::P_reduce_or: return A | B;
  case Prim::P_xor: case Prim::P_reduce_xor: return A ^ B;
  case Prim::P_smin: case Prim::P_reduce_smin: return ite(A < B, A, B);
  case Prim::P_smax: case Prim::P_reduce_smax: return ite(A < B, B, A);
  case Prim::P_umin: case Prim::P_reduce_umin: return ite(ult(A, B), A, B);
  case Prim::P_umax: case Prim::P_reduce_umax: return ite(ult(A, B), B, A);
  case Prim::P_sub: return A - B;
  case Prim::P_mul: case Prim::P_smulh: case Prim::P_umulh:
    return product(How, Op, A, B);
  case Prim::P_udiv: return quotient(How, A, B);
  case Prim::P_sdiv:
    return negateIf(topBit(A ^ B), quotient(How, negateIf(topBit(A), A),
                                            negateIf(topBit(B), B)));
  case Prim::P_shl: return Ring ? A * shl(like(A, 1), B) : shl(A, B);
  case Prim::P_lshr: return lshr(A, B);
  case Prim::P_ashr: return ashr(A, B);
  case Prim::P_saddsat: return signedSaturating(A, A + B, ~(A ^ B) & (A ^ (A + B)));
  case Prim::P_ssubsat: return signedSaturating(A, A - B, (A ^ B) & (A ^ (A - B)));
  case Prim::P_uaddsat: return ite(ult(A + B, A), ~like(A, 0), A + B);
  case Prim::P_usubsat: return ite(ult(A, B), like(A, 0), A - B);
  case Prim::P_abs: return negateIf(topBit(A), A);
  case Prim::P_ctpop: return resize(countOnes(A), Bits, false);
  case Prim::P_ctlz: return leadingZeros(A);
  case Prim::P_cttz: return leadingZeros(reversed(A, 1));
  case Prim::P_bswap: return reversed(A, 8);
  case Prim::P_bitreverse: return reversed(A, 1);
  case Prim::P_eq: return asBit(Ring ? A - B == like(A, 0) : A == B);
  case Prim::P_ne: return asBit(Ring ? A - B != like(A, 0) : A != B);
  case Prim::P_sgt: return asBit(A > B);
  case Prim::P_sge: return asBit(A >= B);
  case Prim::P_ugt: return asBit(ugt(A, B));
  case Prim::P_uge: return asBit(uge(A, B));
  case Prim::P_scast: case Prim::P_ucast:
    return resize(A, To->getScalarSizeInBits(), Op == Prim::P_scast);
  default: return std::nullopt;
  }
  // clang-format on
}

} // namespace svefold
