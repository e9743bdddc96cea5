#include "tools/prover/Arithmetic.h"
#include "llvm/ADT/APFloat.h"
#include <cmath>

using namespace llvm;
using z3::expr;

namespace svefold {

namespace {
/// IEEE 754 operations on the bits of one type. Only those that round go
/// through the solver's floating-point theory.
class Format {
public:
  Format(z3::context &Z, Type *Ty)
      : Z(Z), Bits(Ty->getScalarSizeInBits()),
        Precision(APFloat::semanticsPrecision(
            Ty->getScalarType()->getFltSemantics())),
        Sort(Z.fpa_sort(Bits - Precision, Precision)),
        Nearest(wrap(Z3_mk_fpa_rne(Z))) {}

  expr wrap(Z3_ast Ast) const { return {Z, Ast}; }
  expr real(const expr &X) const {
    return wrap(Z3_mk_fpa_to_fp_bv(Z, X, Sort));
  }
  expr bits(const expr &Real) const {
    return ite(wrap(Z3_mk_fpa_is_nan(Z, Real)), nan(),
               wrap(Z3_mk_fpa_to_ieee_bv(Z, Real)));
  }
  expr infinity() const {
    return Z.bv_val(maxUIntN(Bits - Precision) << (Precision - 1), Bits);
  }
  expr nan() const {
    return infinity() | Z.bv_val(uint64_t(1) << (Precision - 2), Bits);
  }
  expr one() const {
    return Z.bv_val(maxUIntN(Bits - Precision - 1) << (Precision - 1), Bits);
  }
  expr withSign(const expr &Sign, const expr &X) const {
    return concat(Sign, X.extract(Bits - 2, 0));
  }
  expr size(const expr &X) const { return withSign(Z.bv_val(0, 1), X); }
  expr flipped(const expr &Flip, const expr &X) const {
    return withSign(Flip ^ topBit(X), X);
  }
  expr negated(const expr &X) const { return withSign(~topBit(X), X); }
  expr isNaN(const expr &X) const { return ugt(size(X), infinity()); }
  expr isZero(const expr &X) const { return size(X) == like(X, 0); }
  /// The order of numbers, with -0 below +0.
  expr precedes(const expr &A, const expr &B) const {
    return ite(isSet(topBit(A & B)), A > B, A < B);
  }

  expr compare(CmpInst::Predicate Test, const expr &A, const expr &B) const;
  expr rounding(Prim Op, ArrayRef<expr> Args) const;
  expr factored(Encoding How, Prim Op, ArrayRef<expr> Args) const;
  std::optional<expr> unrounded(Encoding How, Prim Op,
                                ArrayRef<expr> Args) const;
  expr arithmetic(Encoding How, Prim Op, ArrayRef<expr> Args) const;
  expr integral(Prim Op, const expr &X) const;
  expr toInteger(const expr &X, unsigned Width, bool Signed) const;

  z3::context &Z;
  unsigned Bits, Precision;
  z3::sort Sort;
  expr Nearest;
};
} // namespace

expr Format::compare(CmpInst::Predicate Test, const expr &A,
                     const expr &B) const {
  auto Has = [&](unsigned Outcome) { return Z.bool_val(Test & Outcome); };
  return ite(
      isNaN(A) || isNaN(B), Has(CmpInst::FCMP_UNO),
      ite(A == B || (isZero(A) && isZero(B)), Has(CmpInst::FCMP_OEQ),
          ite(precedes(A, B), Has(CmpInst::FCMP_OLT), Has(CmpInst::FCMP_OGT))));
}

expr Format::rounding(Prim Op, ArrayRef<expr> Args) const {
  expr A = real(Args.front()), B = real(Args[Args.size() > 1]);
  switch (Op) {
  case Prim::P_fadd:
    return bits(wrap(Z3_mk_fpa_add(Z, Nearest, A, B)));
  case Prim::P_fmul:
    return bits(wrap(Z3_mk_fpa_mul(Z, Nearest, A, B)));
  case Prim::P_fdiv:
    return bits(wrap(Z3_mk_fpa_div(Z, Nearest, A, B)));
  case Prim::P_fma:
    return bits(wrap(Z3_mk_fpa_fma(Z, Nearest, A, B, real(Args[2]))));
  default:
    return bits(wrap(Z3_mk_fpa_sqrt(Z, Nearest, A)));
  }
}

/// Rounding to nearest is symmetric about zero, but for a sum that cancels
/// exactly, which is always +0.
expr Format::factored(Encoding How, Prim Op, ArrayRef<expr> Args) const {
  auto Core = [&](ArrayRef<expr> Operands) {
    return How == Encoding::Abstract
               ? uninterpreted(primitive(Op).Name + Twine(Precision), Operands,
                               Z.bv_sort(Bits))
               : rounding(Op, Operands);
  };
  const expr &A = Args.front(), &B = Args[Args.size() > 1];
  expr Sign = topBit(A) ^ topBit(B), X = size(A), Y = size(B);
  auto Compute = [&] {
    switch (Op) {
    case Prim::P_fmul:
      return withSign(Sign, Core({X, Y}) & Core({Y, X}));
    case Prim::P_fdiv:
      return withSign(Sign, Core({X, Y}));
    case Prim::P_fadd: {
      expr Size = Core({X, withSign(Sign, Y)}) & Core({Y, withSign(Sign, X)});
      expr Cancels = X == Y && isSet(Sign);
      return ite(Cancels, ite(X == infinity(), nan(), like(A, 0)),
                 withSign(topBit(ite(ugt(X, Y), A, B)), Size));
    }
    case Prim::P_fma: {
      // The sign of a zero tells a cancellation from an underflow, so it is
      // left to the operation itself.
      auto Either = [&](const expr &Product, const expr &C) {
        return Core({withSign(Product, X), Y, C}) &
               Core({withSign(Product, Y), X, C});
      };
      expr Sum = Either(Z.bv_val(0, 1), flipped(Sign, Args[2]));
      return ite(isZero(Sum), withSign(topBit(Either(Sign, Args[2])), Sum),
                 flipped(Sign, Sum));
    }
    default:
      return Core({A});
    }
  };
  expr Result = Compute(), AnyNaN = isNaN(Result);
  for (const expr &Arg : Args)
    AnyNaN = AnyNaN || isNaN(Arg);
  return ite(AnyNaN, nan(), Result);
}

/// The cases in which a constant 0 or 1 leaves one step of \p Op exact.
std::optional<expr> Format::unrounded(Encoding How, Prim Op,
                                      ArrayRef<expr> Args) const {
  auto Is = [&](const expr &X, const expr &Size) {
    return (size(X) == Size).simplify().is_true();
  };
  expr Zero = Z.bv_val(0, Bits);
  for (bool Swapped : {false, true}) {
    if (Op == Prim::P_fsqrt || (Swapped && Op == Prim::P_fdiv))
      break;
    const expr &A = Args[Swapped], &B = Args[!Swapped];
    if (Op == Prim::P_fadd && Is(B, Zero))
      return ite(isZero(A), A & B, A);
    if ((Op == Prim::P_fmul || Op == Prim::P_fdiv) && Is(B, one()))
      return flipped(topBit(B), A);
    if (Op == Prim::P_fmul && Is(B, Zero))
      return ite(ult(size(A), infinity()), flipped(topBit(A), B), nan());
    if (Op == Prim::P_fma && (Is(B, Zero) || Is(B, one())))
      return arithmetic(How, Prim::P_fadd,
                        {arithmetic(How, Prim::P_fmul, {A, B}), Args[2]});
  }
  if (Op != Prim::P_fma || !Is(Args[2], Zero))
    return std::nullopt;
  expr Product = arithmetic(How, Prim::P_fmul, Args.take_front(2));
  return ite(isZero(Args[0]) || isZero(Args[1]),
             arithmetic(How, Prim::P_fadd, {Product, Args[2]}), Product);
}

expr Format::arithmetic(Encoding How, Prim Op, ArrayRef<expr> Args) const {
  if (How != Encoding::Abstract && How != Encoding::Factored)
    return rounding(Op, Args);
  if (std::optional<expr> Result = unrounded(How, Op, Args))
    return *Result;
  return factored(How, Op, Args);
}

/// Adds what carries into the units when \p X rounds away from zero, and
/// clears the bits below them.
expr Format::integral(Prim Op, const expr &X) const {
  expr Size = size(X), None = like(X, 0), Point = like(X, Precision - 1);
  expr Fraction =
      lshr(like(X, maxUIntN(Precision - 1)), lshr(Size - one(), Point));
  expr Half = one() - shl(like(X, 1), Point);
  expr Carry = None, Rises = Z.bool_val(false);
  if (Op == Prim::P_fround) {
    Carry = Fraction ^ lshr(Fraction, 1);
    Rises = uge(Size, Half);
  } else if (Op == Prim::P_froundeven) {
    expr Odd = (Size & ~Fraction & shl(Fraction, 1)) != None;
    Carry = ite(Odd, Fraction ^ lshr(Fraction, 1), lshr(Fraction, 1));
    Rises = ugt(Size, Half);
  } else if (Op != Prim::P_ftrunc) {
    expr Away = topBit(X) == Z.bv_val(Op == Prim::P_ffloor, 1);
    Carry = ite(Away, Fraction, None);
    Rises = Away && Size != None;
  }
  return withSign(topBit(X), ite(ult(Size, one()), ite(Rises, one(), None),
                                 (Size + Carry) & ~Fraction));
}

expr Format::toInteger(const expr &X, unsigned Width, bool Signed) const {
  // A double holds each narrower value, and each limit, exactly.
  z3::sort Double = Z.fpa_sort(11, 53);
  expr Wide = wrap(Z3_mk_fpa_to_fp_float(Z, Nearest, real(X), Double));
  auto Limit = [&](double Value) {
    return wrap(Z3_mk_fpa_numeral_double(Z, Value, Double));
  };
  double Top = std::ldexp(1, int(Width - Signed));
  expr Truncate = wrap(Z3_mk_fpa_rtz(Z));
  expr Within = wrap((Signed ? Z3_mk_fpa_to_sbv
                             : Z3_mk_fpa_to_ubv)(Z, Truncate, real(X), Width));
  expr Largest = like(Within, maxUIntN(Width - Signed));
  return ite(isNaN(X), like(Within, 0),
             ite(wrap(Z3_mk_fpa_geq(Z, Wide, Limit(Top))), Largest,
                 ite(wrap(Z3_mk_fpa_leq(Z, Wide, Limit(Signed ? -Top : 0))),
                     ~Largest, Within)));
}

expr literalLane(z3::context &Z, Encoding How, Type *Ty, uint64_t Bits) {
  expr Value = Z.bv_val(Bits, Ty->getScalarSizeInBits());
  if (How != Encoding::Real || !Ty->isFPOrFPVectorTy())
    return Value;
  return expr(Z, Z3_mk_fpa_to_real(Z, Format(Z, Ty).real(Value))).simplify();
}

static expr realLane(Prim Op, ArrayRef<expr> Args, Type *To) {
  const expr &A = Args.front(), &B = Args[Args.size() > 1];
  z3::context &Z = A.ctx();
  // clang-format off
  switch (Op) {
  case Prim::P_fadd: return A + B;
  case Prim::P_fsub: return A - B;
  case Prim::P_fmul: return A * B;
  case Prim::P_fdiv: return A / B;
  case Prim::P_fma: return A * B + Args[2];
  case Prim::P_fneg: return -A;
  case Prim::P_fabs: return ite(A < 0, -A, A);
  case Prim::P_fminimum: return ite(A < B, A, B);
  case Prim::P_fmaximum: return ite(A < B, B, A);
  case Prim::P_fcast: return A;
  case Prim::P_oeq: return asBit(A == B);
  case Prim::P_une: return asBit(A != B);
  case Prim::P_ogt: return asBit(A > B);
  case Prim::P_oge: return asBit(A >= B);
  case Prim::P_uno: return Z.bv_val(0, 1);
  default:
    return uninterpreted(primitive(Op).Name, Args,
                         literalLane(Z, Encoding::Real, To, 0).get_sort());
  }
  // clang-format on
}

static std::optional<expr> convertedLane(Prim Op, const expr &X, Type *From,
                                         Type *To) {
  z3::context &Z = X.ctx();
  if (Op == Prim::P_bitcast)
    return X;
  if (Op == Prim::P_fptosi || Op == Prim::P_fptoui)
    return Format(Z, From).toInteger(X, To->getScalarSizeInBits(),
                                     Op == Prim::P_fptosi);
  Format F(Z, To);
  if (Op == Prim::P_fcast)
    return F.bits(F.wrap(
        Z3_mk_fpa_to_fp_float(Z, F.Nearest, Format(Z, From).real(X), F.Sort)));
  return F.bits(F.wrap((Op == Prim::P_sitofp ? Z3_mk_fpa_to_fp_signed
                                             : Z3_mk_fpa_to_fp_unsigned)(
      Z, F.Nearest, X, F.Sort)));
}

std::optional<expr> floatLane(Encoding How, Prim Op, ArrayRef<expr> Args,
                              Type *From, Type *To) {
  const expr &A = Args.front(), &B = Args.back();
  z3::context &Z = A.ctx();
  if (How == Encoding::Real)
    return realLane(Op, Args, To);
  if (primitive(Op).Types == Typing::Cast)
    return convertedLane(Op, A, From, To);
  Format F(Z, From);
  if (primitive(Op).Types == Typing::Compare)
    return asBit(F.compare(primitive(Op).Predicate, A, B));
  if (Op == Prim::P_fsub)
    return floatLane(How, Prim::P_fadd, {A, F.negated(B)}, From, To);
  if (isCostly(Op))
    return F.arithmetic(How, Op, Args);
  // clang-format off
  switch (Op) {
  case Prim::P_fneg: return F.negated(A);
  case Prim::P_fabs: return F.size(A);
  case Prim::P_fminimum:
    return ite(F.isNaN(A) || F.isNaN(B), F.nan(), ite(F.precedes(A, B), A, B));
  case Prim::P_fmaximum:
    return ite(F.isNaN(A) || F.isNaN(B), F.nan(), ite(F.precedes(A, B), B, A));
  case Prim::P_ffloor: case Prim::P_fceil: case Prim::P_ftrunc:
  case Prim::P_fround: case Prim::P_froundeven:
    return F.integral(Op, A);
  default: return std::nullopt;
  }
  // clang-format on
}

} // namespace svefold
