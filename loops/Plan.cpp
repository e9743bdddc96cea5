#include "loops/Plan.h"
#include "intrinsics/Names.h"
#include "intrinsics/Table.h"
#include "intrinsics/analysis/Predicates.h"
#include "loops/SteadyState.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static constexpr unsigned MaxInstructions = 1000, MaxLimits = 6;
/// Phis and casts between one loop's counter and the next one's start.
static constexpr unsigned MaxJoins = 5;

bool Plan::isFull(Value *Predicate) const {
  if (!isPredicate(Predicate))
    return false;
  unsigned Lanes =
      cast<ScalableVectorType>(Predicate->getType())->getMinNumElements();
  return match(Predicate, m_AllOnes()) ||
         FullPredicates.lookup(dyn_cast<Instruction>(Predicate)) == Lanes;
}

bool Plan::stepsByVectors() const {
  // At a known length, only a predicate or a whole vector's step gives it away.
  if (VScale.isExact() ? !FullPredicates.empty()
                       : Bounds.primary()->Speed.getScalable())
    return true;
  return any_of(Streams, [&](const Stream &S) {
    std::optional<Quantity> Step = asQuantity(S.Step, VScale);
    return Step && (Step->getScalable() || ratio(*Step, VScale.scaled(16)));
  });
}

std::optional<uint64_t> Plan::exactSpan(unsigned Copies) const {
  std::optional<uint64_t> Span;
  for (unsigned At = VScale.Min; At <= VScale.Max; At *= 2) {
    std::optional<uint64_t> Count = Bounds.iterationsAt(At);
    if (!Count || !*Count || !isUInt<32>(*Count) || *Count % Copies)
      return std::nullopt;
    uint64_t Here = *Count * valueAt(Bounds.primary()->Speed, At);
    if (Span && *Span != Here)
      return std::nullopt;
    Span = Here;
  }
  return Span;
}

bool Plan::needsNoTail(unsigned Copies) const {
  for (unsigned At = VScale.Min; At <= VScale.Max; At *= 2)
    if (ExitBounds.iterationsAt(At) != Bounds.iterationsAt(At))
      return false;
  return exactSpan(Copies).has_value();
}

static Error checkCopyable(const Loop &L) {
  if (!L.isLoopSimplifyForm() || !L.isSafeToClone())
    return createStringError("its control flow cannot be copied");
  unsigned Size = 0;
  for (BasicBlock *Block : L.blocks())
    for (Instruction &I : *Block) {
      if (++Size > MaxInstructions)
        return createStringError("it has more than %u instructions",
                                 MaxInstructions);
      if (is_contained(
              {Effect::FirstFault, Effect::ReadsFFR, Effect::WritesFFR},
              effectOf(I)))
        return createStringError("it uses first-faulting loads");
      auto *Call = dyn_cast<CallBase>(&I);
      if ((Call && Call->isConvergent()) || I.getType()->isTokenTy() ||
          (I.isTerminator() && !isa<BranchInst, SwitchInst>(I)))
        return createStringError("its control flow cannot be copied");
    }
  return Error::success();
}

namespace {
class Planner {
public:
  Planner(Loop &L, LoopInfo &LI, DominatorTree &DT, ScalarEvolution &SE)
      : L(L), LI(LI), DT(DT), SE(SE), State(L, SE),
        VScale(*L.getHeader()->getParent()),
        P{&L, VScale, {SE, VScale}, {SE, VScale}} {
    LoopBlocksRPO Order(&L);
    Order.perform(&LI);
    for (BasicBlock *Block : Order)
      append_range(Body, make_pointer_range(*Block));
  }

  Expected<Plan> run();

private:
  bool governsWork(Instruction &Predicate) const;
  void findPredicates();
  Error decideExits();
  void decideTailTests();
  void addAddress(Use &Pointer);
  bool touchesMemory(Instruction &Access) const;
  void findWork();
  bool isLeftByEarlierLoop(Value *V, unsigned Depth) const;

  Loop &L;
  LoopInfo &LI;
  DominatorTree &DT;
  ScalarEvolution &SE;
  SteadyState State;
  VScaleRange VScale;
  Plan P;
  SmallVector<Instruction *> Body;
};
} // namespace

/// False for a predicate that is only made for the next iteration and its test.
bool Planner::governsWork(Instruction &Predicate) const {
  return any_of(Predicate.users(), [&](User *U) {
    auto *I = cast<Instruction>(U);
    if (uncast(I))
      return governsWork(*I);
    bool IsCarried = isa<PHINode>(I) && I->getParent() == L.getHeader();
    return L.contains(I) && !IsCarried && !I->getType()->isIntegerTy(1);
  });
}

void Planner::findPredicates() {
  for (Instruction *I : Body) {
    if (!isPredicate(I) || !(isa<PHINode>(I) || governsWork(*I)))
      continue;
    if (std::optional<FullPredicate> Full = State.full(I)) {
      P.FullPredicates[I] = Full->Lanes;
      P.Bounds.add(Full->Needs);
    }
  }
}

Error Planner::decideExits() {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  for (BasicBlock *Block : Exiting) {
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    bool Stay = Branch && L.contains(Branch->getSuccessor(0));
    std::optional<Limits> Needs =
        Branch ? State.decide(Branch->getCondition(), Stay) : std::nullopt;
    if (!Needs)
      return createStringError(Exiting.size() > 1
                                   ? "it has an early exit"
                                   : "its exit does not follow from a counter");
    // After the last full iteration the latch's test is really made.
    if (L.isLoopLatch(Block)) {
      for (Limit &Need : *Needs)
        Need = Need.exceptLast();
      P.ExitBounds.add(*Needs);
    }
    P.Bounds.add(*Needs);
    P.Decided[Branch] = Stay;
  }
  return Error::success();
}

/// Decides tests such as `if (n - i < svcntw())`, which only the tail passes.
void Planner::decideTailTests() {
  for (Instruction *I : Body) {
    Value *Condition;
    if (P.Decided.contains(I) ||
        !(match(I, m_Br(m_Value(Condition), m_BasicBlock(), m_BasicBlock())) ||
          match(I, m_Select(m_Value(Condition), m_Value(), m_Value()))) ||
        L.isLoopInvariant(Condition))
      continue;
    for (bool Outcome : {true, false}) {
      std::optional<Limits> Needs = State.decide(Condition, Outcome);
      if (!Needs || !all_of(*Needs, [&](const Limit &Need) {
            // A constant bound could as well be a test for the first
            // iterations.
            return P.Bounds.hasLike(Need) &&
                   VScale.isAtMost(Need.Gap, times(Need.Speed, 2));
          }))
        continue;
      P.Bounds.add(*Needs);
      P.Decided[I] = Outcome;
      break;
    }
  }
}

bool Planner::touchesMemory(Instruction &Access) const {
  if (!DT.dominates(Access.getParent(), L.getLoopLatch()))
    return false;
  if (isa<LoadInst, StoreInst>(Access))
    return true;
  return isa<IntrinsicInst>(Access) && effectOf(Access) != Effect::Prefetch &&
         any_of(Access.operands(), [&](Value *V) { return P.isFull(V); });
}

void Planner::addAddress(Use &Pointer) {
  std::optional<Affine> A = State.affine(Pointer);
  if (!A || A->Step->isZero())
    return;
  P.Bounds.add(A->Needs);

  // Only what an addressing mode can add belongs in the offset.
  auto *Access = cast<Instruction>(Pointer.getUser());
  Quantity Offset = quantityTerms(A->Start, VScale);
  bool IsScalar = isa<LoadInst, StoreInst>(Access) &&
                  !getLoadStoreType(Access)->isScalableTy();
  int64_t Unit = IsScalar ? 1 : VScale.scaled(16).getFixed();
  if (!Unit || Offset.getFixed() % Unit ||
      std::abs(Offset.getFixed() / Unit) > (IsScalar ? 255 : 7))
    Offset = Quantity::getScalable(Offset.getScalable());
  const SCEV *Start =
      SE.getMinusSCEV(A->Start, asSCEV(Offset, Pointer->getType(), SE));

  auto Found = find_if(P.Streams, [&](const Stream &S) {
    return S.Start == Start && S.Step == A->Step;
  });
  unsigned Index = Found - P.Streams.begin();
  if (Found == P.Streams.end())
    P.Streams.push_back({Start, A->Step});
  P.Streams[Index].AlwaysAccessed |= touchesMemory(*Access);
  P.Addresses[&Pointer] = {Index, Offset};
}

/// Follows operands back from the loop's effects, stopping at what the plan
/// already knows.
void Planner::findWork() {
  auto Inputs = [&](Instruction *I) {
    SmallVector<Instruction *, 2> Result;
    bool IsInduction = State.inductions().contains(dyn_cast<PHINode>(I));
    for (Use &Operand : I->operands()) {
      auto *Input = dyn_cast<Instruction>(Operand);
      if (Input && L.contains(Input) && !IsInduction &&
          !P.FullPredicates.contains(Input) &&
          !P.Addresses.contains(&Operand) &&
          !(P.Decided.contains(I) && Operand.getOperandNo() == 0))
        Result.push_back(Input);
    }
    return Result;
  };
  SmallSetVector<Instruction *, 32> Needed;
  for (Instruction *I : Body) {
    auto *Phi = dyn_cast<PHINode>(I);
    bool IsCarried = Phi && I->getParent() == L.getHeader() &&
                     !State.inductions().contains(Phi) &&
                     !P.FullPredicates.contains(Phi);
    bool Branches = I->isTerminator() && I->getNumSuccessors() > 1 &&
                    !P.Decided.contains(I);
    if (IsCarried || Branches ||
        (I->mayHaveSideEffects() && !isAssumeLikeIntrinsic(I)))
      Needed.insert(I);
  }
  for (size_t Next = 0; Next < Needed.size(); ++Next)
    Needed.insert_range(Inputs(Needed[Next]));
  for (Instruction *I : Body)
    if (Needed.contains(I))
      P.Work[I] = Inputs(I);
}

/// Whether \p V is where the counter of a loop over whole vectors stopped.
bool Planner::isLeftByEarlierLoop(Value *V, unsigned Depth) const {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !Depth || !SE.isSCEVable(I->getType()))
    return false;
  Loop *Earlier = LI.getLoopFor(I->getParent());
  if (!Earlier || Earlier->contains(&L))
    return (isa<CastInst>(I) ||
            (isa<PHINode>(I) && !LI.isLoopHeader(I->getParent()))) &&
           any_of(I->operands(), [&](Value *From) {
             return isLeftByEarlierLoop(From, Depth - 1);
           });
  auto *Counter = dyn_cast<SCEVAddRecExpr>(SE.getSCEV(I));
  return Counter && Counter->getLoop() == Earlier &&
         any_of(*Earlier->getHeader(),
                [](Instruction &Op) { return Op.getType()->isScalableTy(); }) &&
         none_of(*Earlier->getHeader(),
                 [](Instruction &Op) { return isWhile(&Op); });
}

/// A `while` that gives a pair of predicates, or a predicate as a counter.
static bool countsSeveralVectors(Instruction *I) {
  return isa<StructType, TargetExtType>(I->getType()) && callsSVE(*I) &&
         I->getOperand(0)->getType()->isIntegerTy();
}

Expected<Plan> Planner::run() {
  findPredicates();
  P.Bounds.add(State.phiNeeds());
  if (Error Unknown = decideExits())
    return Unknown;
  decideTailTests();
  for (auto &[Phi, Value] : State.inductions())
    P.Inductions.push_back({Phi, Value.Step});

  for (Instruction *I : Body) {
    bool IsGatherBase = isa<GetElementPtrInst>(I) && I->getType()->isVectorTy();
    if (isa<LoadInst, StoreInst>(I))
      addAddress(I->getOperandUse(isa<StoreInst>(I)));
    else if (IsGatherBase ||
             (isa<IntrinsicInst>(I) && !isAssumeLikeIntrinsic(I)))
      for (Use &Operand : I->operands())
        if (Operand->getType()->isPointerTy())
          addAddress(Operand);
  }
  if (!P.Bounds.primary())
    return createStringError("its exit does not follow from a counter");
  if (P.FullPredicates.empty() && any_of(Body, countsSeveralVectors))
    return createStringError("its predicate spans several vectors");
  for (const SCEV *End : {P.Bounds.primary()->Low, P.Bounds.primary()->High})
    P.IsRemainder |= SCEVExprContains(End, [&](const SCEV *S) {
      auto *Leaf = dyn_cast<SCEVUnknown>(S);
      return Leaf && isLeftByEarlierLoop(Leaf->getValue(), MaxJoins);
    });
  if (P.Bounds.all().size() > MaxLimits)
    return createStringError("its count depends on more than %u conditions",
                             MaxLimits);

  if (!L.getHeader()->getParent()->hasFnAttribute(Attribute::StrictFP))
    for (PHINode &Phi : L.getHeader()->phis())
      if (std::optional<Accumulator> Found =
              matchAccumulator(Phi, L, [&](Value *V) { return P.isFull(V); });
          Found && !P.FullPredicates.contains(&Phi))
        P.Accumulators.push_back(std::move(*Found));
  findWork();
  return std::move(P);
}

Expected<Plan> makePlan(Loop &L, LoopInfo &LI, DominatorTree &DT,
                        ScalarEvolution &SE) {
  if (Error Unfit = checkCopyable(L))
    return Unfit;
  if (L.getHeader()->getDataLayout().getIndexSizeInBits(0) != 64)
    return createStringError("pointers are not 64 bits wide");
  return Planner(L, LI, DT, SE).run();
}

} // namespace svefold
