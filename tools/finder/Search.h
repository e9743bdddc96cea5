// Looks for one or two instructions that pass the same tests as an expression
// and cost less. What it finds is yet to be proved.

#ifndef SVEFOLD_TOOLS_FINDER_SEARCH_H
#define SVEFOLD_TOOLS_FINDER_SEARCH_H

#include "tools/finder/Harvest.h"

namespace svefold::finder {

/// The expression of \p Of, with more nodes of which the last is a cheaper
/// equal of its root. It tries at most \p Budget candidates, cheapest first.
std::optional<Expression> searchEqual(const Specimen &Of, uint64_t Budget);

} // namespace svefold::finder

#endif
