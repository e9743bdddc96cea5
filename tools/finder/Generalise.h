// Writes a find as rules, from the most general guess to the find itself.

#ifndef SVEFOLD_TOOLS_FINDER_GENERALISE_H
#define SVEFOLD_TOOLS_FINDER_GENERALISE_H

#include "combine/idioms/Expression.h"

namespace svefold::finder {

/// Texts of the form `pattern, result[, condition]` for replacing the root of
/// \p E by its last node: with any constants, with constants that follow the
/// lane width, with these constants, and last at these types alone.
std::vector<std::string> spellRules(const Expression &E);

/// A name such as `sub_eor_is_and`.
std::string nameRule(const Expression &E);

} // namespace svefold::finder

#endif
