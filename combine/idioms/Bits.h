// Decides whether two words are equal, by bringing each bit of both to the
// normal form of Diagram.h.

#ifndef SVEFOLD_COMBINE_IDIOMS_BITS_H
#define SVEFOLD_COMBINE_IDIOMS_BITS_H

#include "combine/idioms/Words.h"

namespace svefold {

/// Whether \p New is sure to equal \p Old, and to be poison only if that is.
/// The work is taken from \p Budget; the answer is no if that runs out. If
/// \p AddsPoison is given, more poison sets that and does not make it no.
bool refinesBits(const Words &W, Word Old, Word New, unsigned &Budget,
                 bool *AddsPoison = nullptr);

} // namespace svefold

#endif
