// Replaces each intrinsic that is AArch64's or has a scalable type.

#include "intrinsics/Operation.h"
#include "lowering/native/Emitter.h"
#include "lowering/native/Retype.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace svefold::native {

static bool isPrefetch(Intrinsic::ID Callee) {
  const OpaqueRow *Row = opaqueRowOf(Callee);
  return Callee == Intrinsic::aarch64_prefetch ||
         (Row && Row->Effects == Effect::Prefetch);
}

/// An intrinsic of every target, whose scalable types have been fixed.
static Value *emitGeneric(Emitter &E, CallInst &Call, const Function &Callee) {
  SmallVector<Value *> Args(Call.args());
  auto Position = [&](Type *Part) {
    return cast<ConstantInt>(Args.back())->getZExtValue() *
           (Part->isScalableTy() ? E.VScale : 1);
  };
  switch (Callee.getIntrinsicID()) {
  case Intrinsic::vscale:
    return ConstantInt::get(Call.getType(), E.VScale);
  case Intrinsic::stepvector:
    return E.CreateStepVector(Call.getType());
  case Intrinsic::vector_extract:
    return E.slice(Args[0], Position(Callee.getReturnType()), laneCount(&Call));
  case Intrinsic::vector_insert: {
    unsigned First = Position(Callee.getArg(1)->getType());
    unsigned Lanes = laneCount(&Call), Count = laneCount(Args[1]);
    if (Count == Lanes)
      return Args[1];
    return E.shuffle(
        Args[0], E.slice(Args[1], 0, Lanes), Lanes,
        [&](unsigned I) { return I - First < Count ? Lanes + I - First : I; });
  }
  default:
    CallInst *Same =
        E.CreateIntrinsic(Call.getType(), Callee.getIntrinsicID(), Args, &Call);
    Same->setAttributes(Call.getAttributes());
    return Same;
  }
}

/// An `_x` form that has no unpredicated instruction mostly keeps its first
/// operand on the hardware, and real libraries rely on that by accident.
static Form asUsuallyCompiled(Form F) {
  if (F.Inactive == InactiveLanes::Unknown &&
      F.row().Unpredicated == Extension::Never)
    F.Inactive = InactiveLanes::Kept;
  return F;
}

/// LLVM takes a gather to stay within the object of its base, but that may be
/// null, with whole addresses as offsets.
static void hideBase(Emitter &E, CallInst &Call) {
  if (Call.arg_size() < 3 || !Call.mayReadOrWriteMemory())
    return;
  Use &Base = Call.getArgOperandUse(Call.arg_size() - 2);
  Type *Ty = Base->getType();
  if (!Ty->isPointerTy() ||
      !Call.getArgOperand(Call.arg_size() - 1)->getType()->isVectorTy())
    return;
  CallInst *Hidden = E.CreateCall(
      InlineAsm::get(FunctionType::get(Ty, Ty, false), "", "=r,0", false),
      Base.get());
  Hidden->setDoesNotAccessMemory();
  Hidden->setDoesNotThrow();
  Hidden->addFnAttr(Attribute::WillReturn);
  Base = Hidden;
}

static std::string describe(const CallInst &Call, const Function &Callee) {
  StringRef Name = Callee.getName();
  // Few types do not fit, so the function's mode is the likelier cause.
  if (formOf(Callee.getIntrinsicID()) &&
      Call.getFunction()->hasFnAttribute(Attribute::StrictFP))
    return ("'" + Name + "' under strict floating point").str();
  return ((Name.contains(".sme.") ? "the SME intrinsic '" : "the intrinsic '") +
          Name + "'")
      .str();
}

static bool isCounter(const Type *Ty) {
  return Ty->isTargetExtTy() || any_of(Ty->subtypes(), isCounter);
}

namespace {
struct Site {
  CallInst *Call;
  Function *Callee;
  bool Defined;
};
} // namespace

static SmallVector<Site, 0> findSites(Build &Job) {
  SmallVector<Site, 0> Sites;
  for (Function &F : Job.M)
    for (Instruction &I : instructions(F)) {
      if (isCounter(I.getType()) || any_of(I.operands(), [](const Value *V) {
            return V->getType()->isTargetExtTy();
          })) {
        Job.refuse(&I, "svcount_t");
        return {};
      }
      auto *Call = dyn_cast<CallInst>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (!Callee || !Callee->isIntrinsic())
        continue;
      Intrinsic::ID Id = Callee->getIntrinsicID();
      if (Id == Intrinsic::read_register || Id == Intrinsic::write_register ||
          Id == Intrinsic::read_volatile_register)
        Job.refuse(Call, "access to a named register");
      else if (Callee->isTargetIntrinsic() || Id == Intrinsic::vscale ||
               fixedType(Callee->getFunctionType(), 1) !=
                   Callee->getFunctionType())
        Sites.push_back({Call, Callee, formOf(Id) && matchOperation(Call)});
    }
  return Sites;
}

void lowerVectors(Build &Job) {
  SmallVector<Site, 0> Sites = findSites(Job);
  if (Job.Refused)
    return;
  fixTypes(Job.M, Job.VScale);
  DenseMap<Function *, Program> Meanings;
  SmallPtrSet<Function *, 32> Replaced, Reported;
  for (auto [Call, Callee, Defined] : Sites) {
    Emitter E(Job, Call, Job.VScale);
    Intrinsic::ID Id = Callee->getIntrinsicID();
    Replaced.insert(Callee);
    Value *Result = nullptr;
    if (Callee->isTargetIntrinsic())
      hideBase(E, *Call);
    if (Defined) {
      auto [Meaning, New] = Meanings.try_emplace(Callee);
      if (New)
        Meaning->second = Program::forCall(asUsuallyCompiled(*formOf(Id)),
                                           Callee->getFunctionType());
      Result = E.run(Meaning->second, SmallVector<Value *>(Call->args()));
    } else if (!Callee->isTargetIntrinsic()) {
      Result = emitGeneric(E, *Call, *Callee);
    } else if (is_contained({Intrinsic::aarch64_dmb, Intrinsic::aarch64_dsb,
                             Intrinsic::aarch64_isb},
                            Id)) {
      Result = E.CreateFence(AtomicOrdering::SequentiallyConsistent);
    } else if (!isPrefetch(Id) && Id != Intrinsic::aarch64_hint) {
      Result = emitFirstFault(E, *Call, *Callee);
      Result = Result ? Result : emitNeon(Job, *Call);
      if (!Result && Reported.insert(Callee).second)
        Job.refuse(Call, describe(*Call, *Callee));
    }
    if (!Call->getType()->isVoidTy())
      Call->replaceAllUsesWith(Result ? Result
                                      : PoisonValue::get(Call->getType()));
    Call->eraseFromParent();
  }
  for (Function *Callee : Replaced)
    if (Callee->use_empty())
      Callee->eraseFromParent();
}

} // namespace svefold::native
