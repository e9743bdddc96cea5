// The candidates for a plan, and a cheap estimate of what each costs.

#ifndef SVEFOLD_LOOPS_COSTING_H
#define SVEFOLD_LOOPS_COSTING_H

#include "loops/Hints.h"
#include "loops/Plan.h"

namespace svefold {

/// The legal ways to compile the loop, smallest first. The loop as written
/// leads the list unless a split is forced.
llvm::SmallVector<Candidate> candidatesFor(const Plan &P, Hints Asked,
                                           bool KeepSmall);

/// Cycles for each iteration of the source loop, from its instruction mix and
/// its longest loop-carried chain.
double estimateCycles(const Plan &P, Candidate How);

/// The best of \p Candidates over a typical run of the loop, given the cycles
/// that each takes for an iteration of the source. A larger one has to be
/// clearly faster.
Candidate choose(const Plan &P, llvm::ArrayRef<Candidate> Candidates,
                 unsigned TuningVScale,
                 llvm::function_ref<double(Candidate)> CyclesOf);

/// \p How with as many blocks after its body as repay their size.
Candidate withBlocks(const Plan &P, Candidate How);

} // namespace svefold

#endif
