#include "loops/Costing.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Cost.h"
#include "intrinsics/analysis/Predicates.h"
#include "loops/SteadyState.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

namespace svefold {

/// Instructions in an unrolled body, and in one that is only split.
static constexpr unsigned MaxUnrolledSize = 128, MaxSplitSize = 300;
/// Vectors that `mul vl` addressing reaches from one pointer.
static constexpr unsigned AddressReach = 8;
static constexpr unsigned MaxStreams = 12, MaxCarriedVectors = 16;
/// Iterations assumed of a loop, or an inner loop, whose count is unknown.
static constexpr unsigned TypicalTrips = 64, TypicalInnerTrips = 4;
static constexpr double SetupCycles = 3;
/// The share of its time that a loop has to save for each instruction it grows.
static constexpr double SizePrice = 0.0007;

namespace {
/// Rounded from LLVM's scheduling models.
struct Core {
  double IssueWidth, VectorPipes, MemoryPipes;
  double IntLatency, FloatLatency, MultiplyAddLatency;
};

/// Instructions for each iteration of the source loop.
struct Mix {
  double Vector = 0, Memory = 0, Scalar = 0;
};
} // namespace

static Core coreOf(const Function &F) {
  Attribute Name = F.getFnAttribute("tune-cpu");
  if (!Name.isValid())
    Name = F.getFnAttribute("target-cpu");
  return StringSwitch<Core>(Name.getValueAsString())
      .Cases({"a64fx", "fujitsu-monaka"}, {4, 2, 2, 4, 9, 9})
      .Cases({"neoverse-v1", "neoverse-512tvb"}, {8, 2, 2, 2, 2, 2})
      .StartsWith("neoverse-n", {5, 2, 3, 2, 2, 2})
      .StartsWith("cortex-a5", {3, 2, 2, 3, 4, 4})
      .StartsWith("cortex-a7", {5, 2, 3, 2, 2, 2})
      .Default({6, 4, 3, 2, 2, 2});
}

/// Whether \p I leaves no instruction of its own in a full iteration.
static bool isFree(const Plan &P, Instruction &I) {
  if (auto *Select = dyn_cast<SelectInst>(&I))
    return P.isFull(Select->getCondition()) || P.Decided.contains(Select);
  if (costsNothing(I) || uncast(&I))
    return true;
  return isa<SExtInst, ZExtInst>(I) && isa<Instruction>(I.getOperand(0)) &&
         cast<Instruction>(I.getOperand(0))->mayReadFromMemory();
}

/// In simple vector instructions, once the operation's predicate is all-true.
static unsigned weightOf(Instruction &I) {
  std::optional<Operation> Op = matchOperation(&I);
  if (!Op)
    return 1;
  bool DividesByConstant = (Op->is(RowId::UDiv) || Op->is(RowId::SDiv)) &&
                           isa<Constant>(Op->Operands[1]);
  return DividesByConstant ? 2 : Op->Kind->Cost;
}

static double timesRun(const Plan &P, const Instruction &I) {
  bool IsInner = any_of(P.L->getSubLoops(),
                        [&](Loop *Inner) { return Inner->contains(&I); });
  return IsInner ? TypicalInnerTrips : 1;
}

static bool isVectorWork(const Instruction &I) {
  auto IsVector = [](const Value *V) { return V->getType()->isVectorTy(); };
  return IsVector(&I) || any_of(I.operands(), IsVector);
}

/// What every version of the loop has to do.
static Mix essentialWork(const Plan &P) {
  Mix Total;
  for (Instruction *I : P.Work.keys()) {
    if (isFree(P, *I))
      continue;
    double Times = timesRun(P, *I);
    if (I->mayReadOrWriteMemory()) {
      bool Scattered = any_of(I->operands(), [](Value *V) {
        return V->getType()->isVectorTy() && V->getType()->isPtrOrPtrVectorTy();
      });
      bool IsCall = isa<CallBase>(I) && !isa<IntrinsicInst>(I);
      Total.Memory += Times * (Scattered ? 4 : IsCall ? 30 : 1);
    } else if (isVectorWork(*I)) {
      Total.Vector += Times * weightOf(*I);
    } else {
      Total.Scalar += Times;
    }
  }
  return Total;
}

/// What the loop as written does besides: it makes its predicates, steps its
/// counters, tests, and keeps or zeroes inactive lanes.
static void addWrittenOverhead(const Plan &P, Mix &Total) {
  for (Instruction *I : P.FullPredicates.keys())
    Total.Scalar += 2 * (isWhile(I) || isa<PHINode>(I));
  Total.Scalar += P.Inductions.size() + 2 * P.Decided.size();
  for (Instruction *I : P.Work.keys()) {
    std::optional<Operation> Op = matchOperation(I);
    Value *Predicate = isa<SelectInst>(I)   ? I->getOperand(0)
                       : Op && Op->Inactive ? Op->Predicate
                                            : nullptr;
    if (Predicate && P.isFull(Predicate))
      Total.Vector += timesRun(P, *I) * (isa<SelectInst>(I) ? 1 : 0.25);
  }
}

static void addSplitOverhead(const Plan &P, unsigned Copies, Mix &Total) {
  double Group = 2 + std::max<size_t>(1, Copies > 1 ? P.Streams.size() : 1);
  for (const Induction &I : P.Inductions)
    Total.Scalar += P.Work.contains(I.Phi);

  // An address beyond the immediate's reach takes an add.
  SmallVector<SmallDenseSet<int64_t>> Offsets(P.Streams.size());
  for (const Address &At : P.Addresses.values())
    Offsets[At.StreamIndex].insert(valueAt(At.Offset, 1));
  for (auto [S, Used] : zip(P.Streams, Offsets)) {
    unsigned Count = Used.size() * Copies;
    Group += Count -
             std::min(Count, asQuantity(S.Step, P.VScale) ? AddressReach : 1);
  }
  Total.Scalar += Group / Copies;
}

static double latencyOf(const Plan &P, Instruction &I, const Core &Machine) {
  if (isFree(P, I))
    return 0;
  if (!isVectorWork(I))
    return I.getType()->isFloatingPointTy() ? Machine.FloatLatency : 1;
  auto *Call = dyn_cast<CallBase>(&I);
  const Form *F = Call ? formOf(*Call) : nullptr;
  if (F && F->row().Latency == LatencyClass::InOrder)
    return 4 * Machine.FloatLatency;
  // A form that overwrites a factor carries that, and only sums are forwarded.
  if (F && F->row().Latency == LatencyClass::MultiplyAdd &&
      F->Layout[F->keptArgument()] == 'a')
    return Machine.MultiplyAddLatency;
  return weightOf(I) * (I.getType()->isFPOrFPVectorTy() ? Machine.FloatLatency
                                                        : Machine.IntLatency);
}

/// The longest path from \p Phi to its value in the next iteration.
static double chainLatency(const Plan &P, PHINode &Phi, const Core &Machine) {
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

double estimateCycles(const Plan &P, Candidate How) {
  Core Machine = coreOf(*P.L->getHeader()->getParent());
  Mix Total = essentialWork(P);
  if (How.Copies)
    addSplitOverhead(P, How.Copies, Total);
  else
    addWrittenOverhead(P, Total);

  double Chain = 0;
  for (PHINode &Phi : P.L->getHeader()->phis()) {
    bool IsSplit = any_of(P.Accumulators, [&](const Accumulator &Acc) {
      return Acc.Phi == &Phi;
    });
    if (P.Work.contains(&Phi))
      Chain = std::max(Chain, chainLatency(P, Phi, Machine) /
                                  (IsSplit ? How.Parts : 1));
  }
  double Issue =
      (Total.Vector + Total.Memory + Total.Scalar) / Machine.IssueWidth;
  double Bound = std::max({Issue, Total.Vector / Machine.VectorPipes,
                           Total.Memory / Machine.MemoryPipes, Chain});
  // The limits that do not bind still get in each other's way.
  return 0.7 * Bound + 0.3 * Issue + 0.05 * Chain;
}

static unsigned bodySize(const Plan &P) {
  return count_if(P.Work.keys(),
                  [&](Instruction *I) { return !isFree(P, *I); });
}

SmallVector<Candidate> candidatesFor(const Plan &P, const Hints &Asked,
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
    Known = getLoopEstimatedTripCount(P.L);
  double Trips = Known.value_or(TypicalTrips);
  double Written = CyclesOf({});
  unsigned Size = bodySize(P);

  auto Score = [&](Candidate How) {
    if (!How.Copies)
      return Trips * Written;
    bool HasTail = !P.needsNoTail(How.Copies);
    double InTail = Known ? *Known % How.Copies : (How.Copies - 1) / 2.0;
    double Cycles = (Trips - InTail) * CyclesOf(How) + InTail * Written +
                    (HasTail ? SetupCycles : 0) +
                    (How.Parts - 1) * P.Accumulators.size();
    unsigned Growth = Size * (How.Copies - !HasTail) + (HasTail ? 16 : 0);
    return Cycles * (1 + SizePrice * Growth);
  };
  SmallVector<double> Scores(map_range(Candidates, Score));
  return Candidates[min_element(Scores) - Scores.begin()];
}

} // namespace svefold
