#include "loops/Plan.h"
#include "intrinsics/Names.h"
#include "intrinsics/Table.h"
#include "intrinsics/Target.h"
#include "intrinsics/analysis/Access.h"
#include "intrinsics/analysis/Predicates.h"
#include "loops/SteadyState.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static constexpr unsigned MaxInstructions = 1000, MaxLimits = 6;
/// Phis and casts between one loop's counter and the next one's start.
static constexpr unsigned MaxJoins = 5;
static constexpr unsigned MaxTermDepth = 3;
/// Pairs of a stream that is written and a place that is reloaded.
static constexpr unsigned MaxOverlapTests = 8;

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

unsigned Plan::offsetsIn(unsigned StreamIndex) const {
  SmallDenseSet<int64_t> Offsets;
  for (const Address &At : Addresses.values())
    if (At.StreamIndex == StreamIndex)
      Offsets.insert(valueAt(At.Offset, 1));
  return Offsets.size();
}

std::optional<uint64_t> Plan::exactSpan(unsigned Copies) const {
  if (Guessed || !TrustedMasks.empty() || !Reloaded.hazards().empty())
    return std::nullopt;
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

bool callsSME(Instruction &I) {
  auto *Call = dyn_cast<IntrinsicInst>(&I);
  return Call &&
         Call->getCalledFunction()->getName().starts_with("llvm.aarch64.sme.");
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
      if (callsSME(I))
        return createStringError("it uses SME");
      if ((Call && Call->isConvergent()) || I.getType()->isTokenTy() ||
          (I.isTerminator() && !isa<BranchInst, SwitchInst>(I)))
        return createStringError("its control flow cannot be copied");
    }
  return Error::success();
}

namespace {
class Planner {
public:
  Planner(Loop &L, LoopInfo &LI, DominatorTree &DT, ScalarEvolution &SE,
          Transforms Allowed, const Reloads &Reloaded,
          std::optional<Guess> Guessed = std::nullopt)
      : L(L), LI(LI), DT(DT), SE(SE), Allowed(Allowed), State(L, SE, Guessed),
        VScale(*L.getHeader()->getParent()),
        P{&L, VScale, {SE, VScale}, {SE, VScale}} {
    P.Guessed = Guessed;
    P.Reloaded = Reloaded;
    P.ExpectedTrips = getLoopEstimatedTripCount(&L);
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
  void decideTerms(Value *Condition, bool Outcome, unsigned Depth);
  void decideTailTests();
  void addAddress(Use &Pointer);
  bool touchesMemory(Instruction &Access) const;
  Error keepStoresFromReloads();
  void findAccumulators();
  void findWork();
  bool isLeftByEarlierLoop(Value *V, unsigned Depth) const;

  Loop &L;
  LoopInfo &LI;
  DominatorTree &DT;
  ScalarEvolution &SE;
  Transforms Allowed;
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

/// Decides the part of a test such as `i < n && !found` that only counts.
void Planner::decideTerms(Value *Condition, bool Outcome, unsigned Depth) {
  auto *Join = dyn_cast<Instruction>(Condition);
  if (!Depth || !Join || !L.contains(Join) ||
      !(Outcome ? match(Join, m_LogicalAnd()) : match(Join, m_LogicalOr())))
    return;
  for (Use &Term : Join->operands()) {
    if (L.isLoopInvariant(Term))
      continue;
    if (std::optional<Limits> Needs = State.decide(Term, Outcome)) {
      P.Bounds.add(*Needs);
      P.DecidedTerms[&Term] = Outcome;
    } else {
      decideTerms(Term, Outcome, Depth - 1);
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
    if (!Needs) {
      if (!Allowed.has(Transform::EarlyExits) ||
          (!Branch && L.isLoopLatch(Block)))
        return createStringError(
            Exiting.size() > 1 ? "it has an early exit"
                               : "its exit does not follow from a counter");
      P.HasOpenExit = true;
      if (Branch)
        decideTerms(Branch->getCondition(), Stay, MaxTermDepth);
      continue;
    }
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
    if ((I->isTerminator() && L.isLoopExiting(I->getParent())) ||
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

namespace {
/// Bytes from First up to End, at every vector length.
struct Extent {
  Quantity First, End;

  void add(Quantity From, TypeSize Size) {
    Quantity To = From + (Size.isScalable()
                              ? Quantity::getScalable(Size.getKnownMinValue())
                              : Quantity::getFixed(Size.getFixedValue()));
    bool IsNew = First == End;
    First = IsNew ? From : First - positivePart(First - From);
    End = IsNew ? To : End + positivePart(To - End);
  }
};
} // namespace

/// Ends the full iterations before any of their stores reaches a reloaded byte.
Error Planner::keepStoresFromReloads() {
  if (P.Reloaded.loads().empty())
    return Error::success();
  const DataLayout &Layout = L.getHeader()->getDataLayout();
  auto Bytes = [&](Type *Ty) {
    TypeSize Size = Layout.getTypeStoreSize(Ty);
    return Size.isScalable() && VScale.isExact()
               ? TypeSize::getFixed(Size.getKnownMinValue() * VScale.Min)
               : Size;
  };
  MapVector<unsigned, Extent> Written;
  for (Instruction *I : Body) {
    std::optional<Access> Store = matchAccess(I);
    if (!Store || !Store->isStore())
      continue;
    auto At = P.Addresses.find(find(I->operands(), Store->Pointer));
    std::optional<Quantity> Step =
        At == P.Addresses.end()
            ? std::nullopt
            : asQuantity(P.Streams[At->second.StreamIndex].Step, VScale);
    if (!Step || !VScale.isPositive(*Step))
      return createStringError("a store may change what it loads");
    Written[At->second.StreamIndex].add(At->second.Offset,
                                        Bytes(Store->Ty) * Store->Parts);
  }
  MapVector<Value *, Extent> Read;
  for (LoadInst *Load : P.Reloaded.loads()) {
    int64_t Offset = 0;
    Value *Base = GetPointerBaseWithConstantOffset(Load->getPointerOperand(),
                                                   Offset, Layout);
    if (!isInt<16>(Offset) || Base->getType() != Load->getPointerOperandType())
      std::tie(Base, Offset) = std::pair(Load->getPointerOperand(), 0);
    Read[Base].add(Quantity::getFixed(Offset), Bytes(Load->getType()));
  }
  if (Written.size() * Read.size() > MaxOverlapTests)
    return createStringError("a store may change what it loads");

  Type *Ty = Type::getInt64Ty(SE.getContext());
  auto AddressOf = [&](const SCEV *Base, Quantity Offset) {
    return SE.getAddExpr(SE.getLosslessPtrToIntExpr(Base),
                         asSCEV(Offset, Ty, SE));
  };
  // If the load lies before the stores, this distance wraps to a huge one.
  for (auto [Index, Stored] : Written)
    for (auto [Base, Loaded] : Read) {
      Quantity Last = Loaded.End - Quantity::getFixed(1);
      const Stream &S = P.Streams[Index];
      P.Bounds.add(Limit{SE.getZero(Ty),
                         SE.getMinusSCEV(AddressOf(SE.getUnknown(Base), Last),
                                         AddressOf(S.Start, Stored.First)),
                         /*Signed=*/false, *asQuantity(S.Step, VScale),
                         Stored.End - Stored.First + Last - Loaded.First,
                         /*GuardsWrap=*/true});
    }
  if (!P.Bounds.primary())
    return createStringError("a store may change what it loads");
  return Error::success();
}

void Planner::findAccumulators() {
  const Function &F = *L.getHeader()->getParent();
  if (F.hasFnAttribute(Attribute::StrictFP))
    return;
  bool FreeExtremes =
      Allowed.has(Transform::FloatExtremes) && hasDefaultFloat(F);
  // An open exit would take one part for the whole.
  auto LeavesEarly = [&](Use &Read) {
    auto *Outside = dyn_cast<PHINode>(Read.getUser());
    return Outside && !L.contains(Outside) &&
           !P.Decided.contains(
               Outside->getIncomingBlock(Read)->getTerminator());
  };
  for (PHINode &Phi : L.getHeader()->phis())
    if (std::optional<Accumulator> Found = matchAccumulator(
            Phi, L, FreeExtremes, [&](Value *V) { return P.isFull(V); });
        Found && !P.FullPredicates.contains(&Phi) &&
        none_of(Phi.getIncomingValueForBlock(L.getLoopLatch())->uses(),
                LeavesEarly))
      P.Accumulators.push_back(std::move(*Found));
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
          !P.DecidedTerms.contains(&Operand) &&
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

  if (Error Unknown = keepStoresFromReloads())
    return Unknown;

  append_range(P.TrustedMasks, State.trustedMasks());
  findAccumulators();
  findWork();
  return std::move(P);
}

/// The one unknown in the step of a counter, such as the `vl` of `i += vl / 4`.
static Value *variableStep(const Loop &L) {
  for (PHINode &Phi : L.getHeader()->phis()) {
    auto *Next =
        dyn_cast<Instruction>(Phi.getIncomingValueForBlock(L.getLoopLatch()));
    Value *Step, *Inner;
    if (!Next ||
        !(match(Next, m_c_Add(m_Specific(&Phi), m_Value(Step))) ||
          match(Next, m_Sub(m_Specific(&Phi), m_Value(Step))) ||
          match(Next, m_GEP(m_Specific(&Phi), m_Value(Step)))) ||
        !L.isLoopInvariant(Step))
      continue;
    while (match(Step, m_ZExtOrSExt(m_Value(Inner))) ||
           match(Step, m_Trunc(m_Value(Inner))) ||
           match(Step, m_BinOp(m_Value(Inner), m_ConstantInt())))
      Step = Inner;
    if (Step->getType()->isIntegerTy() &&
        Step->getType()->getIntegerBitWidth() >= 16 &&
        isa<LoadInst, Argument, CallBase, PHINode>(Step) &&
        !isa<IntrinsicInst>(Step))
      return Step;
  }
  return nullptr;
}

/// Whether the guess is borne out: the loop's count follows from it, and an
/// array is then walked with no gap and no overlap.
static bool walksWholeVectors(const Plan &P) {
  Quantity Speed = P.Bounds.primary()->Speed, Holds = P.Guessed->Holds;
  if (!ratio(Speed, Holds) && !ratio(Holds, Speed))
    return false;
  return any_of(P.Addresses, [&](const auto &Entry) {
    std::optional<Access> A = matchAccess(Entry.first->getUser());
    unsigned Index = Entry.second.StreamIndex;
    if (!A || A->Shape != Access::Contiguous)
      return false;
    int64_t Bytes = A->size() * lanesPerGranule(A->Ty) * A->Parts;
    return asQuantity(P.Streams[Index].Step, P.VScale) ==
           P.VScale.scaled(Bytes * P.offsetsIn(Index));
  });
}

Expected<Plan> makePlan(Loop &L, LoopInfo &LI, DominatorTree &DT,
                        ScalarEvolution &SE, Transforms Allowed,
                        const Reloads &Reloaded) {
  if (Error Unfit = checkCopyable(L))
    return Unfit;
  if (L.getHeader()->getDataLayout().getIndexSizeInBits(0) != 64)
    return createStringError("pointers are not 64 bits wide");
  Expected<Plan> Plain = Planner(L, LI, DT, SE, Allowed, Reloaded).run();
  Value *Step = variableStep(L);
  if (!Step || !Allowed.has(Transform::VariableSteps) || !L.isInnermost() ||
      (Plain && Plain->stepsByVectors()))
    return Plain;
  VScaleRange VScale(*L.getHeader()->getParent());
  for (unsigned Lanes : {2, 4, 8, 16, 32, 64, 128}) {
    std::optional<Plan> Guessed =
        expectedToOptional(Planner(L, LI, DT, SE, Allowed, Reloaded,
                                   Guess{Step, VScale.scaled(Lanes)})
                               .run());
    if (Guessed && walksWholeVectors(*Guessed)) {
      consumeError(Plain.takeError());
      return std::move(*Guessed);
    }
  }
  return Plain;
}

} // namespace svefold
