#include "tools/verifier/rewrites/Window.h"
#include "intrinsics/Table.h"
#include "tools/verifier/execute/Flow.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/FunctionComparator.h"

using namespace llvm;

namespace svefold::verify {

/// The most instructions in a window, and that are passed in search of
/// accesses.
static constexpr unsigned MaxInstructions = 400, MaxPassed = 2000;

Excerpt::Excerpt(const Module &From) : Copies("", From.getContext()) {
  Copies.setDataLayout(From.getDataLayout());
}

Value *Excerpt::materialize(Value *V) {
  auto *Global = dyn_cast<GlobalValue>(V);
  if (!Global)
    return nullptr;
  if (auto *Callee = dyn_cast<Function>(Global)) {
    Function *Made =
        Function::Create(Callee->getFunctionType(), Function::ExternalLinkage,
                         Callee->getName(), Copies);
    Made->setAttributes(Callee->getAttributes());
    return Made;
  }
  auto *Made = new GlobalVariable(
      Copies, Global->getValueType(), /*isConstant=*/false,
      GlobalValue::ExternalLinkage, nullptr, Global->getName());
  if (auto *Data = dyn_cast<GlobalVariable>(Global)) {
    Made->setAlignment(Data->getAlign());
    if (Data->isConstant() && Data->hasDefinitiveInitializer() &&
        !Data->getInitializer()->needsRelocation()) {
      Made->setConstant(true);
      Made->setInitializer(Data->getInitializer());
    }
  }
  return Made;
}

Function *Excerpt::declare(FunctionType *Ty, const Function &Like) {
  Function *Made = Function::Create(Ty, Function::ExternalLinkage, "", Copies);
  for (Attribute Kept : Like.getAttributes().getFnAttrs())
    if (Kept.isStringAttribute()
            ? Kept.getKindAsString().starts_with("denormal") ||
                  Kept.getKindAsString().starts_with("aarch64") ||
                  Kept.getKindAsString() == "target-features"
            : Kept.hasAttribute(Attribute::VScaleRange) ||
                  Kept.hasAttribute(Attribute::StrictFP))
      Made->addFnAttr(Kept);
  return Made;
}

Instruction *Excerpt::clone(const Instruction &I, BasicBlock &Into) {
  Instruction *Made = I.clone();
  Made->insertInto(&Into, Into.end());
  Made->setDebugLoc({});
  Made->dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa,
                                     LLVMContext::MD_alias_scope,
                                     LLVMContext::MD_noalias});
  Made->setMetadata(LLVMContext::MD_DIAssignID, nullptr);
  Map[&I] = Made;
  return Made;
}

void Excerpt::remap(Function &F) {
  for (BasicBlock &Block : F)
    for (Instruction &I : Block)
      RemapInstruction(&I, Map,
                       RF_NoModuleLevelChanges | RF_IgnoreMissingLocals,
                       nullptr, this);
}

Function *Excerpt::copy(const Function &F) {
  // The map follows replacements, so a constant may lead into an earlier copy.
  for (auto At = Map.begin(); At != Map.end(); ++At)
    if (isa_and_present<Instruction>(static_cast<Value *>(At->second)))
      Map.erase(At);
  Function *Made = declare(F.getFunctionType(), F);
  for (auto [From, To] : zip(F.args(), Made->args())) {
    Map[&From] = &To;
    To.setName(From.getName());
    AttrBuilder Promises(F.getContext(), From.getAttributes());
    To.addAttrs(Promises);
  }
  for (const BasicBlock &Block : F) {
    BasicBlock *Own = BasicBlock::Create(F.getContext(), "", Made);
    Map[&Block] = Own;
    for (const Instruction &I : Block)
      clone(I, *Own);
  }
  remap(*Made);
  return Made;
}

bool Excerpt::isUnchanged() const {
  GlobalNumberState Globals;
  return !FunctionComparator(Before, After, &Globals).compare();
}

void Excerpt::settle(const Replacement &R, bool Applies) {
  SmallVector<Instruction *, 8> Gone;
  if (Applies) {
    Gone.push_back(cast<Instruction>(Map[&R.Old]));
    if (!Gone[0]->use_empty())
      Gone[0]->replaceAllUsesWith(
          MapValue(R.New, Map, RF_NoModuleLevelChanges, nullptr, this));
  } else {
    for (Instruction *Made : R.Created)
      Gone.push_back(cast<Instruction>(Map[Made]));
  }
  for (Instruction *I : Gone)
    I->dropAllReferences();
  for (Instruction *I : Gone)
    I->eraseFromParent();
}

void Excerpt::takeWhole(const Replacement &R) {
  for (Function **Version : {&Before, &After}) {
    *Version = copy(*R.Old.getFunction());
    settle(R, Version == &After);
  }
}

namespace {
/// Which instructions a window holds.
class Selection {
public:
  Selection(const Replacement &R, Reach Far);

  /// Each after its operands, and the accesses in their order.
  SetVector<Instruction *> Ordered;
  SetVector<Value *> Inputs;
  SmallVector<Instruction *> Outputs;
  /// Users that touch memory, at an unknown time. Each gets an object of its
  /// own, which shows what it does with the rewritten value.
  SmallPtrSet<Instruction *, 4> Detached;
  SetVector<Instruction *> Accesses;
  /// Those of Accesses that are left out. Each may read and write anything.
  SmallPtrSet<Instruction *, 4> Barriers;

private:
  void addAccesses(Instruction &Site, unsigned Count);
  void addUsers(unsigned Count);
  void addOperands(unsigned Levels);
  void order(Value *V);

  const Replacement &R;
  SetVector<Instruction *> Members, Affected;
};
} // namespace

/// Whether \p I is a function of its operands, and safe for any.
static bool isPure(const Instruction &I) {
  if (isa<PHINode, AllocaInst>(I) || I.isTerminator() || I.isEHPad() ||
      I.mayReadOrWriteMemory() || I.getType()->isVoidTy())
    return false;
  if (I.isIntDivRem())
    return isa<Constant>(I.getOperand(1));
  return !isa<CallBase>(I) || isa<IntrinsicInst>(I);
}

static bool isAccess(const Instruction &I) {
  if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
    return I.mayReadOrWriteMemory() && !hasUnknownEffects(*Call) &&
           (!isa<MemIntrinsic>(I) ||
            isa<Constant>(cast<MemIntrinsic>(I).getLength()));
  return isa<LoadInst, StoreInst>(I) && !I.isVolatile() && !I.isAtomic();
}

static bool isPointer(const Value *V) { return V->getType()->isPointerTy(); }

/// The accesses that surely run just before and just after \p Site.
void Selection::addAccesses(Instruction &Site, unsigned Count) {
  SmallVector<Instruction *> Sides[2];
  for (bool Later : {false, true}) {
    Instruction *I = &Site;
    size_t Needed = count_if(R.Created, [&](Instruction *Made) {
      return Made->mayReadOrWriteMemory() && Site.comesBefore(Made) == Later;
    });
    for (unsigned Passed = 0, Taken = 0; Passed < MaxPassed; ++Passed) {
      BasicBlock *From = I->getParent()->getUniquePredecessor();
      I = Later ? I->getNextNode() : I->getPrevNode();
      if (!I && !Later && From && From != Site.getParent())
        I = From->getTerminator();
      if (!I || (Later && !I->willReturn()))
        break;
      if (!I->mayReadOrWriteMemory())
        continue;
      if (Members.contains(I)) {
        --Needed;
      } else if (!isAccess(*I) || Taken++ >= Count) {
        if (!Needed)
          break;
        Barriers.insert(I);
      }
      Sides[Later].push_back(I);
    }
  }
  Accesses.insert_range(reverse(Sides[0]));
  if (Site.mayReadOrWriteMemory())
    Accesses.insert(&Site);
  Accesses.insert_range(Sides[1]);
  for (Instruction *I : Accesses)
    if (!Barriers.contains(I))
      Members.insert(I);
}

void Selection::addUsers(unsigned Count) {
  bool UsesSharedMemory = !Accesses.empty();
  for (size_t At = 0; At < Affected.size(); ++At)
    for (User *U : Affected[At]->users()) {
      auto *I = cast<Instruction>(U);
      if (Affected.size() > Count || Affected.contains(I) ||
          Barriers.contains(I))
        continue;
      if (!isPure(*I) && !Accesses.contains(I)) {
        // Its address must not be what has changed.
        if (!isAccess(*I) ||
            !isa<ScalableVectorType>(Affected[At]->getType()) ||
            (none_of(
                 I->operands(),
                 [](Value *V) { return isPointer(V) && !isa<Function>(V); }) &&
             std::exchange(UsesSharedMemory, true)))
          continue;
        Detached.insert(I);
      }
      Affected.insert(I);
    }
  Members.insert_range(Affected);
  for (Instruction *I : Affected)
    if (any_of(I->users(), [&](User *U) {
          auto *Using = cast<Instruction>(U);
          return !Affected.contains(Using) ||
                 (isPointer(I) && Detached.contains(Using));
        }))
      Outputs.push_back(I);
}

void Selection::addOperands(unsigned Levels) {
  DenseMap<Instruction *, unsigned> Depths;
  for (size_t At = 0; At < Members.size() && Members.size() < MaxInstructions;
       ++At)
    for (Value *Operand : Members[At]->operands()) {
      auto *I = dyn_cast<Instruction>(Operand);
      if (!I || !isPure(*I) || (isPointer(I) && Detached.contains(Members[At])))
        continue;
      // What only moves or names a value is no level.
      bool IsFree =
          isa<CastInst, ShuffleVectorInst, InsertElementInst, GetElementPtrInst,
              ExtractValueInst, InsertValueInst>(I) ||
          all_of(I->operands(), IsaPred<Constant>);
      unsigned Depth = Depths[Members[At]] + !IsFree;
      if (Depth <= Levels && Members.insert(I))
        Depths[I] = Depth;
    }
}

void Selection::order(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || !Members.contains(I)) {
    if (isa<Instruction, Argument>(V))
      Inputs.insert(V);
    return;
  }
  if (Ordered.contains(I))
    return;
  for (Value *Operand : I->operands())
    if (!isPointer(Operand) || !Detached.contains(I)) {
      order(Operand);
      if (Operand == &R.Old)
        order(R.New);
    }
  Ordered.insert(I);
}

Selection::Selection(const Replacement &R, Reach Far) : R(R) {
  Members.insert_range(R.Created);
  Members.insert(&R.Old);
  // The replacement of a load may be an access further back.
  auto *New = dyn_cast_or_null<Instruction>(R.New);
  if (New && isPure(*New))
    Members.insert(New);
  if (Far.Accesses ||
      any_of(Members, [](Instruction *I) { return I->mayReadOrWriteMemory(); }))
    addAccesses(R.Old, Far.Accesses);
  Affected.insert(&R.Old);
  addUsers(Far.Users);
  addOperands(Far.Operands);
  for (Instruction *I : Accesses)
    if (Barriers.contains(I))
      Ordered.insert(I);
    else
      order(I);
  if (!R.Old.use_empty())
    order(R.New);
  for (Instruction *I : Members)
    order(I);
}

/// Says of each pointer that flows in what LLVM's own analyses know of it.
static void describePointers(const Selection &In, Function &Real,
                             Function &Window) {
  SmallVector<const Value *> Sources;
  copy_if(In.Inputs, std::back_inserter(Sources), isPointer);
  bool HasUnknown = !In.Barriers.empty();
  for (Instruction *I : In.Ordered) {
    HasUnknown |= I->getType()->isPtrOrPtrVectorTy() &&
                  (isa<IntToPtrInst>(I) || I->mayReadFromMemory());
    const Form *F = isa<CallBase>(I) ? formOf(*cast<CallBase>(I)) : nullptr;
    HasUnknown |= F && F->row().Addresses.Kind == AddressKind::Bases;
    for (Value *Operand : I->operands())
      if (isa<Constant>(Operand) && isPointer(Operand) &&
          !isa<Function>(Operand))
        HasUnknown |= isa<ConstantPointerNull>(Sources.emplace_back(Operand));
  }
  const DataLayout &Layout = Real.getDataLayout();
  static const TargetLibraryInfoImpl Nothing{Triple()};
  static const TargetLibraryInfo Library(Nothing);
  AssumptionCache Assumptions(Real);
  BasicAAResult Basic(Layout, Real, Library, Assumptions);
  AAResults Aliases(Library);
  Aliases.addAAResult(Basic);
  for (auto [Input, Parameter] : zip(In.Inputs, Window.args())) {
    if (!isPointer(Input))
      continue;
    bool MayBeNull, MayBeFreed;
    AttrBuilder Known(Real.getContext());
    Known.addAlignmentAttr(Input->getPointerAlignment(Layout));
    if (uint64_t Bytes = Input->getPointerDereferenceableBytes(
            Layout, MayBeNull, MayBeFreed);
        !MayBeNull)
      Known.addDereferenceableAttr(Bytes);
    if (!HasUnknown && In.Accesses.size() > 1 &&
        all_of(Sources, [&, Input = Input](const Value *Other) {
          return Other == Input || Aliases.isNoAlias(Input, Other);
        }))
      Known.addAttribute(Attribute::NoAlias);
    Parameter.addAttrs(Known);
  }
}

bool Excerpt::takeWindow(const Replacement &R, Reach Far) {
  if (isa<PHINode>(R.Old) || any_of(R.Created, [&](Instruction *I) {
        return !isPure(*I) &&
               (isa<PHINode>(I) || I->getParent() != R.Old.getParent());
      }))
    return false;
  Selection In(R, Far);
  if (any_of(R.Created, [&](Instruction *I) {
        return I->mayReadOrWriteMemory() && !In.Accesses.contains(I);
      }))
    return false;
  LLVMContext &Context = R.Old.getContext();
  SmallVector<Type *> Takes, Gives;
  for (Value *Input : In.Inputs)
    Takes.push_back(Input->getType());
  Takes.append(In.Detached.size(), PointerType::getUnqual(Context));
  for (Value *Output : In.Outputs)
    Gives.push_back(Output->getType());
  auto *Ty = FunctionType::get(StructType::get(Context, Gives), Takes,
                               /*isVarArg=*/false);

  for (Function **Version : {&Before, &After}) {
    Function *Made = *Version = declare(Ty, *R.Old.getFunction());
    describePointers(In, *R.Old.getFunction(), *Made);
    for (auto [Input, Parameter] : zip(In.Inputs, Made->args()))
      Map[Input] = &Parameter;
    Argument *Spare = Made->arg_begin() + In.Inputs.size();
    IRBuilder<> B(BasicBlock::Create(Context, "", Made));
    for (Instruction *I : In.Ordered) {
      if (In.Barriers.contains(I)) {
        B.CreateCall(Copies.getOrInsertFunction("code outside the window",
                                                B.getVoidTy()));
        continue;
      }
      Instruction *Own = clone(*I, *B.GetInsertBlock());
      if (!In.Detached.contains(I))
        continue;
      Own->setAAMetadata(AAMDNodes());
      for (Use &Operand : Own->operands())
        if (isPointer(Operand) && !isa<Function>(Operand))
          Operand = Spare;
      Spare++->addAttr(Attribute::NoAlias);
    }
    remap(*Made);
    Value *Result = PoisonValue::get(Ty->getReturnType());
    for (auto [Index, Output] : enumerate(In.Outputs))
      Result = B.CreateInsertValue(Result, Map[Output], Index);
    B.CreateRet(Result);
    settle(R, Version == &After);
    assert(all_of(Made->front(),
                  [](Instruction &I) {
                    return all_of(I.users(), [&](User *U) {
                      return I.comesBefore(cast<Instruction>(U));
                    });
                  }) &&
           "a window is in order");
  }
  return true;
}

} // namespace svefold::verify
