#include "combine/idioms/Words.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace svefold {

static uint64_t highHalf(uint64_t A, uint64_t B, unsigned Bits, bool Signed) {
  if (Bits < 64)
    return Signed
               ? uint64_t(SignExtend64(A, Bits) * SignExtend64(B, Bits)) >> Bits
               : A * B >> Bits;
  uint64_t Cross =
      Hi_32(A) * uint64_t(Lo_32(B)) + Hi_32(Lo_32(A) * uint64_t(Lo_32(B)));
  uint64_t High = Hi_32(A) * uint64_t(Hi_32(B)) + Hi_32(Cross) +
                  Hi_32(Lo_32(A) * uint64_t(Hi_32(B)) + Lo_32(Cross));
  return Signed ? High - (A >> 63) * B - (B >> 63) * A : High;
}

/// The value of \p T, with anything above its width.
LLVM_ATTRIBUTE_ALWAYS_INLINE static uint64_t compute(const WordTerm &T,
                                                     uint64_t A, uint64_t B,
                                                     uint64_t C,
                                                     const Granule *Inputs) {
  auto Read = [&](uint64_t Offset) {
    return Inputs[T.vector()][Offset / 64 % 2] >> Offset % 64;
  };
  auto Signed = [&](uint64_t Bits) { return SignExtend64(Bits, T.ArgBits); };
  // clang-format off
  switch (T.Op) {
  case WordOp::Constant: return T.Value;
  case WordOp::Input: return Read(T.offset());
  case WordOp::Lookup: return Read(A * T.Bits);
  case WordOp::Add: return A + B;
  case WordOp::Sub: return A - B;
  case WordOp::Mul: return A * B;
  case WordOp::SignedHigh: return highHalf(A, B, T.Bits, true);
  case WordOp::UnsignedHigh: return highHalf(A, B, T.Bits, false);
  case WordOp::And: return A & B;
  case WordOp::Or: return A | B;
  case WordOp::Xor: return A ^ B;
  case WordOp::ShiftLeft: return B < T.Bits ? A << B : 0;
  case WordOp::ShiftRight: return B < T.Bits ? A >> B : 0;
  case WordOp::ShiftSigned: return Signed(A) >> std::min<uint64_t>(B, 63);
  case WordOp::Equal: return A == B;
  case WordOp::Below: return A < B;
  case WordOp::Less: return Signed(A) < Signed(B);
  case WordOp::Select: return A ? B : C;
  case WordOp::ZeroCast: return A;
  case WordOp::SignCast: return Signed(A);
  case WordOp::CountOnes: return popcount(A);
  case WordOp::LeadingZeros: return countl_zero(A) - (64 - T.Bits);
  case WordOp::ReverseBits: return reverseBits(A) >> (64 - T.Bits);
  case WordOp::ReverseBytes: return byteswap(A) >> (64 - T.Bits);
  case WordOp::Symmetric:
    if (A > B)
      std::swap(A, B);
    [[fallthrough]];
  case WordOp::Opaque:
    return scramble(scramble(scramble(T.Value ^ A) + (T.NumArgs > 1 ? B : 0)) +
                    (T.NumArgs > 2 ? C : 0));
  }
  // clang-format on
  llvm_unreachable("not an operation on words");
}

static uint64_t truncated(uint64_t Value, unsigned Bits) {
  return Value & ~uint64_t(0) >> (64 - Bits);
}

Word Words::make(WordOp Op, unsigned Bits, ArrayRef<Word> Args,
                 uint64_t Value) {
  assert(Bits >= 1 && Bits <= 64 && Args.size() <= 3);
  WordTerm T{Op, uint8_t(Bits), uint8_t(Args.size())};
  T.Value = Value;
  copy(Args, T.Args.begin());
  if (!Args.empty()) {
    T.ArgBits = bits(Args[0]);
    // Nothing else is folded: `x & 0` is still poison if x is.
    if (Op != WordOp::Lookup && Op < WordOp::Opaque &&
        all_of(Args, [&](Word Arg) { return valueOf(Arg).has_value(); }))
      return constant(Bits,
                      compute(T, Terms[T.Args[0]].Value, Terms[T.Args[1]].Value,
                              Terms[T.Args[2]].Value, nullptr));
  }
  auto [It, IsNew] = Numbers.try_emplace(
      {Make_64(unsigned(Op) << 16 | Args.size() << 8 | Bits, T.Args[0]),
       Make_64(T.Args[1], T.Args[2]), Value},
      Terms.size());
  if (IsNew)
    Terms.push_back(T);
  return It->second;
}

Word Words::constant(unsigned Bits, uint64_t Value) {
  return make(WordOp::Constant, Bits, {}, truncated(Value, Bits));
}

Word Words::input(unsigned Bits, unsigned Vector, unsigned Offset) {
  return make(WordOp::Input, Bits, {}, Make_64(Vector, Offset));
}

Word Words::lookup(unsigned Bits, unsigned Vector, Word Index) {
  return make(WordOp::Lookup, Bits, Index, Make_64(Vector, 0));
}

Word Words::binary(WordOp Op, Word A, Word B) {
  assert(bits(A) == bits(B) && "operands of different widths");
  bool Compares =
      Op == WordOp::Equal || Op == WordOp::Below || Op == WordOp::Less;
  return make(Op, Compares ? 1 : bits(A), {A, B});
}

Word Words::select(Word If, Word Then, Word Else) {
  assert(bits(If) == 1 && bits(Then) == bits(Else));
  if (std::optional<uint64_t> Decided = valueOf(If))
    return *Decided ? Then : Else;
  return make(WordOp::Select, bits(Then), {If, Then, Else});
}

Word Words::resize(Word A, unsigned Bits, bool Signed) {
  if (bits(A) == Bits)
    return A;
  return make(Signed ? WordOp::SignCast : WordOp::ZeroCast, Bits, A);
}

Word Words::join(ArrayRef<Word> Parts) {
  unsigned Each = bits(Parts[0]), Bits = Each * Parts.size();
  Word Whole = resize(Parts[0], Bits);
  for (unsigned I = 1; I < Parts.size(); ++I)
    Whole = binary(
        WordOp::Or, Whole,
        withConstant(WordOp::ShiftLeft, resize(Parts[I], Bits), I * Each));
  return Whole;
}

Tape::Tape(const Words &From, Word Result) {
  SmallDenseMap<Word, Word, 64> Places;
  auto Place = [&](Word W, auto &Again) -> Word {
    if (auto It = Places.find(W); It != Places.end())
      return It->second;
    WordTerm T = From[W];
    Opaque |= T.Op >= WordOp::Opaque;
    Multiplies |= T.Op >= WordOp::Mul && T.Op <= WordOp::UnsignedHigh &&
                  !From.valueOf(T.Args[0]) && !From.valueOf(T.Args[1]);
    for (unsigned I = 0; I < T.NumArgs; ++I)
      T.Args[I] = Again(T.Args[I], Again);
    Terms.push_back(T);
    return Places[W] = Terms.size() - 1;
  };
  Place(Result, Place);
}

uint64_t Tape::run(const Granule *Inputs) const {
  SmallVector<uint64_t, 256> Values;
  Values.resize_for_overwrite(Terms.size());
  uint64_t *Begin = Values.data(), *Next = Begin;
  // Arguments that a term lacks read the first value.
  *Begin = 0;
  for (const WordTerm &T : Terms)
    *Next++ = truncated(compute(T, Begin[T.Args[0]], Begin[T.Args[1]],
                                Begin[T.Args[2]], Inputs),
                        T.Bits);
  return Values.back();
}

} // namespace svefold
