// Expressions as Z3's bit-vectors.

#ifndef SVEFOLD_TOOLS_VERIFIER_DECIDE_FORMULA_H
#define SVEFOLD_TOOLS_VERIFIER_DECIDE_FORMULA_H

#include "tools/prover/Arithmetic.h"
#include "tools/verifier/terms/Expr.h"

namespace svefold::verify {

/// A byte of a memory, at a base plus a constant.
using BytePlace = std::tuple<unsigned, unsigned, uint64_t>;
BytePlace placeOf(Expr Memory, Expr Address, unsigned Byte);

class Formula {
public:
  /// With no \p Cuts, loads are followed through stores.
  Formula(z3::context &Z, Terms &T, Encoding How,
          const llvm::DenseSet<Expr> *Cuts)
      : Z(Z), T(T), How(How), Cuts(Cuts), Facts(Z) {}

  /// That each of \p All is true, and that each unknown is in its range.
  z3::expr holds(llvm::ArrayRef<Expr> All);
  z3::expr valueOf(Expr E) const { return Values.at(E); }

  /// A byte that is an unknown. Others at the same address are not tied to it.
  struct Byte {
    Expr Memory, Address;
    unsigned Offset;
    z3::expr Value;
  };
  std::map<BytePlace, Byte> Bytes;
  std::vector<Expr> Variables;
  /// False if it was too large, or has a primitive with no encoding.
  bool IsComplete = true;

private:
  z3::expr unknown(unsigned Width);
  z3::expr encode(Expr E);
  z3::expr byteOf(Expr Load, unsigned Offset);
  z3::expr pick(llvm::ArrayRef<Expr> Entries, const z3::expr &Index,
                size_t First, unsigned Bits);

  z3::context &Z;
  Terms &T;
  Encoding How;
  const llvm::DenseSet<Expr> *Cuts;
  std::map<Expr, z3::expr> Values;
  z3::expr_vector Facts;
  unsigned NumUnknowns = 0, NumOverlaps = 0;
};

} // namespace svefold::verify

#endif
