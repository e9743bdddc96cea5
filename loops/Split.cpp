//   preheader --too short-------------------------------+
//       |                                               |
//     check   --a further limit fails-----------------> resume --> tail (as it
//       |                                               |           | was
//     setup --> body, unrolled --> blocks --> middle ---+           | written)
//       |            |             ^  |          |                  v
//       +--fewer than its copies---+  |          +---------------> exit
//                    |                |                             ^
//                    +----------------+--an open exit is taken------+

#include "loops/Split.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Predicates.h"
#include "loops/Hints.h"
#include "loops/SteadyState.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/SSAUpdater.h"

using namespace llvm;

namespace svefold {

namespace {
/// What one all-true iteration hands to the next.
struct Running {
  SmallVector<Value *> Streams, Inductions;
  /// The parts of each other phi.
  MapVector<PHINode *, SmallVector<Value *, 1>> Parts;

  SmallVector<Value **> slots() {
    SmallVector<Value **> All;
    append_range(All, make_pointer_range(Streams));
    append_range(All, make_pointer_range(Inductions));
    for (auto &Entry : Parts)
      append_range(All, make_pointer_range(Entry.second));
    return All;
  }
};

class Splitter {
public:
  Splitter(const Plan &P, Candidate How)
      : P(P), How(How), L(*P.L), Preheader(L.getLoopPreheader()),
        Header(L.getHeader()), Latch(L.getLoopLatch()),
        Primary(*P.Bounds.primary()), B(Header->getContext()) {}

  BranchInst *run();

private:
  BasicBlock *newBlock(const Twine &Name);
  Value *emit(Quantity Q, Type *Ty);
  Value *emit(const SCEV *S);
  Value *emitSteps(const SCEV *Step, unsigned Count, Quantity Extra = {});
  Value *advance(Value *From, Value *By);
  Value *allTrue(Type *Ty, unsigned Lanes);
  Value *entryValue(PHINode *Phi) const;

  std::pair<Value *, Value *> emitRoom(const Limit &Bound);
  Value *inPrimaryUnits(Value *Spare, Quantity Speed);
  BranchInst *emitGuards();
  Value *roundDown(Value *Amount, unsigned Copies);
  Value *totalOf(const SCEV *Step, Value *Over);
  void emitSetup();
  void emitCopy(unsigned Index);
  void keepOpenExits();
  void emitCopies(unsigned Count);
  void emitBody(Value *Over);
  void emitIf(Value *Condition, MDNode *Weights, function_ref<void()> Emit);
  void emitBodyAndBlocks();
  MDNode *oddsOfReaching(unsigned Copies);
  Value *latestCopy(Instruction *I);
  Value *finalValue(Value *V);
  void emitMiddle();

  const Plan &P;
  Candidate How;
  Loop &L;
  BasicBlock *Preheader, *Header, *Latch;
  const Limit &Primary;
  IRBuilder<> B;

  BasicBlock *Resume = nullptr, *Setup = nullptr, *Middle = nullptr;
  /// How far the primary limit's counter may go, and how far the all-true
  /// iterations take it.
  Value *Room = nullptr, *Span = nullptr;
  Running Now;
  /// The values of the latest copy.
  ValueToValueMapTy Copy;
  /// Where the body and each block end, with the values of their last copies.
  SmallVector<std::pair<BasicBlock *, DenseMap<const Value *, Value *>>, 4>
      Ends;
  /// Values as the last full iteration leaves them.
  DenseMap<Value *, Value *> Final;
};
} // namespace

/// The odds of a branch that a profile says is nearly always taken.
static constexpr unsigned Likely = 127;

BasicBlock *Splitter::newBlock(const Twine &Name) {
  return BasicBlock::Create(B.getContext(), "svefold." + Name,
                            Header->getParent(), Resume ? Resume : Header);
}

Value *Splitter::emit(Quantity Q, Type *Ty) {
  Value *Sum = B.getInt64(Q.getFixed());
  if (Q.getScalable()) {
    auto *VScale = cast<CallInst>(B.CreateVScale(B.getInt64Ty()));
    VScale->addRetAttr(Attribute::NoUndef);
    Sum = B.CreateAdd(B.CreateNSWMul(VScale, B.getInt64(Q.getScalable())), Sum);
  }
  return B.CreateTrunc(Sum, Ty);
}

/// SCEVExpander would need the analyses that splitting has made stale.
Value *Splitter::emit(const SCEV *S) {
  Type *Ty = S->getType();
  if (std::optional<Quantity> Q = asQuantity(S, P.VScale))
    return emit(*Q, Ty);
  if (auto *Constant = dyn_cast<SCEVConstant>(S))
    return Constant->getValue();
  if (auto *Unknown = dyn_cast<SCEVUnknown>(S))
    return Unknown->getValue();
  Value *Result = emit(S->operands().back());
  if (isa<SCEVPtrToIntExpr>(S))
    return B.CreatePtrToInt(Result, Ty);
  if (isa<SCEVCastExpr>(S))
    return B.CreateIntCast(Result, Ty, isa<SCEVSignExtendExpr>(S));
  if (isa<SCEVUDivExpr>(S))
    return B.CreateUDiv(emit(S->operands().front()), Result);
  for (const SCEV *Operand : reverse(S->operands().drop_back())) {
    Value *Term = emit(Operand);
    if (Term->getType()->isPointerTy())
      std::swap(Term, Result);
    Result =
        isa<SCEVMulExpr>(S) ? B.CreateMul(Result, Term) : advance(Result, Term);
  }
  return Result;
}

/// `Count * Step + Extra`.
Value *Splitter::emitSteps(const SCEV *Step, unsigned Count, Quantity Extra) {
  Type *Ty = Step->getType();
  if (std::optional<Quantity> Q = asQuantity(Step, P.VScale))
    return emit(times(*Q, Count) + Extra, Ty);
  Value *Steps = B.CreateMul(emit(Step), emit(Quantity::getFixed(Count), Ty));
  return B.CreateAdd(Steps, emit(Extra, Ty));
}

Value *Splitter::advance(Value *From, Value *By) {
  return From->getType()->isPointerTy() ? B.CreatePtrAdd(From, By)
                                        : B.CreateAdd(From, By);
}

/// A predicate of type \p Ty with \p Lanes active in each 128 bits.
Value *Splitter::allTrue(Type *Ty, unsigned Lanes) {
  Value *All =
      ConstantInt::getTrue(ScalableVectorType::get(B.getInt1Ty(), Lanes));
  return castPredicate(B, All, Ty);
}

Value *Splitter::entryValue(PHINode *Phi) const {
  return Phi->getIncomingValueForBlock(Preheader);
}

/// Returns whether `Low <= High`, and a room such that N iterations are allowed
/// if `N * Speed <= Room`. A sum that wraps only makes the room smaller.
std::pair<Value *, Value *> Splitter::emitRoom(const Limit &Bound) {
  // The loop may never have branched on these values.
  auto Defined = [&](const SCEV *S) {
    Value *V = emit(S);
    return asQuantity(S, P.VScale) || isa<ConstantInt>(V) ? V
                                                          : B.CreateFreeze(V);
  };
  Value *Low = Defined(Bound.Low), *High = Defined(Bound.High);
  Value *Ordered =
      Bound.Signed ? B.CreateICmpSLE(Low, High) : B.CreateICmpULE(Low, High);
  Value *Spare = B.CreateSub(High, Low);
  Type *Ty = Spare->getType();
  if (!Bound.Speed) {
    Value *Fits = B.CreateICmpUGE(Spare, emit(Bound.Gap, Ty));
    return {B.CreateAnd(Ordered, Fits), nullptr};
  }
  Quantity Slack = Bound.Speed - Bound.Gap;
  Quantity Gain = P.VScale.isAtMost({}, Slack) ? Slack : positivePart(Slack);
  Spare = B.CreateAdd(Spare, emit(Gain, Ty));
  if (Gain != Slack)
    Spare = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Spare,
                                    emit(Gain - Slack, Ty));
  return {Ordered, Spare};
}

Value *Splitter::inPrimaryUnits(Value *Spare, Quantity Speed) {
  if (std::optional<int64_t> Faster = ratio(Speed, Primary.Speed))
    return B.CreateUDiv(Spare, B.getInt64(*Faster));
  if (std::optional<int64_t> Slower = ratio(Primary.Speed, Speed))
    return B.CreateMul(Spare, B.getInt64(*Slower));
  Type *Ty = Spare->getType();
  Value *Iterations = B.CreateUDiv(Spare, emit(Speed, Ty));
  return B.CreateMul(Iterations, emit(Primary.Speed, Ty));
}

/// Nothing, unless the loop's count has been measured or foretold.
MDNode *Splitter::oddsOfReaching(unsigned Copies) {
  if (!P.ExpectedTrips)
    return nullptr;
  bool Reaches = *P.ExpectedTrips >= Copies;
  return MDBuilder(B.getContext())
      .createBranchWeights(Reaches ? Likely : 1, Reaches ? 1 : Likely);
}

/// To a whole number of groups of \p Copies.
Value *Splitter::roundDown(Value *Amount, unsigned Copies) {
  Quantity Group = times(Primary.Speed, Copies);
  Type *Ty = Amount->getType();
  return isPowerOfTwo(Group)
             ? B.CreateAnd(Amount, emit(-Group, Ty), "span")
             : B.CreateSub(Amount, B.CreateURem(Amount, emit(Group, Ty)),
                           "span");
}

/// Tests the primary limit alone first, so that short calls pay for no other.
BranchInst *Splitter::emitGuards() {
  for (Instruction *Hazard : P.Reloaded.hazards()) {
    BasicBlock *Before = Preheader;
    Preheader =
        Before->splitBasicBlock(Hazard->getNextNode(), "svefold.reload");
    Before->getTerminator()->eraseFromParent();
    B.SetInsertPoint(Before);
    B.CreateCondBr(Hazard, Resume, Preheader,
                   MDBuilder(B.getContext()).createUnlikelyBranchWeights());
  }
  Preheader->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Preheader);
  if (std::optional<uint64_t> Exact = P.exactSpan(How.Copies)) {
    Room = Span = B.getInt64(*Exact);
    Setup = newBlock("setup");
    return B.CreateCondBr(B.getTrue(), Setup, Resume);
  }

  Value *Group = emit(times(Primary.Speed, How.threshold()), B.getInt64Ty());
  Value *Enter;
  std::tie(Enter, Room) = emitRoom(Primary);
  auto Guard = [&](const Twine &Name) {
    Setup = newBlock(Name);
    BranchInst *Branch =
        B.CreateCondBr(B.CreateAnd(Enter, B.CreateICmpUGE(Room, Group)), Setup,
                       Resume, oddsOfReaching(How.threshold()));
    B.SetInsertPoint(Setup);
    return Branch;
  };
  if (P.Guessed) {
    Value *Step = B.CreateFreeze(P.Guessed->Variable);
    Enter = B.CreateAnd(
        Enter, B.CreateICmpEQ(Step, emit(P.Guessed->Holds, Step->getType())));
  }
  bool Alone = P.Bounds.all().size() == 1 && P.TrustedMasks.empty();
  BranchInst *First = Guard(Alone ? "setup" : "check");
  if (!Alone) {
    // An empty asm stops SimplifyCFG and the back end from merging the tests.
    CallInst *Barrier =
        B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false), "",
                                    "", /*hasSideEffects=*/true));
    Barrier->setOnlyAccessesInaccessibleMemory();
    Barrier->setDoesNotThrow();
    Barrier->addFnAttr(Attribute::WillReturn);
    Enter = B.getTrue();
    for (Value *Mask : P.TrustedMasks) {
      Value *Lanes = B.CreateFreeze(Mask);
      Value *Starts =
          buildOperation(B, {&row(RowId::PTestFirst),
                             B.getInt1Ty(),
                             {ConstantInt::getTrue(Mask->getType()), Lanes}});
      Enter = B.CreateAnd(Enter, Starts);
    }
    for (const Limit &Bound : P.Bounds.all()) {
      if (&Bound == &Primary)
        continue;
      auto [Ordered, Other] = emitRoom(Bound);
      Enter = B.CreateAnd(Enter, Ordered);
      if (Other)
        Room = B.CreateBinaryIntrinsic(Intrinsic::umin, Room,
                                       inPrimaryUnits(Other, Bound.Speed));
    }
    Guard("setup");
  }
  Span = roundDown(Room, How.leastCopies());
  return First;
}

/// How far a value with \p Step moves while the primary counter goes \p Over.
Value *Splitter::totalOf(const SCEV *Step, Value *Over) {
  Type *Ty = Step->getType();
  if (std::optional<Quantity> Q = asQuantity(Step, P.VScale)) {
    if (std::optional<int64_t> Faster = ratio(*Q, Primary.Speed))
      return B.CreateTrunc(B.CreateMul(Over, B.getInt64(*Faster)), Ty);
    if (std::optional<int64_t> Slower = ratio(Primary.Speed, *Q))
      if (*Slower > 0)
        return B.CreateTrunc(B.CreateExactUDiv(Over, B.getInt64(*Slower)), Ty);
  }
  Value *Iterations =
      B.CreateExactUDiv(Over, emit(Primary.Speed, Over->getType()));
  Iterations = B.CreateTrunc(Iterations, Ty);
  return B.CreateMul(Iterations, emit(Step));
}

void Splitter::emitSetup() {
  B.SetInsertPoint(Setup);
  for (const Stream &S : P.Streams)
    Now.Streams.push_back(emit(S.Start));
  for (const Induction &I : P.Inductions)
    Now.Inductions.push_back(entryValue(I.Phi));
  for (PHINode &Phi : Header->phis())
    if (!P.FullPredicates.contains(&Phi) &&
        none_of(P.Inductions,
                [&](const Induction &I) { return I.Phi == &Phi; }))
      Now.Parts[&Phi].push_back(entryValue(&Phi));
}

/// Lets the latest copy leave wherever the loop's exit depends on the data.
void Splitter::keepOpenExits() {
  SmallVector<Loop::Edge> Exits;
  L.getExitEdges(Exits);
  for (auto [From, To] : Exits) {
    if (P.Decided.contains(From->getTerminator()))
      continue;
    for (PHINode &Phi : To->phis()) {
      Value *Out = Phi.getIncomingValueForBlock(From);
      Phi.addIncoming(L.isLoopInvariant(Out) ? Out : &*Copy[Out],
                      cast<BasicBlock>(Copy[From]));
    }
  }
}

/// Appends iteration \p Index of the group, and leaves B at its open end.
void Splitter::emitCopy(unsigned Index) {
  Copy.clear();
  SmallVector<BasicBlock *> Blocks;
  for (BasicBlock *Block : L.blocks()) {
    BasicBlock *Clone = CloneBasicBlock(Block, Copy, ".full");
    Clone->insertInto(Header->getParent(), Resume);
    Copy[Block] = Clone;
    Blocks.push_back(Clone);
  }
  auto CloneOf = [&](Value *V) { return cast<Instruction>(Copy[V]); };
  auto Replace = [&](Instruction *Original, Value *With) {
    CloneOf(Original)->eraseFromParent();
    Copy[Original] = With;
  };
  for (auto [I, First] : zip(P.Inductions, Now.Inductions))
    Replace(I.Phi, advance(First, emitSteps(I.Step, Index)));
  for (auto &[Phi, Values] : Now.Parts)
    Replace(Phi, Values[Index % Values.size()]);
  for (auto [Predicate, Lanes] : P.FullPredicates)
    Replace(Predicate, allTrue(Predicate->getType(), Lanes));
  remapInstructionsInBlocks(Blocks, Copy);

  // `restrict` on an inlined helper speaks of one call, not of all the copies.
  SmallVector<MDNode *> Scopes;
  identifyNoAliasScopesToClone(L.getBlocks(), Scopes);
  cloneAndAdaptNoAliasScopes(Scopes, Blocks, B.getContext(), "full");

  for (auto &[Pointer, At] : P.Addresses)
    CloneOf(Pointer->getUser())
        ->setOperand(Pointer->getOperandNo(),
                     advance(Now.Streams[At.StreamIndex],
                             emitSteps(P.Streams[At.StreamIndex].Step, Index,
                                       At.Offset)));
  if (How.Parts > 1)
    for (const Accumulator &Acc : P.Accumulators)
      for (Instruction *Link : Acc.Links)
        if (!isa<FPMathOperator>(Link))
          CloneOf(Link)->dropPoisonGeneratingFlags();
  for (auto [Term, Outcome] : P.DecidedTerms)
    CloneOf(Term->getUser())
        ->setOperand(Term->getOperandNo(), B.getInt1(Outcome));
  for (auto [I, Outcome] : P.Decided) {
    Instruction *Clone = CloneOf(I);
    if (isa<BranchInst>(I) && L.isLoopExiting(I->getParent())) {
      BranchInst::Create(cast<BranchInst>(Clone)->getSuccessor(!Outcome),
                         Clone->getIterator());
      Clone->eraseFromParent();
    } else {
      Clone->setOperand(0, B.getInt1(Outcome));
    }
  }
  keepOpenExits();
  for (auto &[Phi, Values] : Now.Parts) {
    Value *Next = Phi->getIncomingValueForBlock(Latch);
    Values[Index % Values.size()] =
        L.isLoopInvariant(Next) ? Next : &*Copy[Next];
  }

  auto *Start = cast<BasicBlock>(Copy[Header]);
  BasicBlock *End = newBlock("next");
  Instruction *Back = cast<BasicBlock>(Copy[Latch])->getTerminator();
  Back->replaceSuccessorWith(Start, End);
  Back->setMetadata(LLVMContext::MD_loop, nullptr);
  B.CreateBr(Start);
  B.SetInsertPoint(End);
}

void Splitter::emitCopies(unsigned Count) {
  for (unsigned Index = 0; Index < Count; ++Index)
    emitCopy(Index);
  for (auto [S, Pointer] : zip(P.Streams, Now.Streams))
    Pointer = advance(Pointer, emitSteps(S.Step, Count));
  for (auto [I, Counter] : zip(P.Inductions, Now.Inductions))
    Counter = advance(Counter, emitSteps(I.Step, Count));
  Ends.emplace_back().first = B.GetInsertBlock();
  for (const auto &Entry : Copy)
    Ends.back().second[Entry.first] = Entry.second;
}

/// The unrolled loop, which takes the primary limit's counter \p Over.
void Splitter::emitBody(Value *Over) {
  // A pointer that is used anyway can count too: it cannot go all the way
  // round. But a search may be given a count that no memory could hold.
  auto Counting = find_if(P.Streams, [&](const Stream &S) {
    std::optional<Quantity> Q = asQuantity(S.Step, P.VScale);
    return !P.HasOpenExit && S.AlwaysAccessed && Q && P.VScale.isPositive(*Q);
  });
  Value *Left = Over, **Counter = &Left, *Last = B.getInt64(0);
  if (Counting != P.Streams.end()) {
    Counter = &Now.Streams[Counting - P.Streams.begin()];
    Last = advance(*Counter, totalOf(Counting->Step, Over));
  }
  for (const Accumulator &Acc : P.Accumulators)
    Now.Parts[Acc.Phi].resize(How.Parts, Acc.neutral(entryValue(Acc.Phi)));

  BasicBlock *Before = B.GetInsertBlock(), *Body = newBlock("body");
  B.CreateBr(Body);
  B.SetInsertPoint(Body);
  SmallVector<Value **> Slots = Now.slots();
  Slots.push_back(&Left);
  for (Value **Slot : Slots) {
    PHINode *Phi = B.CreatePHI((*Slot)->getType(), 2);
    Phi->addIncoming(std::exchange(*Slot, Phi), Before);
  }
  emitCopies(How.Copies);
  Left =
      advance(Left, emit(-times(Primary.Speed, How.Copies), Over->getType()));
  for (auto [Phi, Slot] : zip(Body->phis(), Slots))
    Phi.addIncoming(*Slot, B.GetInsertBlock());

  BasicBlock *Done = newBlock("done");
  BranchInst *Again =
      B.CreateCondBr(B.CreateICmpNE(*Counter, Last), Body, Done);
  Again->setMetadata(
      LLVMContext::MD_loop,
      followupLoopID(B.getContext(), L.getLoopID(), SplitPart::Body));
  if (P.ExpectedTrips)
    setBranchWeights(*Again,
                     {std::max(*P.ExpectedTrips / How.Copies, 2U) - 1, 1},
                     /*IsExpected=*/false);
  B.SetInsertPoint(Done);
  for (const Accumulator &Acc : P.Accumulators) {
    SmallVector<Value *, 1> &Values = Now.Parts[Acc.Phi];
    for (size_t Next = 0; Next + 1 < Values.size(); Next += 2)
      Values.push_back(Acc.merge(B, Values[Next], Values[Next + 1]));
    Values.erase(Values.begin(), Values.end() - 1);
  }
}

void Splitter::emitIf(Value *Condition, MDNode *Weights,
                      function_ref<void()> Emit) {
  Running Skipped = Now;
  BasicBlock *Before = B.GetInsertBlock(), *Then = newBlock("block");
  B.SetInsertPoint(Then);
  Emit();
  BasicBlock *After = B.GetInsertBlock(), *Join = newBlock("join");
  B.CreateBr(Join);
  B.SetInsertPoint(Before);
  B.CreateCondBr(Condition, Then, Join, Weights);
  B.SetInsertPoint(Join);
  for (auto [Old, New] : zip_equal(Skipped.slots(), Now.slots())) {
    PHINode *Phi = B.CreatePHI((*New)->getType(), 2);
    Phi->addIncoming(*Old, Before);
    Phi->addIncoming(std::exchange(*New, Phi), After);
  }
}

/// Each block stands for one bit of the count.
void Splitter::emitBodyAndBlocks() {
  if (!How.Blocks)
    return emitBody(Span);
  assert(isPowerOfTwo(times(Primary.Speed, How.Copies)) && "no bits to test");
  Value *Over = roundDown(Room, How.Copies);
  if (How.SkipsBody)
    emitIf(B.CreateIsNotNull(Over), oddsOfReaching(How.Copies),
           [&] { emitBody(Over); });
  else
    emitBody(Over);
  for (unsigned Count = How.Copies / 2; Count >= How.leastCopies();
       Count /= 2) {
    Value *Bit =
        B.CreateAnd(Room, emit(times(Primary.Speed, Count), Room->getType()));
    emitIf(B.CreateIsNotNull(Bit),
           MDBuilder(B.getContext()).createBranchWeights(1, 1),
           [&] { emitCopies(Count); });
  }
}

/// \p I as the last all-true iteration computed it, wherever that was.
Value *Splitter::latestCopy(Instruction *I) {
  SSAUpdater Paths;
  Paths.Initialize(I->getType(), I->getName());
  // The guard has seen to it that some copy runs.
  Paths.AddAvailableValue(Setup, PoisonValue::get(I->getType()));
  for (auto &[End, Values] : Ends)
    Paths.AddAvailableValue(End, Values.at(I));
  return Paths.GetValueInMiddleOfBlock(Middle);
}

/// Scalars and predicates are computed afresh after the body, so that it need
/// not keep counters or `while` instructions for their sake.
Value *Splitter::finalValue(Value *V) {
  if (L.isLoopInvariant(V))
    return V;
  if (Value *Found = Final.lookup(V))
    return Found;
  auto *I = cast<Instruction>(V);
  if (isa<PHINode, FreezeInst, AllocaInst>(I) || P.Work.contains(I) ||
      P.FullPredicates.contains(I) || I->mayReadOrWriteMemory())
    return Final[V] = latestCopy(I);
  Instruction *Clone = I->clone();
  for (Use &Operand : Clone->operands())
    Operand = finalValue(Operand);
  return Final[V] = B.Insert(Clone);
}

void Splitter::emitMiddle() {
  Middle = newBlock("middle");
  B.CreateBr(Middle);
  B.SetInsertPoint(Middle);
  for (const Induction &I : P.Inductions) {
    Value *After = advance(entryValue(I.Phi), totalOf(I.Step, Span));
    Final[I.Phi] = advance(After, B.CreateNeg(emit(I.Step)));
    Final.try_emplace(I.Phi->getIncomingValueForBlock(Latch), After);
  }
  for (const Accumulator &Acc : P.Accumulators)
    Final[Acc.Phi->getIncomingValueForBlock(Latch)] =
        Now.Parts[Acc.Phi].front();

  for (PHINode &Phi : Header->phis()) {
    PHINode *From = PHINode::Create(Phi.getType(), 3, "resume", Resume);
    for (BasicBlock *Guard : predecessors(Resume))
      From->addIncoming(entryValue(&Phi), Guard);
    From->addIncoming(finalValue(Phi.getIncomingValueForBlock(Latch)), Middle);
    Phi.setIncomingValueForBlock(Preheader, From);
  }
  if (P.Decided.contains(Latch->getTerminator())) {
    auto *Test = cast<BranchInst>(Latch->getTerminator());
    bool Stay = P.Decided.lookup(Test);
    BasicBlock *Exit = Test->getSuccessor(Stay);
    for (PHINode &Phi : Exit->phis())
      Phi.addIncoming(finalValue(Phi.getIncomingValueForBlock(Latch)), Middle);
    B.CreateCondBr(finalValue(Test->getCondition()), Stay ? Resume : Exit,
                   Stay ? Exit : Resume);
  } else {
    B.CreateBr(Resume);
  }
  Header->replacePhiUsesWith(Preheader, Resume);
  B.SetInsertPoint(Resume);
  B.CreateBr(Header);
}

BranchInst *Splitter::run() {
  B.SetCurrentDebugLocation(Latch->getTerminator()->getDebugLoc());
  B.setIsFPConstrained(
      Header->getParent()->hasFnAttribute(Attribute::StrictFP));
  Resume = newBlock("resume");
  BranchInst *Guard = emitGuards();
  emitSetup();
  emitBodyAndBlocks();
  emitMiddle();
  L.setLoopID(followupLoopID(B.getContext(), L.getLoopID(), SplitPart::Tail));
  // Knowing that the tail is short, the back end does not pad it with nops.
  if (P.Decided.contains(Latch->getTerminator())) {
    unsigned Again = std::min(How.leastCopies(), 2U);
    bool Stay = P.Decided.lookup(Latch->getTerminator());
    setBranchWeights(*Latch->getTerminator(),
                     {Stay ? Again : 1, Stay ? 1 : Again},
                     /*IsExpected=*/false);
  }
  return Guard;
}

void markVScaleDefined(Function &F) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<IntrinsicInst>(&I))
      if (Call->getIntrinsicID() == Intrinsic::vscale)
        Call->addRetAttr(Attribute::NoUndef);
}

BranchInst *split(const Plan &P, Candidate How) {
  return Splitter(P, How).run();
}

} // namespace svefold
