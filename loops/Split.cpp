//   preheader --too short--------------------+
//       |                                    |
//     check   --a further limit fails------> resume --> tail (the loop as it
//       |                                    |            |   was written)
//     setup --> body, unrolled --> middle ---+            v
//                                     +---------------> exit

#include "loops/Split.h"
#include "intrinsics/analysis/Predicates.h"
#include "loops/Hints.h"
#include "loops/SteadyState.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace svefold {

namespace {
/// The phi and the running value of one part of a loop-carried value.
struct Carried {
  PHINode *Phi;
  Value *Current;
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
  Value *inPrimaryUnits(Value *Room, Quantity Speed);
  BranchInst *emitGuards();
  Value *totalOf(const SCEV *Step);
  void emitHeader();
  void emitCopy(unsigned Index);
  void emitLatch();
  Value *finalValue(Value *V);
  void emitMiddle();

  const Plan &P;
  Candidate How;
  Loop &L;
  BasicBlock *Preheader, *Header, *Latch;
  const Limit &Primary;
  IRBuilder<> B;

  BasicBlock *Resume = nullptr, *Setup = nullptr, *Body = nullptr,
             *Middle = nullptr;
  /// How far the body takes the primary limit's counter.
  Value *Span = nullptr;
  SmallVector<PHINode *> StreamPhis, InductionPhis;
  MapVector<PHINode *, SmallVector<Carried, 1>> Parts;
  /// The values of the latest copy.
  ValueToValueMapTy Copy;
  /// Values as the last full iteration leaves them.
  DenseMap<Value *, Value *> Final;
};
} // namespace

/// At every vector length, since vscale is one itself.
static bool isPowerOfTwo(Quantity Q) {
  return !(Q.getFixed() && Q.getScalable()) && isPowerOf2_64(valueAt(Q, 1));
}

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
  Value *Room = B.CreateSub(High, Low);
  Type *Ty = Room->getType();
  if (!Bound.Speed) {
    Value *Fits = B.CreateICmpUGE(Room, emit(Bound.Gap, Ty));
    return {B.CreateAnd(Ordered, Fits), nullptr};
  }
  Quantity Slack = Bound.Speed - Bound.Gap;
  Quantity Gain = P.VScale.isAtMost({}, Slack) ? Slack : positivePart(Slack);
  Room = B.CreateAdd(Room, emit(Gain, Ty));
  if (Gain != Slack)
    Room = B.CreateBinaryIntrinsic(Intrinsic::usub_sat, Room,
                                   emit(Gain - Slack, Ty));
  return {Ordered, Room};
}

Value *Splitter::inPrimaryUnits(Value *Room, Quantity Speed) {
  if (std::optional<int64_t> Faster = ratio(Speed, Primary.Speed))
    return B.CreateUDiv(Room, B.getInt64(*Faster));
  if (std::optional<int64_t> Slower = ratio(Primary.Speed, Speed))
    return B.CreateMul(Room, B.getInt64(*Slower));
  Type *Ty = Room->getType();
  Value *Iterations = B.CreateUDiv(Room, emit(Speed, Ty));
  return B.CreateMul(Iterations, emit(Primary.Speed, Ty));
}

/// Tests the primary limit alone first, so that short calls pay for no other.
BranchInst *Splitter::emitGuards() {
  Preheader->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Preheader);
  if (std::optional<uint64_t> Exact = P.exactSpan(How.Copies)) {
    Span = B.getInt64(*Exact);
    Setup = newBlock("setup");
    return B.CreateCondBr(B.getTrue(), Setup, Resume);
  }

  Value *Group = emit(times(Primary.Speed, How.Copies), B.getInt64Ty());
  auto [Enter, Room] = emitRoom(Primary);
  auto Guard = [&](const Twine &Name, Value *Ordered, Value *Left) {
    Setup = newBlock(Name);
    BranchInst *Branch = B.CreateCondBr(
        B.CreateAnd(Ordered, B.CreateICmpUGE(Left, Group)), Setup, Resume);
    B.SetInsertPoint(Setup);
    return Branch;
  };
  bool Alone = P.Bounds.all().size() == 1;
  BranchInst *First = Guard(Alone ? "setup" : "check", Enter, Room);
  if (!Alone) {
    // An empty asm stops SimplifyCFG and the back end from merging the tests.
    CallInst *Barrier =
        B.CreateCall(InlineAsm::get(FunctionType::get(B.getVoidTy(), false), "",
                                    "", /*hasSideEffects=*/true));
    Barrier->setOnlyAccessesInaccessibleMemory();
    Barrier->setDoesNotThrow();
    Barrier->addFnAttr(Attribute::WillReturn);
    Enter = B.getTrue();
    for (const Limit &Bound : P.Bounds.all()) {
      if (&Bound == &Primary)
        continue;
      auto [Ordered, Other] = emitRoom(Bound);
      Enter = B.CreateAnd(Enter, Ordered);
      if (Other)
        Room = B.CreateBinaryIntrinsic(Intrinsic::umin, Room,
                                       inPrimaryUnits(Other, Bound.Speed));
    }
    Guard("setup", Enter, Room);
  }
  Span =
      isPowerOfTwo(times(Primary.Speed, How.Copies))
          ? B.CreateAnd(
                Room, emit(-times(Primary.Speed, How.Copies), Room->getType()),
                "span")
          : B.CreateSub(Room, B.CreateURem(Room, Group), "span");
  return First;
}

/// How far the whole body moves a value with \p Step.
Value *Splitter::totalOf(const SCEV *Step) {
  Type *Ty = Step->getType();
  if (std::optional<Quantity> Q = asQuantity(Step, P.VScale)) {
    if (std::optional<int64_t> Faster = ratio(*Q, Primary.Speed))
      return B.CreateTrunc(B.CreateMul(Span, B.getInt64(*Faster)), Ty);
    if (std::optional<int64_t> Slower = ratio(Primary.Speed, *Q))
      if (*Slower > 0)
        return B.CreateTrunc(B.CreateExactUDiv(Span, B.getInt64(*Slower)), Ty);
  }
  Value *Iterations =
      B.CreateExactUDiv(Span, emit(Primary.Speed, Span->getType()));
  return B.CreateMul(B.CreateTrunc(Iterations, Ty), emit(Step));
}

void Splitter::emitHeader() {
  Body = newBlock("body");
  auto NewPhi = [&](Value *First, const Twine &Name) {
    PHINode *Phi = PHINode::Create(First->getType(), 2, Name, Body);
    Phi->addIncoming(First, Setup);
    return Phi;
  };
  B.SetInsertPoint(Setup);
  for (const Stream &S : P.Streams)
    StreamPhis.push_back(NewPhi(emit(S.Start), "stream"));
  for (const Induction &I : P.Inductions)
    InductionPhis.push_back(NewPhi(entryValue(I.Phi), I.Phi->getName()));
  for (PHINode &Phi : Header->phis()) {
    if (P.FullPredicates.contains(&Phi) ||
        any_of(P.Inductions, [&](const Induction &I) { return I.Phi == &Phi; }))
      continue;
    PHINode *First = NewPhi(entryValue(&Phi), Phi.getName());
    Parts[&Phi].push_back({First, First});
  }
  for (const Accumulator &Acc : P.Accumulators)
    while (Parts[Acc.Phi].size() < How.Parts) {
      PHINode *Part = NewPhi(Acc.neutral(entryValue(Acc.Phi)), "part");
      Parts[Acc.Phi].push_back({Part, Part});
    }
  B.CreateBr(Body);
  B.SetInsertPoint(Body);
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
  for (auto [I, Phi] : zip(P.Inductions, InductionPhis))
    Replace(I.Phi, advance(Phi, emitSteps(I.Step, Index)));
  for (auto &[Phi, Values] : Parts)
    Replace(Phi, Values[Index % Values.size()].Current);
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
                     advance(StreamPhis[At.StreamIndex],
                             emitSteps(P.Streams[At.StreamIndex].Step, Index,
                                       At.Offset)));
  if (How.Parts > 1)
    for (const Accumulator &Acc : P.Accumulators)
      for (Instruction *Link : Acc.Links)
        if (!isa<FPMathOperator>(Link))
          CloneOf(Link)->dropPoisonGeneratingFlags();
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
  for (auto &[Phi, Values] : Parts) {
    Value *Next = Phi->getIncomingValueForBlock(Latch);
    Values[Index % Values.size()].Current =
        L.isLoopInvariant(Next) ? Next : &*Copy[Next];
  }

  B.CreateBr(cast<BasicBlock>(Copy[Header]));
  auto *End = cast<BasicBlock>(Copy[Latch]);
  End->getTerminator()->eraseFromParent();
  B.SetInsertPoint(End);
}

void Splitter::emitLatch() {
  BasicBlock *End = B.GetInsertBlock();
  auto Step = [&](PHINode *Phi, Value *By) {
    Value *Next = advance(Phi, By);
    Phi->addIncoming(Next, End);
    return Next;
  };
  for (auto [S, Phi] : zip(P.Streams, StreamPhis))
    Step(Phi, emitSteps(S.Step, How.Copies));
  for (auto [I, Phi] : zip(P.Inductions, InductionPhis))
    Step(Phi, emitSteps(I.Step, How.Copies));
  for (auto &Entry : Parts)
    for (Carried &Part : Entry.second)
      Part.Phi->addIncoming(Part.Current, End);

  // A pointer that is used anyway can count too: it cannot go all the way
  // round.
  auto Counting = find_if(P.Streams, [&](const Stream &S) {
    std::optional<Quantity> Q = asQuantity(S.Step, P.VScale);
    return S.AlwaysAccessed && Q && P.VScale.isPositive(*Q);
  });
  Value *Next, *Last;
  if (Counting != P.Streams.end()) {
    PHINode *Phi = StreamPhis[Counting - P.Streams.begin()];
    Next = Phi->getIncomingValueForBlock(End);
    IRBuilderBase::InsertPointGuard Restore(B);
    B.SetInsertPoint(Setup->getTerminator()->getIterator());
    Last =
        advance(Phi->getIncomingValueForBlock(Setup), totalOf(Counting->Step));
  } else {
    PHINode *Left = PHINode::Create(Span->getType(), 2, "left", Body->begin());
    Left->addIncoming(Span, Setup);
    Next = Step(Left, emit(-times(Primary.Speed, How.Copies), Span->getType()));
    Last = B.getInt64(0);
  }
  Middle = newBlock("middle");
  Value *More = B.CreateICmpNE(Next, Last);
  B.CreateCondBr(More, Body, Middle)
      ->setMetadata(
          LLVMContext::MD_loop,
          followupLoopID(B.getContext(), L.getLoopID(), SplitPart::Body));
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
    return Copy[V];
  Instruction *Clone = I->clone();
  for (Use &Operand : Clone->operands())
    Operand = finalValue(Operand);
  return Final[V] = B.Insert(Clone);
}

void Splitter::emitMiddle() {
  B.SetInsertPoint(Middle);
  for (const Induction &I : P.Inductions) {
    Value *After = advance(entryValue(I.Phi), totalOf(I.Step));
    Final[I.Phi] = advance(After, B.CreateNeg(emit(I.Step)));
    Final.try_emplace(I.Phi->getIncomingValueForBlock(Latch), After);
  }
  for (const Accumulator &Acc : P.Accumulators) {
    SmallVector<Value *> Values;
    for (Carried &Part : Parts[Acc.Phi])
      Values.push_back(Part.Current);
    for (size_t Next = 0; Next + 1 < Values.size(); Next += 2)
      Values.push_back(Acc.merge(B, Values[Next], Values[Next + 1]));
    Final[Acc.Phi->getIncomingValueForBlock(Latch)] = Values.back();
  }

  for (PHINode &Phi : Header->phis()) {
    PHINode *From = PHINode::Create(Phi.getType(), 3, "resume", Resume);
    for (BasicBlock *Guard : predecessors(Resume))
      From->addIncoming(entryValue(&Phi), Guard);
    From->addIncoming(finalValue(Phi.getIncomingValueForBlock(Latch)), Middle);
    Phi.setIncomingValueForBlock(Preheader, From);
  }
  if (L.isLoopExiting(Latch)) {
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
  emitHeader();
  for (unsigned Index = 0; Index < How.Copies; ++Index)
    emitCopy(Index);
  emitLatch();
  emitMiddle();
  L.setLoopID(followupLoopID(B.getContext(), L.getLoopID(), SplitPart::Tail));
  // Knowing that the tail is short, the back end does not pad it with nops.
  if (L.isLoopExiting(Latch)) {
    unsigned Again = std::min(How.Copies, 2U);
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
