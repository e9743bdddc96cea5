// A plan as text, for tests and for debugging.

#include "intrinsics/analysis/Print.h"
#include "loops/Loops.h"
#include "loops/Plan.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;

namespace svefold {

static raw_ostream &operator<<(raw_ostream &OS, Quantity Q) {
  if (Q.getScalable())
    OS << Q.getScalable() << " * vscale" << (Q.getFixed() ? " + " : "");
  if (Q.getFixed() || !Q.getScalable())
    OS << Q.getFixed();
  return OS;
}

void Plan::print(raw_ostream &OS) const {
  if (IsRemainder)
    OS << "  tail of an earlier loop\n";
  if (Guessed)
    OS << "  if " << asOperand(Guessed->Variable) << " is " << Guessed->Holds
       << '\n';
  if (HasOpenExit)
    OS << "  an exit depends on the data\n";
  for (const Limit &Bound : Bounds.all())
    OS << "  limit " << *Bound.Low << (Bound.Signed ? " <=s " : " <=u ")
       << *Bound.High << ", speed " << Bound.Speed << ", gap " << Bound.Gap
       << (Bound.GuardsWrap ? ", against wrapping\n" : "\n");
  for (auto [Predicate, Lanes] : FullPredicates)
    OS << "  full " << asOperand(Predicate) << ", " << Lanes
       << " lanes a quadword\n";
  for (auto [Choice, Outcome] : Decided)
    OS << "  decided " << asOperand(Choice->getOperand(0))
       << (Outcome ? " true\n" : " false\n");
  for (const Induction &Counter : Inductions)
    OS << "  induction " << asOperand(Counter.Phi) << " by " << *Counter.Step
       << '\n';
  for (auto [Index, Moving] : enumerate(Streams)) {
    OS << "  stream from " << *Moving.Start << " by " << *Moving.Step << '\n';
    for (auto [Pointer, At] : Addresses)
      if (At.StreamIndex == Index)
        OS << "    " << asOperand(*Pointer) << " at " << At.Offset << '\n';
  }
  for (const Accumulator &Running : Accumulators) {
    OS << "  accumulator " << asOperand(Running.Phi) << " through ";
    interleaveComma(map_range(Running.Links, asOperand), OS);
    OS << '\n';
  }
  OS << "  work:\n";
  for (Instruction *I : Work.keys())
    OS << "  " << *I << '\n';
}

PreservedAnalyses PrintPlansPass::run(Function &F,
                                      FunctionAnalysisManager &AM) {
  auto &LI = AM.getResult<LoopAnalysis>(F);
  for (Loop *L : LI.getLoopsInPreorder()) {
    errs() << "Plan of " << asOperand(L->getHeader()) << " in " << F.getName()
           << ":\n";
    Expected<Plan> P = makePlan(*L, LI, AM.getResult<DominatorTreeAnalysis>(F),
                                AM.getResult<ScalarEvolutionAnalysis>(F));
    if (P)
      P->print(errs());
    else
      errs() << "  none: " << toString(P.takeError()) << '\n';
  }
  return PreservedAnalyses::all();
}

} // namespace svefold
