// Expressions that a small table describes in full: bitwise logic by its truth
// table, and tests of one narrow vector by the set of values that pass.

#ifndef SVEFOLD_COMBINE_IDIOMS_TABULATED_H
#define SVEFOLD_COMBINE_IDIOMS_TABULATED_H

#include "combine/idioms/Expression.h"
#include "combine/idioms/Words.h"
#include "intrinsics/Target.h"

namespace svefold {

// Each of these appends a guess at \p E that costs less than \p Work, and that
// is yet to be proved. \p Source runs the first lanes of \p E.

/// Two bitwise instructions.
std::optional<unsigned> appendLogic(Expression &E, const Tape &Source,
                                    unsigned Work, const Target &Machine);
/// A `match` or an `nmatch`.
std::optional<unsigned> appendSetTest(Expression &E, const Tape &Source,
                                      unsigned Work, const Target &Machine);

} // namespace svefold

#endif
