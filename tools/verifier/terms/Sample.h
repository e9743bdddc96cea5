// Concrete values for the variables and the initial memory, and what
// expressions come to with them.

#ifndef SVEFOLD_TOOLS_VERIFIER_TERMS_SAMPLE_H
#define SVEFOLD_TOOLS_VERIFIER_TERMS_SAMPLE_H

#include "tools/verifier/Verify.h"
#include "tools/verifier/terms/Expr.h"
#include <set>

namespace svefold::verify {

/// What a variable stands for, which says what values are worth trying.
enum class Role : uint8_t { Argument, Address, Choice, Probe };

/// A variable's number: lane \p Lane of the thing that \p Owner numbers.
inline uint64_t variableNumber(Role As, unsigned Owner, unsigned Lane = 0,
                               FloatKind Float = FloatKind::None) {
  return uint64_t(As) << 60 | uint64_t(Float) << 56 | uint64_t(Owner) << 24 |
         Lane;
}
inline Role roleOf(Expr Var) { return Role(Var->Value >> 60); }
inline unsigned ownerOf(Expr Var) { return uint32_t(Var->Value >> 24); }

/// What is not fixed follows from the seed; seed 0 gives zeros.
struct Sample {
  uint64_t Seed = 0;
  std::map<uint64_t, uint64_t> Variables;
  std::map<uint64_t, uint8_t> Bytes;
  /// Arguments that are plain zeros, whatever else is said.
  std::set<unsigned> Cleared;
  /// A constant that fills memory, and each argument's lanes of its width. All
  /// predicates are then true.
  Expr Filler = nullptr;

  uint64_t valueOf(Expr Var) const;
  uint8_t byteAt(uint64_t Address) const;
};

class Evaluator {
public:
  explicit Evaluator(Terms &T) : T(T) {}
  /// Sets what run() computes.
  void prepare(llvm::ArrayRef<Expr> Roots);
  /// With \p OpensAll, the new function's unspecified lanes are open too.
  void run(const Sample &S, bool OpensAll = false);

  Word operator[](Expr E) const { return Values[E->Id]; }
  /// Reads a memory that was among the roots.
  Word load(Expr Memory, uint64_t Address, unsigned Bytes) const;
  llvm::ArrayRef<Expr> parts() const { return Parts; }

private:
  Word compute(Expr E);
  uint64_t openBits(Expr E) const;

  /// The addresses of some neighbouring stores, for a load to pass at once.
  struct Stretch {
    uint64_t Least, Most;
    Expr Before;
    unsigned Count;
  };

  Terms &T;
  const Sample *Current = nullptr;
  std::vector<Expr> Parts;
  std::vector<Word> Values;
  llvm::DenseMap<Expr, Stretch> Stretches;
};

} // namespace svefold::verify

#endif
