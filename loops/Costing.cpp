#include "loops/Costing.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/CoreModel.h"
#include "intrinsics/analysis/Cost.h"
#include "intrinsics/analysis/Predicates.h"
#include "loops/LaneCounts.h"
#include "loops/SteadyState.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;

namespace svefold {

/// Instructions in an unrolled body, and in one that is only split.
static constexpr unsigned MaxUnrolledSize = 128, MaxSplitSize = 300;
/// A pragma gets fewer copies than it asks for if they would be more than this.
static constexpr unsigned MaxForcedSize = 768;
/// Vectors that `mul vl` addressing reaches from one pointer.
static constexpr unsigned AddressReach = 8;
static constexpr unsigned MaxStreams = 12, MaxCarriedVectors = 16;
/// Iterations assumed of a loop, or an inner loop, whose count is unknown.
static constexpr unsigned TypicalTrips = 64, TypicalInnerTrips = 4;
/// The counts, equally likely on a log scale, over which blocks are judged.
static constexpr unsigned FewestTrips = 4, MostTrips = 128;
/// Of a split, and of filling and draining the core.
static constexpr double SetupCycles = 3, CallCycles = 10;
/// The share of its time that a loop has to save for each instruction it grows.
static constexpr double SizePrice = 0.0007, BlockPrice = 0.0002;

/// Whether \p I leaves no instruction of its own in a full iteration.
static bool isFree(const Plan &P, Instruction &I) {
  if (auto *Select = dyn_cast<SelectInst>(&I))
    return P.isFull(Select->getCondition()) || P.Decided.contains(Select);
  if (costsNothing(I) || uncast(&I))
    return true;
  return isa<SExtInst, ZExtInst>(I) && isa<Instruction>(I.getOperand(0)) &&
         cast<Instruction>(I.getOperand(0))->mayReadFromMemory();
}

static double timesRun(const Plan &P, const Instruction &I) {
  bool IsInner = any_of(P.L->getSubLoops(),
                        [&](Loop *Inner) { return Inner->contains(&I); });
  return IsInner ? TypicalInnerTrips : 1;
}

/// What every version of the loop has to do.
static Mix essentialWork(const Plan &P) {
  Mix Total;
  for (Instruction *I : P.Work.keys())
    if (!isFree(P, *I))
      Total.add(*I, timesRun(P, *I));
  return Total;
}

/// What the loop as written does besides: it makes its predicates, steps its
/// counters, tests, and keeps or zeroes inactive lanes.
static void addWrittenOverhead(const Plan &P, Mix &Total) {
  for (Instruction *I : P.FullPredicates.keys())
    Total[Work::While] += isWhile(I) || isa<PHINode>(I);
  Total[Work::Scalar] +=
      P.Inductions.size() + P.Decided.size() + P.DecidedTerms.size();
  Total[Work::Branch] += P.Decided.size();
  Total[Work::Load] += P.Reloaded.loads().size();
  // An index serves one place in each stream; the others need a pointer.
  for (unsigned Index : seq(P.Streams.size()))
    Total[Work::Scalar] += P.offsetsIn(Index) > 1;
  for (Instruction *I : P.Work.keys()) {
    std::optional<Operation> Op = matchOperation(I);
    Value *Predicate = isa<SelectInst>(I)   ? I->getOperand(0)
                       : Op && Op->Inactive ? Op->Predicate
                                            : nullptr;
    if (Predicate && P.isFull(Predicate))
      Total[Work::Simple] += timesRun(P, *I) * (isa<SelectInst>(I) ? 1 : 0.25);
  }
}

static void addSplitOverhead(const Plan &P, unsigned Copies, Mix &Total) {
  double Group = 1 + std::max<size_t>(1, Copies > 1 ? P.Streams.size() : 1);
  for (const Induction &I : P.Inductions)
    Total[Work::Scalar] += P.Work.contains(I.Phi);

  // An address beyond the immediate's reach takes an add.
  for (auto [Index, S] : enumerate(P.Streams)) {
    unsigned Count = P.offsetsIn(Index) * Copies;
    Group += Count -
             std::min(Count, asQuantity(S.Step, P.VScale) ? AddressReach : 1);
  }
  Total[Work::Scalar] += Group / Copies;
  Total[Work::Branch] += 1.0 / Copies;
}

static double latencyOf(const Plan &P, Instruction &I,
                        const CoreModel &Machine) {
  return isFree(P, I) ? 0 : Machine.latency(I);
}

/// The longest path through one iteration.
static double iterationLatency(const Plan &P, const CoreModel &Machine) {
  DenseMap<Value *, double> Ready;
  double Longest = 0;
  for (auto &[I, Inputs] : P.Work) {
    double Start = 0;
    for (Instruction *Input : Inputs)
      Start = std::max(Start, Ready.lookup(Input));
    Ready[I] = Start + latencyOf(P, *I, Machine);
    Longest = std::max(Longest, Start);
  }
  return Longest;
}

/// The longest path from \p Phi to its value in the next iteration.
static double chainLatency(const Plan &P, PHINode &Phi,
                           const CoreModel &Machine) {
  DenseMap<Value *, double> Ready{{&Phi, 0}};
  for (auto &[I, Inputs] : P.Work)
    for (Instruction *Input : Inputs)
      if (auto Found = Ready.find(Input);
          Found != Ready.end() &&
          !(isa<PHINode>(I) && I->getParent() == Phi.getParent())) {
        double Done = Found->second + latencyOf(P, *I, Machine);
        Ready[I] = std::max(Ready.lookup(I), Done);
      }
  return Ready.lookup(Phi.getIncomingValueForBlock(P.L->getLoopLatch()));
}

/// The counts of lanes that countInVectors is likely to take.
static unsigned summedCounts(const Plan &P) {
  return P.L->getNumBlocks() > 1
             ? 0
             : count_if(P.Work.keys(), [](Instruction *I) {
                 if (!calls(I, RowId::CntP) || !I->hasOneUse())
                   return false;
                 Instruction *Sum = I->user_back();
                 if (isa<TruncInst>(Sum) && Sum->hasOneUse())
                   Sum = Sum->user_back();
                 return Sum->getOpcode() == Instruction::Add &&
                        all_of(Sum->users(), IsaPred<PHINode>);
               });
}

double estimateCycles(const Plan &P, Candidate How) {
  const CoreModel &Machine = CoreModel::of(*P.L->getHeader()->getParent());
  Mix Total = essentialWork(P);
  if (How.Copies)
    addSplitOverhead(P, How.Copies, Total);
  else
    addWrittenOverhead(P, Total);

  if (double Counts = summedCounts(P); Counts * How.Copies >= MinCounts) {
    Mix InVector = Total;
    InVector[Work::Count] -= Counts;
    InVector[Work::Scalar] -= Counts;
    InVector[Work::Simple] += Counts + 1.0 / How.Copies;
    if (Machine.cycles(InVector) < Machine.cycles(Total))
      Total = InVector;
  }

  double Chain = 0;
  for (PHINode &Phi : P.L->getHeader()->phis()) {
    bool IsSplit = any_of(P.Accumulators, [&](const Accumulator &Acc) {
      return Acc.Phi == &Phi;
    });
    if (P.Work.contains(&Phi))
      Chain = std::max(Chain, chainLatency(P, Phi, Machine) /
                                  (IsSplit ? How.Parts : 1));
  }
  double Issue = Machine.issueCycles(Total);
  double Bound = std::max(Machine.cycles(Total), Chain);
  // An in-order core overlaps only the iterations that the compiler mixes.
  if (Machine.isInOrder())
    Bound = std::max(Bound,
                     iterationLatency(P, Machine) / std::max(How.Copies, 1U));
  // The limits that do not bind still get in each other's way.
  return 0.7 * Bound + 0.3 * Issue + 0.05 * Chain;
}

/// Each limit takes about a cycle to test.
static double setupCycles(const Plan &P) {
  return SetupCycles + P.Bounds.all().size() - 1;
}

static unsigned bodySize(const Plan &P) {
  return count_if(P.Work.keys(),
                  [&](Instruction *I) { return !isFree(P, *I); });
}

SmallVector<Candidate> candidatesFor(const Plan &P, Hints Asked,
                                     bool KeepSmall) {
  SmallVector<Candidate> Result;
  if (!Asked.Forced) {
    Result.push_back({});
    if (KeepSmall) {
      // A constant count that needs no tail only makes the loop smaller.
      if (P.needsNoTail(1) && !P.FullPredicates.empty())
        Result.push_back({1, 1});
      return Result;
    }
  }
  unsigned Size = bodySize(P);
  // The back end's time grows faster than the size of a block.
  Asked.MinCopies = std::min(Asked.MinCopies,
                             std::max(MaxForcedSize / std::max(Size, 1U), 2U));
  unsigned Carried = count_if(P.L->getHeader()->phis(), [](PHINode &Phi) {
    return Phi.getType()->isVectorTy() && !isPredicate(&Phi);
  });
  // There are few predicate registers.
  unsigned MaxParts =
      any_of(P.Accumulators,
             [](const Accumulator &Acc) { return isPredicate(Acc.Phi); })
          ? 2
          : 8;
  bool CallsOut = any_of(P.Work.keys(), [](Instruction *I) {
    return isa<CallBase>(I) && !isa<IntrinsicInst>(I);
  });
  bool Unrolls = P.L->isInnermost() && P.Streams.size() <= MaxStreams &&
                 !CallsOut && !KeepSmall;

  // Whoever bounds the vector length expects constant counts to lose their
  // tail. At one known length, LLVM flattens whatever tail there is.
  bool DropsTail = !P.VScale.isExact() && P.VScale.isBounded() &&
                   P.needsNoTail(Asked.MinCopies);
  for (unsigned Copies = Asked.MinCopies; Copies <= Asked.MaxCopies; ++Copies) {
    if (!P.needsNoTail(Copies) &&
        (DropsTail || !(isPowerOf2_32(Copies) || Copies == Asked.MinCopies)))
      continue;
    bool Fits = Copies == 1 ? Size <= MaxSplitSize && !CallsOut &&
                                  !P.FullPredicates.empty()
                            : Unrolls && Copies * Size <= MaxUnrolledSize;
    if (!Fits && !(Asked.Forced && Copies == Asked.MinCopies))
      continue;
    if (Asked.Parts || P.Accumulators.empty()) {
      Result.push_back(
          {Copies, P.Accumulators.empty() ? 1 : std::min(Asked.Parts, Copies)});
      continue;
    }
    for (unsigned Parts = 1; Parts <= std::min(Copies, MaxParts); Parts *= 2)
      if (Parts == 1 ||
          Carried + (Parts - 1) * P.Accumulators.size() <= MaxCarriedVectors)
        Result.push_back({Copies, Parts});
  }
  return Result;
}

Candidate choose(const Plan &P, ArrayRef<Candidate> Candidates,
                 unsigned TuningVScale,
                 function_ref<double(Candidate)> CyclesOf) {
  if (Candidates.size() == 1)
    return Candidates.front();
  std::optional<uint64_t> Known = P.Bounds.iterationsAt(
      std::clamp(TuningVScale, P.VScale.Min, P.VScale.Max));
  if (!Known)
    Known = P.ExpectedTrips;
  double Trips = Known.value_or(TypicalTrips);
  double Written = CyclesOf({});
  unsigned Size = bodySize(P);

  auto Score = [&](Candidate How) {
    if (!How.Copies)
      return Trips * Written;
    bool HasTail = !P.needsNoTail(How.Copies);
    double InTail = Known ? *Known % How.Copies : (How.Copies - 1) / 2.0;
    double Cycles = (Trips - InTail) * CyclesOf(How) + InTail * Written +
                    (HasTail ? setupCycles(P) : 0) +
                    (How.Parts - 1) * P.Accumulators.size();
    unsigned Growth = Size * (How.Copies - !HasTail) + (HasTail ? 16 : 0);
    return Cycles * (1 + SizePrice * Growth);
  };
  SmallVector<double> Scores(map_range(Candidates, Score));
  return Candidates[min_element(Scores) - Scores.begin()];
}

Candidate withBlocks(const Plan &P, Candidate How) {
  if (How.Copies < 2 || P.exactSpan(How.Copies) ||
      !isPowerOfTwo(times(P.Bounds.primary()->Speed, How.Copies)) ||
      !isPowerOf2_32(How.Copies))
    return How;
  double Written = estimateCycles(P, {}), InBody = estimateCycles(P, How),
         InBlock = estimateCycles(P, {How.Copies, 1});
  const CoreModel &Machine = CoreModel::of(*P.L->getHeader()->getParent());
  Mix Test, Steps;
  // In a nest the bits are usually found once, outside it.
  Test[Work::Count] = Test[Work::Scalar] = !P.L->getParentLoop();
  Test[Work::Branch] = 1;
  Steps[Work::Scalar] = P.Streams.size();
  double TestCycles = Machine.issueCycles(Test),
         StepCycles = Machine.issueCycles(Steps);

  auto Time = [&](Candidate With, unsigned Trips) {
    // The last vector of a predicated loop is seldom full.
    unsigned Full = Trips - !P.FullPredicates.empty();
    if (Full < With.threshold())
      return Trips * Written;
    unsigned Rest = Full % With.Copies, Blocked = Rest & -With.leastCopies();
    return setupCycles(P) + (Full - Rest) * InBody + Blocked * InBlock +
           (Trips - Full + Rest - Blocked) * Written +
           (With.Blocks + With.SkipsBody) * TestCycles +
           popcount(Blocked) * StepCycles;
  };
  unsigned Size = bodySize(P);
  auto Score = [&](Candidate With) {
    double Sum = 0;
    for (unsigned Trips : seq(FewestTrips, MostTrips))
      Sum += (Time(With, Trips) + CallCycles) / (Trips * Written + CallCycles) /
             Trips;
    return Sum * (1 + BlockPrice * Size * (With.Copies - With.leastCopies()));
  };
  SmallVector<Candidate> Choices{How};
  for (unsigned Blocks = 1; How.Copies >> Blocks; ++Blocks)
    for (bool SkipsBody : {false, true})
      Choices.push_back({How.Copies, How.Parts, Blocks, SkipsBody});
  SmallVector<double> Scores(map_range(Choices, Score));
  return Choices[min_element(Scores) - Scores.begin()];
}

} // namespace svefold
