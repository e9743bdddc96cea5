// Carries out a plan: puts an all-true, unrolled copy of a loop before it.

#ifndef SVEFOLD_LOOPS_SPLIT_H
#define SVEFOLD_LOOPS_SPLIT_H

#include "loops/Plan.h"

namespace svefold {

/// The loop itself stays, as the tail. Returns the branch that sends short
/// counts straight to it.
///
/// This uses and updates no analysis and deletes nothing that was there, so the
/// plans of other, disjoint loops stay valid.
llvm::BranchInst *split(const Plan &P, Candidate How);

/// Call once before splitting. InstCombine would otherwise push the guards'
/// freezes on to `llvm.vscale`, where they hide every `mul vl` offset.
void markVScaleDefined(llvm::Function &F);

} // namespace svefold

#endif
