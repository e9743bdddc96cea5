// One lane of each lane-wise primitive, as a Z3 bit-vector.

#ifndef SVEFOLD_TOOLS_PROVER_ARITHMETIC_H
#define SVEFOLD_TOOLS_PROVER_ARITHMETIC_H

#include "intrinsics/Program.h"
#include <optional>
#include <z3++.h>

namespace svefold {

/// Each is sound for proofs. Abstract and Real also have counterexamples that
/// the machine lacks.
enum class Encoding {
  /// The operations as the solver knows them.
  Exact,
  /// Exact, with left shifts and complements as ring operations.
  Polynomial,
  /// Exact, with signs and operand order taken out of the costly operations.
  Factored,
  /// Factored, with what is left of those operations uninterpreted.
  Abstract,
  /// Floating-point values are real numbers.
  Real,
};

/// Multiplies, divides and rounding arithmetic, whose circuits are large.
bool isCostly(Prim Op);

/// The lane with these bits.
z3::expr literalLane(z3::context &Z, Encoding How, llvm::Type *Ty,
                     uint64_t Bits);

/// \p Op on \p Args, the first of which has type \p From. Reductions take two
/// lanes. Where the primitive is undefined, the result is arbitrary. Nothing if
/// \p Op has no encoding.
std::optional<z3::expr> integerLane(Encoding How, Prim Op,
                                    llvm::ArrayRef<z3::expr> Args,
                                    llvm::Type *To);
std::optional<z3::expr> floatLane(Encoding How, Prim Op,
                                  llvm::ArrayRef<z3::expr> Args,
                                  llvm::Type *From, llvm::Type *To);

inline unsigned widthOf(const z3::expr &X) { return X.get_sort().bv_size(); }
inline z3::expr like(const z3::expr &X, uint64_t Bits) {
  return X.ctx().bv_val(Bits, widthOf(X));
}
inline z3::expr asBit(const z3::expr &Test) {
  return ite(Test, Test.ctx().bv_val(1, 1), Test.ctx().bv_val(0, 1));
}
inline z3::expr isSet(const z3::expr &Bit) { return Bit == like(Bit, 1); }
inline z3::expr topBit(const z3::expr &X) {
  return X.extract(widthOf(X) - 1, widthOf(X) - 1);
}

/// A function of \p Args of which nothing is known but its \p Name.
z3::expr uninterpreted(const llvm::Twine &Name, llvm::ArrayRef<z3::expr> Args,
                       const z3::sort &Result);

} // namespace svefold

#endif
