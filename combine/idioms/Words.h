// What one lane computes, as a graph of operations on integers of up to 64
// bits. Equal terms are one term, and constants are folded.

#ifndef SVEFOLD_COMBINE_IDIOMS_WORDS_H
#define SVEFOLD_COMBINE_IDIOMS_WORDS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include <array>

namespace svefold {

/// The number of a term.
using Word = uint32_t;

enum class WordOp : uint8_t {
  Constant,
  /// A lane of a vector: see WordTerm::vector and WordTerm::offset.
  Input,
  /// The lane of a vector that its argument numbers.
  Lookup,
  Add,
  Sub,
  Mul,
  SignedHigh,
  UnsignedHigh,
  And,
  Or,
  Xor,
  // Shifts past the width saturate.
  ShiftLeft,
  ShiftRight,
  ShiftSigned,
  Equal,
  Below,
  Less,
  Select,
  ZeroCast,
  SignCast,
  CountOnes,
  LeadingZeros,
  ReverseBits,
  ReverseBytes,
  /// Some function of its arguments, which Value names.
  Opaque,
  /// The same, and its first two arguments commute.
  Symmetric,
};

struct WordTerm {
  WordOp Op;
  uint8_t Bits, NumArgs = 0;
  /// The width of the first argument.
  uint8_t ArgBits = 0;
  std::array<Word, 3> Args = {};
  uint64_t Value = 0;

  llvm::ArrayRef<Word> args() const { return {Args.data(), NumArgs}; }
  unsigned vector() const { return Value >> 32; }
  /// In bits.
  unsigned offset() const { return uint32_t(Value); }
};

class Words {
public:
  const WordTerm &operator[](Word W) const { return Terms[W]; }
  size_t size() const { return Terms.size(); }
  unsigned bits(Word W) const { return Terms[W].Bits; }
  std::optional<uint64_t> valueOf(Word W) const {
    return Terms[W].Op == WordOp::Constant ? std::optional(Terms[W].Value)
                                           : std::nullopt;
  }

  Word constant(unsigned Bits, uint64_t Value);
  Word input(unsigned Bits, unsigned Vector, unsigned Offset);
  Word lookup(unsigned Bits, unsigned Vector, Word Index);
  Word make(WordOp Op, unsigned Bits, llvm::ArrayRef<Word> Args,
            uint64_t Value = 0);

  /// An operation whose arguments are as wide as each other.
  Word binary(WordOp Op, Word A, Word B);
  Word withConstant(WordOp Op, Word A, uint64_t B) {
    return binary(Op, A, constant(bits(A), B));
  }
  Word select(Word If, Word Then, Word Else);
  Word resize(Word A, unsigned Bits, bool Signed = false);
  /// \p Parts side by side, the first lowest.
  Word join(llvm::ArrayRef<Word> Parts);

private:
  llvm::SmallVector<WordTerm, 0> Terms;
  llvm::DenseMap<std::tuple<uint64_t, uint64_t, uint64_t>, Word> Numbers;
};

/// The first 128 bits of a vector. A predicate has its lanes where the lanes
/// that it governs start.
using Granule = std::array<uint64_t, 2>;

/// The terms that one word needs, for running it on test inputs. An opaque
/// function runs as a hash of its arguments.
class Tape {
public:
  Tape() = default;
  Tape(const Words &From, Word Result);

  uint64_t run(const Granule *Inputs) const;
  llvm::ArrayRef<WordTerm> terms() const { return Terms; }
  unsigned bits() const { return Terms.back().Bits; }
  bool isOpaque() const { return Opaque; }
  /// Whether it multiplies two words of which neither is a constant.
  bool multiplies() const { return Multiplies; }

private:
  llvm::SmallVector<WordTerm, 0> Terms;
  bool Opaque = false, Multiplies = false;
};

/// The low \p Bits bits of \p Lane, all through 64 bits.
inline uint64_t repeated(uint64_t Lane, unsigned Bits) {
  return (Lane & llvm::maxUIntN(Bits)) * (~uint64_t(0) / llvm::maxUIntN(Bits));
}

/// Scatters the bits of \p Seed, the same on every host.
inline uint64_t scramble(uint64_t Seed) {
  Seed = (Seed ^ Seed >> 31) * 0xd6e8feb86659fd93 + 0x9e3779b97f4a7c15;
  Seed = (Seed ^ Seed >> 29) * 0xd6e8feb86659fd93;
  return Seed ^ Seed >> 32;
}

} // namespace svefold

#endif
