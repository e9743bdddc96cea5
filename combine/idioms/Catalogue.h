// The instructions that can stand for an expression: each liftable row of the
// table, at each of its types.

#ifndef SVEFOLD_COMBINE_IDIOMS_CATALOGUE_H
#define SVEFOLD_COMBINE_IDIOMS_CATALOGUE_H

#include "combine/idioms/Expression.h"
#include "combine/idioms/Words.h"
#include "intrinsics/Target.h"

namespace svefold {

/// The most operands that a row has.
constexpr unsigned MaxOperands = 6;

class Entry {
public:
  Entry(const Row &Kind, Format Result, llvm::ArrayRef<Format> Operands);

  const Row *Kind;
  Format Result;
  llvm::SmallVector<Format, 4> Operands;
  /// The vectors come first; any other operands are immediates.
  unsigned NumVectors = 0;
  bool HasFloat = false, ChangesSize = false, PassesOverNaNs = false;

  bool hasImmediates() const { return NumVectors < Operands.size(); }

  // These are worked out when first asked for.

  /// The first lane or two of the result, from the operands. Null if they
  /// cannot be lifted.
  const Tape *probe();
  /// Each choice of immediates that the instruction takes; one empty choice if
  /// it has none.
  llvm::ArrayRef<llvm::SmallVector<uint64_t, 2>> immediates();

private:
  std::optional<std::optional<Tape>> Probe;
  std::optional<llvm::SmallVector<llvm::SmallVector<uint64_t, 2>, 1>> Choices;
};

/// Whether \p R takes another value in place of a NaN. The hardware does so
/// only for a quiet one, but code that tests for NaNs catches them all.
bool passesOverNaNs(const Row &R);

inline bool isLegal(const Row &R, const Target &Machine) {
  return (Machine.has(R.Needs) || R.Unpredicated == Extension::SVE) &&
         (R.Streams || !Machine.MayStream);
}

/// The entries whose widest lanes have \p Bits bits, in the table's order.
llvm::MutableArrayRef<Entry> entriesOf(unsigned Bits);

} // namespace svefold

#endif
