// What must be impossible for the new function to replace the old one.

#ifndef SVEFOLD_TOOLS_VERIFIER_DECIDE_GOALS_H
#define SVEFOLD_TOOLS_VERIFIER_DECIDE_GOALS_H

#include "tools/verifier/decide/Observe.h"

namespace svefold::verify {

/// That If is true, and that A and B, if they are given, differ.
struct Goal {
  Expr If, A = nullptr, B = nullptr;
  FloatKind Float = FloatKind::None;

  Expr violation(Terms &T) const {
    return A ? T.both(If,
                      T.negate(T.same(T.under(A, If), T.under(B, If), Float)))
             : If;
  }
};

enum class Topic { Result, Memory, Touches, Definedness };
constexpr Topic AllTopics[] = {Topic::Result, Topic::Memory, Topic::Touches,
                               Topic::Definedness};

/// Leaves out those that are plainly impossible. Unless \p Exact, no two bases
/// are compared, so a goal may be possible though nothing is wrong. Nothing if
/// there is no such form, or if it is too large.
std::optional<std::vector<Goal>> goalsOf(Terms &T, const Pair &Both,
                                         Topic About, bool Exact);

} // namespace svefold::verify

#endif
