// The lane-wise primitives as words. Signs, compares and special cases of
// floating point are spelt out in bits; its arithmetic stays opaque.

#include "combine/idioms/Lift.h"

using namespace llvm;

namespace svefold {

static Word inverted(Words &W, Word A) {
  return W.withConstant(WordOp::Xor, A, ~uint64_t(0));
}

static Word isNegative(Words &W, Word A) {
  return W.withConstant(WordOp::Less, A, 0);
}

static Word saturatedSigned(Words &W, WordOp Op, Word A, Word B) {
  Word Wrapped = W.binary(Op, A, B);
  // It overflows if it moves away from A on the wrong side.
  Word Fell = Op == WordOp::Add ? W.binary(WordOp::Less, Wrapped, A)
                                : W.binary(WordOp::Less, A, Wrapped);
  Word Overflows = W.binary(WordOp::Xor, Fell, isNegative(W, B));
  Word Sign = W.withConstant(WordOp::ShiftSigned, A, W.bits(A) - 1);
  return W.select(Overflows,
                  W.withConstant(WordOp::Xor, Sign, maxIntN(W.bits(A))),
                  Wrapped);
}

Word liftInteger(Words &W, Prim Op, Format To, ArrayRef<Word> Args) {
  Word A = Args.front(), B = Args.back();
  auto Plain = [&](WordOp Same) { return W.binary(Same, A, B); };
  auto Unary = [&](WordOp Same, Word Of) { return W.make(Same, To.Bits, Of); };
  auto Unless = [&](Word Overflows, uint64_t Limit, Word Wrapped) {
    return W.select(Overflows, W.constant(To.Bits, Limit), Wrapped);
  };
  // clang-format off
  switch (Op) {
  case Prim::P_add: return Plain(WordOp::Add);
  case Prim::P_sub: return Plain(WordOp::Sub);
  case Prim::P_mul: return Plain(WordOp::Mul);
  case Prim::P_smulh: return Plain(WordOp::SignedHigh);
  case Prim::P_umulh: return Plain(WordOp::UnsignedHigh);
  case Prim::P_and: return Plain(WordOp::And);
  case Prim::P_or: return Plain(WordOp::Or);
  case Prim::P_xor: return Plain(WordOp::Xor);
  case Prim::P_shl: return Plain(WordOp::ShiftLeft);
  case Prim::P_lshr: return Plain(WordOp::ShiftRight);
  case Prim::P_ashr: return Plain(WordOp::ShiftSigned);
  case Prim::P_eq: return Plain(WordOp::Equal);
  case Prim::P_ne: return inverted(W, Plain(WordOp::Equal));
  case Prim::P_sgt: return W.binary(WordOp::Less, B, A);
  case Prim::P_ugt: return W.binary(WordOp::Below, B, A);
  case Prim::P_sge: return inverted(W, Plain(WordOp::Less));
  case Prim::P_uge: return inverted(W, Plain(WordOp::Below));
  case Prim::P_smin: return W.select(Plain(WordOp::Less), A, B);
  case Prim::P_smax: return W.select(Plain(WordOp::Less), B, A);
  case Prim::P_umin: return W.select(Plain(WordOp::Below), A, B);
  case Prim::P_umax: return W.select(Plain(WordOp::Below), B, A);
  case Prim::P_saddsat: return saturatedSigned(W, WordOp::Add, A, B);
  case Prim::P_ssubsat: return saturatedSigned(W, WordOp::Sub, A, B);
  case Prim::P_ctpop: return Unary(WordOp::CountOnes, A);
  case Prim::P_ctlz: return Unary(WordOp::LeadingZeros, A);
  case Prim::P_cttz: return Unary(WordOp::LeadingZeros, Unary(WordOp::ReverseBits, A));
  case Prim::P_bswap: return Unary(WordOp::ReverseBytes, A);
  case Prim::P_bitreverse: return Unary(WordOp::ReverseBits, A);
  case Prim::P_scast: return W.resize(A, To.Bits, true);
  case Prim::P_ucast: return W.resize(A, To.Bits);
  // clang-format on
  case Prim::P_uaddsat: {
    Word Sum = Plain(WordOp::Add);
    return Unless(W.binary(WordOp::Below, Sum, A), ~uint64_t(0), Sum);
  }
  case Prim::P_usubsat: {
    Word Difference = Plain(WordOp::Sub);
    return Unless(Plain(WordOp::Below), 0, Difference);
  }
  case Prim::P_abs: {
    Word Negated = W.binary(WordOp::Sub, W.constant(To.Bits, 0), A);
    return W.select(isNegative(W, A), Negated, A);
  }
  default:
    assert((Op == Prim::P_udiv || Op == Prim::P_sdiv) &&
           "an integer primitive with no words");
    // The ranges of some immediates are quotients.
    if (Op == Prim::P_udiv && W.valueOf(A) && W.valueOf(B).value_or(0))
      return W.constant(To.Bits, *W.valueOf(A) / *W.valueOf(B));
    return W.make(WordOp::Opaque, To.Bits, Args, uint64_t(Op));
  }
}

namespace {
class FloatLifter {
public:
  FloatLifter(Words &W, Format From, Format To)
      : W(W), From(From), To(To), Sign(uint64_t(1) << (From.Bits - 1)) {}
  Word lift(Prim Op, ArrayRef<Word> Args);

private:
  /// The bits of the least value of at least 2 to the \p Exponent.
  uint64_t powerOfTwo(unsigned Exponent) const;
  const fltSemantics &semantics() const;
  uint64_t infinity() const { return powerOfTwo(1U << 16); }
  Word magnitude(Word A) { return W.withConstant(WordOp::And, A, ~Sign); }
  Word negated(Word A) { return W.withConstant(WordOp::Xor, A, Sign); }
  Word atLeast(Word A, uint64_t Bits) {
    return inverted(W, W.withConstant(WordOp::Below, magnitude(A), Bits));
  }
  Word isZero(Word A) { return inverted(W, atLeast(A, 1)); }
  Word isNaN(Word A) { return atLeast(A, infinity() + 1); }
  Word opaque(WordOp Kind, Prim Op, ArrayRef<Word> Args, unsigned Bits) {
    return W.make(Kind, Bits, Args,
                  Make_64(unsigned(Op) << 8 | From.Kind << 2 | To.Kind,
                          From.Bits << 8 | To.Bits));
  }
  Word rank(Word A);
  Word compare(Prim Op, Word A, Word B);
  Word product(Prim Op, Word A, Word B);
  Word extreme(Prim Op, Word A, Word B);
  Word rounded(Prim Op, Word A);
  Word toInteger(Prim Op, Word A);
  Word fromInteger(Prim Op, Word A);

  Words &W;
  Format From, To;
  uint64_t Sign;
};
} // namespace

const fltSemantics &FloatLifter::semantics() const {
  return From.Kind == Format::BFloat ? APFloat::BFloat()
         : From.Bits == 16           ? APFloat::IEEEhalf()
         : From.Bits == 32           ? APFloat::IEEEsingle()
                                     : APFloat::IEEEdouble();
}

uint64_t FloatLifter::powerOfTwo(unsigned Exponent) const {
  unsigned Bias = APFloat::semanticsMaxExponent(semantics());
  return uint64_t(Bias + std::min(Exponent, Bias + 1))
         << (APFloat::semanticsPrecision(semantics()) - 1);
}

/// A signed integer that orders numbers as they compare.
Word FloatLifter::rank(Word A) {
  Word Size = magnitude(A);
  Word Negated = W.binary(WordOp::Sub, W.constant(From.Bits, 0), Size);
  return W.select(isNegative(W, A), Negated, Size);
}

Word FloatLifter::compare(Prim Op, Word A, Word B) {
  Word FirstIsNaN = isNaN(A);
  Word Unordered = W.binary(WordOp::Or, FirstIsNaN, isNaN(B));
  if (Op == Prim::P_uno)
    return Unordered;
  Word Ranks[] = {rank(A), rank(B)};
  Word Holds = liftInteger(W,
                           Op == Prim::P_ogt   ? Prim::P_sgt
                           : Op == Prim::P_oge ? Prim::P_sge
                                               : Prim::P_eq,
                           To, Ranks);
  Holds = W.binary(WordOp::And, Holds, inverted(W, Unordered));
  return Op == Prim::P_une ? inverted(W, Holds) : Holds;
}

/// Only the magnitudes of the factors and the sign of their product matter.
Word FloatLifter::product(Prim Op, Word A, Word B) {
  Word Args[] = {magnitude(A), magnitude(B),
                 isNegative(W, W.binary(WordOp::Xor, A, B))};
  return opaque(WordOp::Symmetric, Op, Args, To.Bits);
}

/// It takes -0 for less than +0, and gives some quiet NaN for any NaN.
Word FloatLifter::extreme(Prim Op, Word A, Word B) {
  auto Order = [&](Word Of) {
    Word Flipped = W.withConstant(WordOp::Xor, Of, ~Sign);
    return W.select(isNegative(W, Of), Flipped, Of);
  };
  Word First = Order(A), Less = W.binary(WordOp::Less, First, Order(B));
  Word Number =
      Op == Prim::P_fminimum ? W.select(Less, A, B) : W.select(Less, B, A);
  Word NaN =
      W.withConstant(WordOp::Or, opaque(WordOp::Symmetric, Op, {A, B}, To.Bits),
                     infinity() | infinity() >> 1);
  return W.select(compare(Prim::P_uno, A, B), NaN, Number);
}

/// Rounding keeps the sign, and takes the magnitude towards zero or away. Zero
/// and large numbers are whole already.
Word FloatLifter::rounded(Prim Op, Word A) {
  Word Size = magnitude(A);
  auto Towards = [&](Prim Direction) {
    return W.resize(opaque(WordOp::Opaque, Direction, Size, To.Bits - 1),
                    To.Bits);
  };
  bool IsDirected = Op == Prim::P_ffloor || Op == Prim::P_fceil;
  Word Result = Towards(IsDirected ? Prim::P_ftrunc : Op);
  if (IsDirected)
    Result = W.select(isNegative(W, Op == Prim::P_ffloor ? A : negated(A)),
                      Towards(Prim::P_fceil), Result);
  Word Large =
      atLeast(A, powerOfTwo(APFloat::semanticsPrecision(semantics()) - 1));
  Result = W.select(W.binary(WordOp::Or, Large, isZero(A)), Size, Result);
  return W.binary(WordOp::Or, W.withConstant(WordOp::And, A, Sign), Result);
}

Word FloatLifter::toInteger(Prim Op, Word A) {
  bool Signed = Op == Prim::P_fptosi;
  Word Negative = isNegative(W, A), Zero = W.constant(To.Bits, 0);
  Word Most = W.constant(To.Bits, Signed ? maxIntN(To.Bits) : ~uint64_t(0));
  Word Limit = Signed ? W.select(Negative, inverted(W, Most), Most) : Most;
  Word Saturates = atLeast(A, powerOfTwo(To.Bits - Signed));
  Word Vanishes = isNaN(A);
  Vanishes =
      W.binary(WordOp::Or, Vanishes, inverted(W, atLeast(A, powerOfTwo(0))));
  if (!Signed)
    Vanishes = W.binary(WordOp::Or, Vanishes, Negative);
  // Inputs that differ only where the result is known count as the same.
  Word Rest = W.select(W.binary(WordOp::Or, Vanishes, Saturates),
                       W.constant(From.Bits, 0), A);
  Word Within = opaque(WordOp::Opaque, Op, Rest, To.Bits);
  return W.select(Vanishes, Zero, W.select(Saturates, Limit, Within));
}

/// Only the integer's value matters, not its type.
Word FloatLifter::fromInteger(Prim Op, Word A) {
  bool Signed = Op == Prim::P_sitofp;
  Word Args[] = {W.resize(A, 64, Signed),
                 Signed ? isNegative(W, A) : W.constant(1, 0)};
  From.Bits = 64;
  return opaque(WordOp::Opaque, Prim::P_sitofp, Args, To.Bits);
}

Word FloatLifter::lift(Prim Op, ArrayRef<Word> Args) {
  Word A = Args.front(), B = Args.back();
  if (primitive(Op).Types == Typing::Compare)
    return compare(Op, A, B);
  switch (Op) {
  case Prim::P_fneg:
    return negated(A);
  case Prim::P_fabs:
    return magnitude(A);
  case Prim::P_fsub:
    return lift(Prim::P_fadd, {A, negated(B)});
  case Prim::P_fadd:
    return opaque(WordOp::Symmetric, Op, Args, To.Bits);
  case Prim::P_fminimum:
  case Prim::P_fmaximum:
    return extreme(Op, A, B);
  case Prim::P_fmul:
    return product(Op, A, B);
  case Prim::P_fma:
    // An opaque result equals only itself, so it can stand for the factors.
    return opaque(WordOp::Opaque, Op, {product(Op, A, Args[1]), B}, To.Bits);
  case Prim::P_ffloor:
  case Prim::P_fceil:
  case Prim::P_ftrunc:
  case Prim::P_fround:
  case Prim::P_froundeven:
    return rounded(Op, A);
  case Prim::P_fsqrt:
    return W.select(isZero(A), A, opaque(WordOp::Opaque, Op, A, To.Bits));
  case Prim::P_fptosi:
  case Prim::P_fptoui:
    return toInteger(Op, A);
  case Prim::P_sitofp:
  case Prim::P_uitofp:
    return fromInteger(Op, A);
  default:
    return opaque(WordOp::Opaque, Op, Args, To.Bits);
  }
}

Word liftFloat(Words &W, Prim Op, Format From, Format To, ArrayRef<Word> Args) {
  return FloatLifter(W, From, To).lift(Op, Args);
}

} // namespace svefold
