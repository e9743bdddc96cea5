// Expressions that a small table describes in full: bitwise logic by its truth
// table, and tests of one vector by the set of values that pass.

#ifndef SVEFOLD_COMBINE_IDIOMS_TABULATED_H
#define SVEFOLD_COMBINE_IDIOMS_TABULATED_H

#include "combine/idioms/Expression.h"
#include "combine/idioms/Words.h"
#include "intrinsics/Target.h"

namespace svefold {

/// The few values of its one vector at which the test \p E changes its answer,
/// in rising order. They are a guess, and none if there seem to be many.
llvm::SmallVector<uint64_t, 4> edgesOf(const Expression &E, const Tape &Source,
                                       unsigned &Spent);

// Each of these appends a guess at \p E that costs less than \p Work, and that
// is yet to be proved. \p Source runs the first lanes of \p E.

/// Two bitwise instructions.
std::optional<unsigned> appendLogic(Expression &E, const Tape &Source,
                                    unsigned Work, const Target &Machine);
/// A `match` or an `nmatch`.
std::optional<unsigned> appendSetTest(Expression &E, const Tape &Source,
                                      unsigned Work, const Target &Machine);
/// A subtraction and a compare, for a test with two \p Edges.
unsigned appendRangeTest(Expression &E, const Tape &Source,
                         llvm::ArrayRef<uint64_t> Edges);

} // namespace svefold

#endif
