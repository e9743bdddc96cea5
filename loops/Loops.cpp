#include "loops/Loops.h"
#include "intrinsics/Changes.h"
#include "intrinsics/Target.h"
#include "loops/Cases.h"
#include "loops/Costing.h"
#include "loops/Hoist.h"
#include "loops/Nest.h"
#include "loops/Search.h"
#include "loops/Split.h"
#include "loops/SteadyState.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ProfileSummaryInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/Transforms/Scalar/ADCE.h"
#include "llvm/Transforms/Scalar/EarlyCSE.h"
#include "llvm/Transforms/Scalar/SimplifyCFG.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"
#include "llvm/Transforms/Utils/LoopUtils.h"
#include "llvm/Transforms/Utils/SizeOpts.h"

#define DEBUG_TYPE "svefold-loops"

using namespace llvm;

ALWAYS_ENABLED_STATISTIC(NumSplit, "Loops split into a body and a tail");

namespace svefold {

/// A loop entered this many times less often than its function is cold.
static constexpr unsigned ColdRatio = 1000;
/// Each versioned nest costs a fresh dominator tree.
static constexpr unsigned MaxGuardsHoisted = 8, MaxLoopsByCase = 8;
/// A nest with this many SVE loops three deep is blocked by hand.
static constexpr unsigned BlockedNest = 6;

LoopsPass::LoopsPass(LoopOptions Opts, FunctionPassManager FoldBodies,
                     FunctionPassManager Finish)
    : Opts(Opts), Finish(std::move(Finish)) {
  Fold.addPass(SimplifyCFGPass());
  Fold.addPass(EarlyCSEPass());
  Fold.addPass(ADCEPass());
  Fold.addPass(std::move(FoldBodies));
}

/// Whether a block of \p L itself, not of an inner loop, has a match.
static bool hasOwn(const Loop &L, const LoopInfo &LI,
                   function_ref<bool(Instruction &)> Matches) {
  return any_of(L.blocks(), [&](BasicBlock *Block) {
    return LI.getLoopFor(Block) == &L && any_of(*Block, Matches);
  });
}

static bool hasOwnWhile(const Loop &L, const LoopInfo &LI) {
  return hasOwn(L, LI, [](Instruction &I) { return isWhile(&I); });
}

static bool hasVectors(const Loop &L, const LoopInfo &LI) {
  return hasOwn(L, LI, [](Instruction &I) {
    return I.getType()->isScalableTy() || any_of(I.operands(), [](Value *V) {
             return V->getType()->isScalableTy();
           });
  });
}

/// An outer loop is split when its predicate governs the loops within.
static bool governsNest(const Loop &L, const LoopInfo &LI) {
  return (hasOwnWhile(L, LI) || asksForSplit(L.getLoopID())) &&
         none_of(drop_begin(L.getLoopsInPreorder()), [&](const Loop *Inner) {
           return hasOwnWhile(*Inner, LI) || asksForSplit(Inner->getLoopID());
         });
}

static bool isCold(const Loop &L, FunctionAnalysisManager &AM) {
  Function &F = *L.getHeader()->getParent();
  auto &BFI = AM.getResult<BlockFrequencyAnalysis>(F);
  auto *PSI = AM.getResult<ModuleAnalysisManagerFunctionProxy>(F)
                  .getCachedResult<ProfileSummaryAnalysis>(*F.getParent());
  return F.hasFnAttribute(Attribute::Cold) ||
         shouldOptimizeForSize(L.getHeader(), PSI, &BFI) ||
         BFI.getBlockFreq(L.getLoopPreheader()).getFrequency() <
             BFI.getEntryFreq().getFrequency() / ColdRatio;
}

static void reportUnsplit(Loop &L, const Twine &Why,
                          OptimizationRemarkEmitter &ORE) {
  if (asksForSplit(L.getLoopID())) {
    ORE.emit(DiagnosticInfoOptimizationFailure(DEBUG_TYPE,
                                               "FailedRequestedSplit",
                                               L.getStartLoc(), L.getHeader())
             << "loop not split as requested: " << Why.str());
    dropSplitRequest(L);
  }
  ORE.emit([&] {
    return OptimizationRemarkMissed(DEBUG_TYPE, "NotSplit", L.getStartLoc(),
                                    L.getHeader())
           << "loop not split: " << Why.str();
  });
}

static void reportSplit(const Plan &P, Candidate How, bool Searched,
                        OptimizationRemarkEmitter &ORE) {
  ++NumSplit;
  ORE.emit([&] {
    OptimizationRemark Remark(DEBUG_TYPE, "Split", P.L->getStartLoc(),
                              P.L->getHeader());
    Remark << "loop split into " << ore::NV("Copies", How.Copies)
           << (How.Copies == 1 ? " all-true copy" : " all-true copies")
           << (P.needsNoTail(How.Copies) ? " with no tail" : " and a tail");
    if (How.Parts > 1)
      Remark << ", with " << ore::NV("Accumulators", How.Parts)
             << " accumulators";
    if (Searched)
      Remark << ", chosen by search";
    return Remark;
  });
  auto Report = [&](Transform Which, bool Applies) {
    if (Applies)
      ORE.emit([&] { return remarkOf(Which, *P.L->getLoopLatch()); });
  };
  Report(Transform::EarlyExits, P.HasOpenExit);
  Report(Transform::Reloads, !P.Reloaded.loads().empty());
  Report(Transform::Blocks, How.Blocks);
  Report(Transform::VariableSteps, P.Guessed.has_value());
  Report(Transform::FloatExtremes,
         How.Parts > 1 && any_of(P.Accumulators, [](const Accumulator &Acc) {
           return !Acc.Flags.allowReassoc();
         }));
}

static void hoistGuards(Function &F, ArrayRef<BranchInst *> Guards) {
  DominatorTree DT(F);
  LoopInfo LI(DT);
  // One guard for each nest, or its copies would multiply.
  SmallPtrSet<Loop *, 4> Nests;
  SmallVector<BranchInst *> Chosen;
  for (BranchInst *Guard : Guards)
    if (Loop *L = LI.getLoopFor(Guard->getParent()))
      if (Chosen.size() < MaxGuardsHoisted &&
          Nests.insert(L->getOutermostLoop()).second)
        Chosen.push_back(Guard);
  for (BranchInst *Guard : Chosen)
    if (hoistGuard(*Guard, LI, DT)) {
      DT.recalculate(F);
      LI = LoopInfo(DT);
    }
}

/// Brings the SVE loops into the form that planning needs, and hoists from
/// them.
static bool prepareLoops(Function &F, FunctionAnalysisManager &AM,
                         bool KeepSmall) {
  auto &LI = AM.getResult<LoopAnalysis>(F);
  auto &DT = AM.getResult<DominatorTreeAnalysis>(F);
  bool Changed = false;
  for (Loop *Nest : to_vector(LI)) {
    if (none_of(Nest->getLoopsInPreorder(),
                [&](Loop *L) { return hasVectors(*L, LI); }))
      continue;
    Changed |= simplifyLoop(Nest, &DT, &LI, nullptr, nullptr, nullptr, false);
    Nest = Nest->getOutermostLoop();
    SmallVector<Loop *, 4> Loops = Nest->getLoopsInPreorder();
    for (Loop *L : reverse(Loops))
      Changed |= mayMake({Change::Loop, "hoist", F, L->getStartLoc()}) &&
                 hoistInvariants(*L, LI, KeepSmall);
    Changed |= formLCSSARecursively(*Nest, DT, &LI, nullptr);
  }
  if (Changed) {
    PreservedAnalyses Kept;
    Kept.preserve<LoopAnalysis>().preserve<DominatorTreeAnalysis>();
    AM.invalidate(F, Kept);
  }
  return Changed;
}

/// Whether an outer loop starts this one again from where it last stopped, as a
/// merge or a tokeniser does. Such a search seldom gets far.
static bool resumesSearch(const Plan &P) {
  Loop *Outer = P.L->getParentLoop();
  if (!P.HasOpenExit || !Outer || P.ExpectedTrips)
    return false;
  const Limit &Bound = *P.Bounds.primary();
  return any_of(ArrayRef<const SCEV *>{Bound.Low, Bound.High},
                [&](const SCEV *End) {
                  return SCEVExprContains(End, [&](const SCEV *S) {
                    auto *Leaf = dyn_cast<SCEVUnknown>(S);
                    return Leaf && !Outer->isLoopInvariant(Leaf->getValue()) &&
                           !isa<LoadInst>(Leaf->getValue());
                  });
                });
}

/// The nests that are blocked by hand, as a matrix product is. What splitting
/// one of their loops adds to the live scalars is spilt in the others.
static SmallPtrSet<Loop *, 2> crowdedNests(const LoopInfo &LI) {
  SmallPtrSet<Loop *, 2> Crowded;
  for (Loop *Nest : LI)
    if (count_if(Nest->getLoopsInPreorder(), [&](Loop *L) {
          return L->isInnermost() && L->getLoopDepth() > 2 && !isCase(*L) &&
                 hasVectors(*L, LI);
        }) >= BlockedNest)
      Crowded.insert(Nest);
  return Crowded;
}

/// Takes the loop's reloads as constant if it can be planned so.
static Expected<Plan> bestPlan(Loop &L, FunctionAnalysisManager &AM,
                               Transforms Allowed, bool KeepSmall) {
  Function &F = *L.getHeader()->getParent();
  auto &LI = AM.getResult<LoopAnalysis>(F);
  auto &DT = AM.getResult<DominatorTreeAnalysis>(F);
  auto &SE = AM.getResult<ScalarEvolutionAnalysis>(F);
  if (Allowed.has(Transform::Reloads) && !KeepSmall && L.isInnermost() &&
      L.isLoopSimplifyForm()) {
    Reloads Reloaded(L, DT, LI);
    if (!Reloaded.loads().empty())
      if (std::optional<Plan> P =
              expectedToOptional(makePlan(L, LI, DT, SE, Allowed, Reloaded)))
        return std::move(*P);
    Reloaded.abandon();
  }
  return makePlan(L, LI, DT, SE, Allowed);
}

static bool isPredicatedAsWritten(const Loop &L, const LoopInfo &LI) {
  return !isSplitPart(L) && !isAutoVectorised(L) && hasOwnWhile(L, LI) &&
         !hasOwn(L, LI, callsSME) && Hints(L).Veto.empty();
}

/// A choice that is reloaded is invariant only there.
static bool isBody(const Loop &L, const LoopInfo &) {
  return isSplitPart(L, SplitPart::Body);
}

/// Takes an invariant choice out of each loop of a kind that has one.
static bool separateCases(Function &F, FunctionAnalysisManager &AM,
                          bool IsOfKind(const Loop &, const LoopInfo &)) {
  auto &LI = AM.getResult<LoopAnalysis>(F);
  auto &DT = AM.getResult<DominatorTreeAnalysis>(F);
  SmallVector<std::pair<Loop *, Instruction *>> Found;
  for (Loop *L : LI.getLoopsInPreorder())
    if (Found.size() < MaxLoopsByCase && L->isInnermost() && !isCase(*L) &&
        IsOfKind(*L, LI))
      if (Instruction *Choice = invariantChoice(*L, DT);
          Choice && !isCold(*L, AM) &&
          mayMake(
              {Change::Loop, nameOf(Transform::Cases), F, L->getStartLoc()}))
        Found.emplace_back(L, Choice);
  if (Found.empty())
    return false;
  for (auto [L, Choice] : Found)
    AM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit(
        [&, Where = Choice->getParent()] {
          return remarkOf(Transform::Cases, *Where);
        });
  for (auto [L, Choice] : Found)
    versionByCase(*L, *Choice, LI, DT);
  AM.invalidate(F, PreservedAnalyses::none());
  SimplifyCFGPass().run(F, AM);
  AM.invalidate(F, PreservedAnalyses::none());
  prepareLoops(F, AM, /*KeepSmall=*/false);
  return true;
}

/// Plans every loop of one level before it changes any, so that one set of
/// analyses serves them all.
bool LoopsPass::splitLoops(Function &F, FunctionAnalysisManager &AM,
                           Level Which, unsigned &TrialsLeft) {
  auto &LI = AM.getResult<LoopAnalysis>(F);
  SmallVector<std::pair<Plan, Candidate>, 0> Chosen;
  SmallPtrSet<Loop *, 2> Crowded = crowdedNests(LI);
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (L->isInnermost() != (Which == Level::Innermost) || isSplitPart(*L) ||
        !(asksForSplit(L->getLoopID()) ||
          (hasVectors(*L, LI) && !isAutoVectorised(*L))))
      continue;
    auto &ORE = AM.getResult<OptimizationRemarkEmitterAnalysis>(F);
    if (Which == Level::Outer && !governsNest(*L, LI)) {
      if (asksForSplit(L->getLoopID()))
        reportUnsplit(*L, "an inner loop has its own predicate", ORE);
      continue;
    }
    // A tail runs for a few vectors, so the loops within it are left small.
    Hints Asked(*L);
    if (Loop *Parent = L->getParentLoop();
        Parent && isSplitPart(*Parent, SplitPart::Tail) && !Asked.Forced)
      continue;
    bool KeepSmall = Opts.KeepSmall || F.hasOptSize() ||
                     (L->getLoopPreheader() && isCold(*L, AM));
    Expected<Plan> P = Asked.Veto.empty()
                           ? bestPlan(*L, AM, Opts.Allowed, KeepSmall)
                           : createStringError(Asked.Veto);
    if (!P) {
      reportUnsplit(*L, toString(P.takeError()), ORE);
      continue;
    }

    scope_exit Undo([&] { P->Reloaded.abandon(); });
    if (!Asked.Forced && (P->IsRemainder || !P->stepsByVectors())) {
      reportUnsplit(*L,
                    P->IsRemainder ? "it is the tail of the loop before it"
                                   : "it does not step by vectors",
                    ORE);
      continue;
    }

    if (!Asked.Forced && resumesSearch(*P)) {
      reportUnsplit(*L, "it is one of many short searches", ORE);
      continue;
    }

    if (!Asked.Forced && Crowded.contains(L->getOutermostLoop())) {
      reportUnsplit(*L, "the loops around it need the registers", ORE);
      continue;
    }

    SmallVector<Candidate> Candidates = candidatesFor(*P, Asked, KeepSmall);
    std::optional<Measurements> Measured;
    if (Opts.Search && Candidates.size() > 1)
      Measured = measureCandidates(
          *P, Candidates, TrialsLeft, AM,
          [&](Function &Copy) {
            Fold.run(Copy, AM);
            Finish.run(Copy, AM);
          },
          ORE);
    if (Measured)
      erase_if(Candidates,
               [&](Candidate How) { return !Measured->count(How); });
    Candidate Best = choose(
        *P, Candidates,
        AM.getResult<TargetIRAnalysis>(F).getVScaleForTuning().value_or(1),
        [&](Candidate How) {
          return Measured ? Measured->at(How) : estimateCycles(*P, How);
        });
    if (!Best.Copies) {
      reportUnsplit(*L,
                    KeepSmall ? "it is cold or optimised for size"
                              : "it would be no faster",
                    ORE);
      continue;
    }
    if (Opts.Allowed.has(Transform::Blocks) && !Asked.Forced)
      Best = withBlocks(*P, Best);
    if (!mayMake({Change::Loop, "split", F, L->getStartLoc()}))
      continue;
    reportSplit(*P, Best, Measured.has_value(), ORE);
    Undo.release();
    Chosen.emplace_back(std::move(*P), Best);
  }
  if (Chosen.empty())
    return false;

  markVScaleDefined(F);
  SmallVector<BranchInst *> Guards;
  for (auto &[P, How] : Chosen) {
    Guards.push_back(split(P, How));
    P.Reloaded.restore();
  }
  AM.invalidate(F, PreservedAnalyses::none());
  if (!Opts.KeepSmall && !F.hasOptSize())
    hoistGuards(F, Guards);
  Fold.run(F, AM);
  prepareLoops(F, AM, Opts.KeepSmall || F.hasOptSize());
  return true;
}

PreservedAnalyses LoopsPass::run(Function &F, FunctionAnalysisManager &AM) {
  if (!usesSVE(F) || AM.getResult<LoopAnalysis>(F).empty())
    return PreservedAnalyses::all();
  unsigned TrialsLeft = MaxTrialsPerFunction;
  bool Changed = prepareLoops(F, AM, Opts.KeepSmall || F.hasOptSize());
  bool ByCases =
      Opts.Allowed.has(Transform::Cases) && !Opts.KeepSmall && !F.hasOptSize();
  Changed |= ByCases && separateCases(F, AM, isPredicatedAsWritten);
  Changed |= splitLoops(F, AM, Level::Outer, TrialsLeft);
  if (splitLoops(F, AM, Level::Innermost, TrialsLeft)) {
    Changed = true;
    if (ByCases)
      separateCases(F, AM, isBody);
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace svefold
