// Proves that one node of an expression can replace another.

#ifndef SVEFOLD_COMBINE_IDIOMS_REFINEMENT_H
#define SVEFOLD_COMBINE_IDIOMS_REFINEMENT_H

#include "combine/idioms/Expression.h"
#include "combine/idioms/Words.h"

namespace svefold {

/// The most leaves that an expression can be tested with.
constexpr unsigned MaxLeaves = 4;
using TestInput = std::array<Granule, MaxLeaves>;

/// Input number \p Index for the leaves of \p E: random lanes first, then more
/// and more edges, constants of \p E and near copies of other leaves. The first
/// lane of a predicate is always true.
TestInput testInput(const Expression &E, unsigned Index);

/// Whether, at each of \p VScales, every lane of \p New is sure to equal that
/// of \p Old, and to be poison only if that is. The work is bounded, and is
/// added to \p Spent. \p AddsPoison is as for refinesBits.
bool refines(const Expression &E, unsigned Old, unsigned New,
             llvm::ArrayRef<unsigned> VScales, unsigned &Spent,
             bool *AddsPoison);

/// How a reduction joins lanes, and how it first extends them.
struct Total {
  Prim Step;
  bool Signed;
};
/// Whether \p Old of all lanes of \p E, which has one leaf, is sure to be \p
/// New of that leaf's bytes as lanes of \p Bits bits. Both are taken at \p
/// Width bits.
bool keepsTotal(const Expression &E, Total Old, Total New, unsigned Bits,
                unsigned Width, llvm::ArrayRef<unsigned> VScales);

} // namespace svefold

#endif
