// Functions, blocks, branches and constants.

#include "tools/verifier/execute/Machine.h"
#include "tools/verifier/terms/Sample.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace svefold::verify {

static constexpr unsigned MaxCallDepth = 64;
static constexpr size_t MaxLanes = 1 << 16;

unsigned widthOf(Type *Ty) {
  Ty = Ty->getScalarType();
  if (Ty->isPointerTy())
    return 64;
  bool Fits = Ty->isIntegerTy() ? Ty->getIntegerBitWidth() <= 64
                                : floatKindOf(Ty) != FloatKind::None;
  return Fits ? Ty->getScalarSizeInBits() : 0;
}

static bool isRepresentable(Type *Ty) {
  if (Ty->isAggregateType())
    return all_of(Ty->subtypes(), isRepresentable);
  return Ty->isVoidTy() || Ty->isMetadataTy() || widthOf(Ty);
}

size_t Setting::laneCount(Type *Ty) const {
  if (auto *Vector = dyn_cast<VectorType>(Ty))
    return size_t(Vector->getElementCount().getKnownMinValue()) *
           (Ty->isScalableTy() ? VScale : 1);
  if (Ty->isArrayTy())
    return Ty->getArrayNumElements() * laneCount(Ty->getArrayElementType());
  size_t Count = widthOf(Ty) != 0;
  for (Type *Field : Ty->isStructTy() ? Ty->subtypes() : ArrayRef<Type *>())
    Count += laneCount(Field);
  return Count;
}

std::vector<Type *> Setting::laneTypes(Type *Ty) const {
  if (!Ty->isAggregateType())
    return std::vector(laneCount(Ty), Ty->getScalarType());
  std::vector<Type *> Types;
  for (size_t I = Ty->isArrayTy() ? Ty->getArrayNumElements() : 1; I; --I)
    for (Type *Field : Ty->subtypes())
      append_range(Types, laneTypes(Field));
  return Types;
}

Machine::Machine(Setting &S, Guide &Path, bool IsOld, uint64_t WorkLimit)
    : S(S), T(S.T), Layout(S.Source.getDataLayout()), Path(Path), IsOld(IsOld),
      WorkLimit(WorkLimit), Guard(T.truth(true)) {
  Did.Calls = T.constant(64, 0);
}

Cells Machine::fail(const Twine &What) {
  if (!std::exchange(IsStopped, true))
    Failure = What.str();
  return {};
}

void Machine::undefinedIf(Expr When, const char *Cause) {
  When = T.both(Guard, When);
  if (!When->isFalse() &&
      (Did.Undefined.empty() || Did.Undefined.back().first != When))
    Did.Undefined.push_back({When, Cause});
}

Cell Machine::choose(Expr If, Cell Then, Cell Else) {
  return {T.ite(If, Then.Bits, Else.Bits), T.ite(If, Then.Poison, Else.Poison)};
}

Expr Machine::unspecified(unsigned Width, Expr Computed, Expr Kept) {
  Expr Made =
      T.variable(Width, variableNumber(Role::Choice, Did.Choices.size(), IsOld),
                 IsOld ? OldChoice : 0);
  Did.Choices.push_back({Made, Computed, Kept});
  return Made;
}

Expr Machine::frozen(Cell C) {
  if (C.Poison->isFalse())
    return C.Bits;
  return T.ite(C.Poison, unspecified(C.Bits->Width, C.Bits), C.Bits);
}

Cells Machine::constant(Constant *C) {
  Type *Ty = C->getType();
  if (!isRepresentable(Ty) || S.laneCount(Ty) > MaxLanes)
    return fail("a constant of a type that is too large");
  Cells Lanes;
  if (isa<UndefValue>(C) || C->isNullValue()) {
    bool IsPoison = isa<PoisonValue>(C);
    for (Type *Lane : S.laneTypes(Ty))
      Lanes.push_back({isa<UndefValue>(C) && !IsPoison
                           ? unspecified(widthOf(Lane))
                           : T.constant(widthOf(Lane), 0),
                       T.truth(IsPoison)});
    return Lanes;
  }
  if (auto *Integer = dyn_cast<ConstantInt>(C))
    return Cells(S.laneCount(Ty),
                 defined(T.constant(widthOf(Ty), Integer->getZExtValue())));
  if (auto *Real = dyn_cast<ConstantFP>(C))
    return Cells(
        S.laneCount(Ty),
        defined(T.constant(widthOf(Ty),
                           Real->getValue().bitcastToAPInt().getZExtValue())));
  if (auto *Global = dyn_cast<GlobalValue>(C))
    return {defined(addressOf(*Global))};
  if (auto *Formula = dyn_cast<ConstantExpr>(C)) {
    Instruction *Same = Formula->getAsInstruction();
    for (Value *Operand : Same->operands())
      Here->Values[Operand] = Cells(get(Operand));
    if (!IsStopped)
      Lanes = visit(*Same);
    Same->deleteValue();
    return Lanes;
  }
  if (!isa<ConstantAggregate, ConstantDataSequential>(C))
    return fail("a kind of constant that is not modelled");
  for (unsigned I = 0; Constant *Part = C->getAggregateElement(I); ++I)
    append_range(Lanes, constant(Part));
  return Lanes;
}

Cells Machine::get(Value *V) {
  if (auto Found = Here->Values.find(V); Found != Here->Values.end())
    return Found->second;
  auto *C = dyn_cast<Constant>(V);
  return C ? constant(C) : Cells();
}

void Machine::setPath(Conditions When) {
  Reached = std::move(When);
  Guard = T.all(Reached);
}

void Machine::follow(const BasicBlock *To, Edge Way) {
  auto [Found, IsFirst] = Here->Pending.try_emplace(To, std::move(Way));
  if (IsFirst)
    return;
  // What the two ways have in common need not take part in the choice.
  Edge &Other = Found->second;
  size_t Shared = mismatch(Way.When, Other.When).first - Way.When.begin();
  Expr Mine = T.all(ArrayRef(Way.When).drop_front(Shared));
  Expr Either = T.either(Mine, T.all(ArrayRef(Other.When).drop_front(Shared)));
  Other.When.truncate(Shared);
  if (!Either->isTrue())
    Other.When.push_back(Either);
  for (auto [Brought, Merged] : zip(Way.Brings, Other.Brings))
    for (auto [From, Into] : zip(Brought, Merged))
      Into = choose(Mine, From, Into);
}

void Machine::leave(Instruction &Last) {
  BasicBlock *Block = Last.getParent();
  auto Go = [&](BasicBlock *To, Expr If) {
    Edge Way{Reached, {}};
    if (If->isFalse())
      return;
    if (!If->isTrue())
      Way.When.push_back(If);
    for (PHINode &Phi : To->phis())
      Way.Brings.push_back(get(Phi.getIncomingValueForBlock(Block)));
    follow(To, std::move(Way));
  };
  if (isa<ReturnInst>(Last))
    return follow(
        nullptr,
        {Reached, {Last.getNumOperands() ? get(Last.getOperand(0)) : Cells()}});
  if (isa<UnreachableInst>(Last))
    return undefinedIf(T.truth(true), "it reaches unreachable code");
  // An exception is one more of the effects that both calls have alike.
  if (auto *Invoke = dyn_cast<InvokeInst>(&Last))
    return Go(Invoke->getNormalDest(), T.truth(true));
  if (!isa<BranchInst, SwitchInst>(Last))
    return void(fail("the instruction " + Twine(Last.getOpcodeName())));
  if (Last.getNumSuccessors() == 1)
    return Go(Last.getSuccessor(0), T.truth(true));

  Cells Tested = get(Last.getOperand(0));
  if (IsStopped)
    return;
  undefinedIf(Tested[0].Poison, "it branches on poison");
  Expr Remains = T.truth(true);
  auto Test = [&](BasicBlock *To, Expr If) {
    if (Remains->isFalse() || IsStopped)
      return;
    if (Here->Order.Forking.contains(Block)) {
      std::optional<bool> Taken = Path.decide(If);
      IsStopped = !Taken;
      If = T.truth(Taken.value_or(false));
    }
    Go(To, If);
    Remains = T.both(Remains, T.negate(If));
  };
  if (auto *Switch = dyn_cast<SwitchInst>(&Last)) {
    for (const auto &Case : Switch->cases())
      Test(Case.getCaseSuccessor(),
           T.eq(Tested[0].Bits, get(Case.getCaseValue())[0].Bits));
    return Go(Switch->getDefaultDest(), Remains);
  }
  Test(Last.getSuccessor(0), Tested[0].Bits);
  Go(Last.getSuccessor(1), Remains);
}

void Machine::runBlock(BasicBlock &Block) {
  Edge In = std::move(Here->Pending[&Block]);
  Here->Pending.erase(&Block);
  setPath(std::move(In.When));
  for (auto [Phi, Brought] : zip(Block.phis(), In.Brings))
    Here->Values[&Phi] = std::move(Brought);

  for (Instruction &I : make_range(Block.getFirstNonPHIIt(), Block.end())) {
    if (++T.Work > WorkLimit || (++Steps % 64 == 0 && S.End.isPast()))
      IsSpent = IsStopped = true;
    if (!isRepresentable(I.getType()) || S.laneCount(I.getType()) > MaxLanes)
      fail("a value of a type that is not modelled, such as a wide integer");
    // A constant can fail, so that is found before anything reads it.
    for (Value *Operand :
         isa<CallBase>(I) ? cast<CallBase>(I).args() : I.operands())
      if (auto *C = dyn_cast<Constant>(Operand);
          C && (!isa<ConstantData>(C) || !isRepresentable(C->getType())))
        Here->Values[C] = Cells(get(C));
    if (IsStopped || HasEnded)
      return;
    Current = &I;
    if (!I.isTerminator() || isa<InvokeInst>(I)) {
      Cells Result = visit(I);
      if (IsStopped || HasEnded)
        return;
      assert(Result.size() == S.laneCount(I.getType()) && "a lane is missing");
      if (isa<FPMathOperator>(I))
        applyFastMath(I, Result);
      if (Result.size() == 1 || I.getType()->isIntOrIntVectorTy(1))
        for (Cell &Lane : Result)
          Lane.Bits = Path.settle(Lane.Bits);
      Here->Values[&I] = std::move(Result);
    }
    if (I.isTerminator())
      leave(I);
  }
}

void Machine::runBlocks(const Loop *L) {
  for (BasicBlock *Block : Here->Order.Order.at(L)) {
    const Loop *Inner = Here->Order.Loops.getLoopFor(Block);
    for (unsigned Trip = 0;
         !IsStopped && !HasEnded && Here->Pending.contains(Block); ++Trip) {
      if (Inner == L) {
        runBlock(*Block);
        break;
      }
      Iterations += Trip != 0;
      IsStopped = Iterations > MaxIterations;
      Visits[Block] = std::max(Visits[Block], Trip + 1);
      runBlocks(Inner);
    }
  }
}

Cells Machine::call(Function &F, ArrayRef<Cells> Arguments) {
  Frame Callee{F, S.Order.of(F), Here};
  if (!Callee.Order.IsReducible)
    return fail("a loop with several entries in " + F.getName());
  if (Depth == MaxCallDepth)
    return fail("calls that nest more than " + Twine(MaxCallDepth) + " deep");
  if (F.hasFnAttribute("aarch64_pstate_sm_body") ||
      (!F.hasFnAttribute("aarch64_pstate_sm_compatible") &&
       F.hasFnAttribute("aarch64_pstate_sm_enabled") !=
           S.Source.hasFnAttribute("aarch64_pstate_sm_enabled") &&
       !F.hasFnAttribute(Attribute::AlwaysInline)))
    return fail("a change of streaming mode at " + F.getName());

  for (Frame *Outer = Here; Outer; Outer = Outer->Caller)
    if (&Outer->F == &F) {
      ++Iterations;
      break;
    }
  Here = &Callee;
  Instruction *Site = Current;
  Conditions Before = Reached;
  for (auto [Parameter, Given] : zip(F.args(), Arguments))
    Callee.Values[&Parameter] = Given;
  Callee.Pending[&F.getEntryBlock()] = {Before, {}};
  ++Depth;
  runBlocks(nullptr);
  --Depth;
  // No path may return: each has undefined behaviour, or ends the program.
  Cells Result =
      Callee.Pending.contains(nullptr)
          ? Callee.Pending[nullptr].Brings[0]
          : constant(PoisonValue::get(F.getReturnType()->isVoidTy()
                                          ? StructType::get(F.getContext())
                                          : F.getReturnType()));
  Here = Callee.Caller;
  Current = Site;
  setPath(std::move(Before));
  return Result;
}

bool Machine::run(Function &F, ArrayRef<Cells> Arguments) {
  if (!all_of(F.getFunctionType()->subtypes(), isRepresentable) || F.isVarArg())
    fail("an argument or a result of a type that is not modelled");
  if (Layout.isBigEndian() || Layout.getPointerSizeInBits() != 64)
    fail("a target that is not little-endian with 64-bit pointers");
  if (IsStopped)
    return false;
  openMemory(F, Arguments);
  Did.Result = call(F, Arguments);
  for (Type *Lane : S.laneTypes(F.getReturnType()))
    Did.ResultKinds.push_back(floatKindOf(Lane));
  for (auto &[Key, Final] : Did.Memories)
    Final = Memories[Key];
  return !IsStopped;
}

} // namespace svefold::verify
