#include "lowering/multiversion/Multiversion.h"
#include "intrinsics/Changes.h"
#include "intrinsics/Target.h"
#include "lowering/multiversion/LengthChanges.h"
#include "lowering/multiversion/VersionGain.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace svefold {

static constexpr char PassName[] = "svefold-multiversion";
/// Function attributes: the lengths wanted, and that an annotation wants them.
static constexpr StringLiteral WantedLengths = "svefold-versions";
static constexpr StringLiteral Annotated = "svefold-versions-annotated";
/// Metadata that lists a function's versions until it dispatches to them.
static constexpr StringLiteral PendingVersions = "svefold.versions";

static Error badLength(const Twine &Length) {
  return createStringError("cannot multiversion for the vector length '" +
                           Length +
                           "': it must be a power of two from 128 to 2048");
}

Error checkVectorLengths(ArrayRef<unsigned> Lengths) {
  for (unsigned Bits : Lengths)
    if (Bits < 128 || Bits > 2048 || !isPowerOf2_32(Bits))
      return badLength(Twine(Bits));
  return Error::success();
}

/// The distinct lengths of a list such as "128,256", in order.
static Expected<SmallSetVector<unsigned, 4>> parseLengths(StringRef List) {
  SmallVector<StringRef> Items;
  List.split(Items, ',');
  SmallSetVector<unsigned, 4> Lengths;
  for (StringRef Item : Items) {
    unsigned Bits;
    if (Item.trim().getAsInteger(10, Bits))
      return badLength(Item);
    if (Error Bad = checkVectorLengths(Bits))
      return Bad;
    Lengths.insert(Bits);
  }
  return Lengths;
}

static FunctionAnalysisManager &functionAnalyses(Module &M,
                                                 ModuleAnalysisManager &MAM) {
  return MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
}

static void explainMissing(const Function &F, const Twine &Message) {
  OptimizationRemarkEmitter(&F, nullptr).emit([&] {
    return OptimizationRemarkMissed(PassName, "multiversion", &F)
           << Message.str();
  });
}

static MapVector<Function *, StringRef> annotatedLengths(Module &M) {
  MapVector<Function *, StringRef> Found;
  GlobalVariable *Table = M.getNamedGlobal("llvm.global.annotations");
  if (!Table || !Table->hasInitializer())
    return Found;
  for (Value *Row : Table->getInitializer()->operands()) {
    auto *Fields = dyn_cast<ConstantStruct>(Row);
    StringRef Text;
    if (!Fields || !getConstantStringInfo(Fields->getOperand(1), Text))
      continue;
    auto [Key, List] = Text.split('=');
    auto *F = dyn_cast<Function>(Fields->getOperand(0));
    if (F && Key.trim() == "svefold.multiversion")
      Found[F] = List;
  }
  return Found;
}

PreservedAnalyses RequestVersionsPass::run(Module &M,
                                           ModuleAnalysisManager &MAM) {
  MapVector<Function *, StringRef> Annotations = annotatedLengths(M);
  if (Annotations.empty() && Lengths.empty())
    return PreservedAnalyses::all();
  std::string Default =
      formatv("{0:$[,]}", make_range(Lengths.begin(), Lengths.end()));
  FunctionAnalysisManager &FAM = functionAnalyses(M, MAM);
  for (Function &F : M) {
    auto *Own = Annotations.find(&F);
    bool IsAnnotated = Own != Annotations.end();
    if (IsAnnotated)
      if (Error Bad = parseLengths(Own->second).takeError()) {
        M.getContext().diagnose(DiagnosticInfoUnsupported(
            F, "svefold: " + toString(std::move(Bad)), F.getSubprogram()));
        continue;
      }
    if (F.isDeclaration() || F.hasOptNone() || isSkipped(F) ||
        !M.getTargetTriple().isAArch64() ||
        !FAM.getResult<TargetIRAnalysis>(F).supportsScalableVectors())
      continue;
    if (IsAnnotated) {
      F.addFnAttr(WantedLengths, Own->second);
      F.addFnAttr(Annotated);
      // An inlined copy would run without its versions.
      if (!F.hasFnAttribute(Attribute::AlwaysInline))
        F.addFnAttr(Attribute::NoInline);
    } else if (!Lengths.empty()) {
      F.addFnAttr(WantedLengths, Default);
    }
  }
  return PreservedAnalyses::none();
}

/// Why \p F cannot hand its work on to a copy of itself, or "".
static StringRef obstacle(const Function &F) {
  if (any_of(F.getAttributes().getFnAttrs(), [](Attribute A) {
        return A.isStringAttribute() &&
               A.getKindAsString().starts_with("aarch64_");
      }))
    return "it uses streaming mode or SME state";
  if (F.isVarArg())
    return "it is variadic";
  if (F.hasFnAttribute(Attribute::Naked) || F.isPresplitCoroutine() ||
      any_of(F.args(), [](const Argument &A) {
        return A.hasPassPointeeByValueCopyAttr();
      }))
    return "its arguments cannot be passed on";
  if (any_of(F, [](const BasicBlock &B) { return B.hasAddressTaken(); }))
    return "it takes the address of a label";
  return "";
}

/// Short SVE loops are already unrolled, leaving branches on the length.
static bool mayGain(Function &F, FunctionAnalysisManager &FAM) {
  return !FAM.getResult<LoopAnalysis>(F).empty() ||
         (!hasSingleElement(F) && usesSVE(F));
}

static unsigned pinnedVScale(const Function &F) {
  ConstantRange Range = getVScaleRange(&F, 32);
  const APInt *Only = Range.getSingleElement();
  return Only ? Only->getZExtValue() : 0;
}

/// A copy that is private to this binary.
static Function *cloneAs(Function &F, const Twine &Suffix) {
  ValueToValueMapTy Map;
  Function *Copy = CloneFunction(&F, Map);
  Copy->setName(F.getName() + Suffix);
  Copy->setDLLStorageClass(GlobalValue::DefaultStorageClass);
  Copy->setUnnamedAddr(GlobalValue::UnnamedAddr::Global);
  // Only the original can be the target of an indirect call.
  for (unsigned Kind : {LLVMContext::MD_type, LLVMContext::MD_kcfi_type,
                        LLVMContext::MD_func_sanitize})
    Copy->eraseMetadata(Kind);
  // The linker keeps one copy of an inline function, and so of its versions.
  if (F.hasComdat() && (F.hasLinkOnceODRLinkage() || F.hasWeakODRLinkage())) {
    Copy->setLinkage(GlobalValue::LinkOnceODRLinkage);
    Copy->setVisibility(GlobalValue::HiddenVisibility);
    Copy->setComdat(F.getParent()->getOrInsertComdat(Copy->getName()));
  } else {
    Copy->setLinkage(GlobalValue::InternalLinkage);
    Copy->setComdat(nullptr);
  }
  return Copy;
}

PreservedAnalyses CloneVersionsPass::run(Module &M,
                                         ModuleAnalysisManager &MAM) {
  SmallVector<Function *> Wanted;
  for (Function &F : M)
    if (F.hasFnAttribute(WantedLengths) && !F.isDeclarationForLinker())
      Wanted.push_back(&F);
  if (Wanted.empty())
    return PreservedAnalyses::all();

  FunctionAnalysisManager &FAM = functionAnalyses(M, MAM);
  SetVector<const Function *> Changers = findLengthChangers(M, FAM);
  for (Function *F : Wanted) {
    auto Lengths = expectedToOptional(
        parseLengths(F->getFnAttribute(WantedLengths).getValueAsString()));
    F->removeFnAttr(WantedLengths);
    bool IsAnnotated = F->hasFnAttribute(Annotated);
    if (!Lengths || pinnedVScale(*F) || (!IsAnnotated && !mayGain(*F, FAM)))
      continue;
    StringRef Obstacle = obstacle(*F);
    if (Obstacle.empty() && !IsAnnotated && Changers.contains(F))
      Obstacle = "a call in it might change the vector length";
    if (!Obstacle.empty()) {
      explainMissing(*F, "no versions: " + Obstacle);
      continue;
    }

    SmallVector<Metadata *> Versions;
    for (unsigned Bits : *Lengths) {
      unsigned VScale = Bits / 128;
      if (!getVScaleRange(F, 32).contains(APInt(32, VScale)))
        continue;
      Function *Version = cloneAs(*F, ".vl" + Twine(Bits));
      Version->removeFnAttr(Annotated);
      Version->addFnAttr(
          Attribute::getWithVScaleRangeArgs(M.getContext(), VScale, VScale));
      Simplify.run(*Version, FAM);
      Versions.push_back(ValueAsMetadata::get(Version));
    }
    F->setMetadata(PendingVersions, MDNode::get(M.getContext(), Versions));
  }
  return PreservedAnalyses::none();
}

static void emitJump(IRBuilder<> &B, Function &From, Function &To) {
  SmallVector<Value *> Arguments(make_pointer_range(From.args()));
  CallInst *Call = B.CreateCall(&To, Arguments);
  Call->setCallingConv(To.getCallingConv());
  Call->setAttributes(From.getAttributes().removeFnAttributes(B.getContext()));
  Call->setTailCall();
  // Inlined at link time, a version would lose its pinned length.
  Call->setIsNoInline();
  if (Call->getType()->isVoidTy())
    B.CreateRetVoid();
  else
    B.CreateRet(Call);
}

/// Bytes take one rdvl, and vscale a shift too. The empty asm keeps an LTO link
/// from turning the one into the other.
static Value *emitVectorBytes(IRBuilder<> &B) {
  Type *Word = B.getInt64Ty();
  InlineAsm *Barrier = InlineAsm::get(FunctionType::get(Word, Word, false), "",
                                      "=r,0", /*hasSideEffects=*/false);
  CallInst *Bytes = B.CreateCall(Barrier, B.CreateShl(B.CreateVScale(Word), 4));
  Bytes->setDoesNotAccessMemory();
  Bytes->setDoesNotThrow();
  return Bytes;
}

/// Moves the body of \p F aside and leaves only jumps. A test in front of the
/// body would often come after the prologue.
static void turnIntoDispatcher(Function &F, ArrayRef<Function *> Versions) {
  Function *Agnostic = cloneAs(F, ".vlany");
  for (BasicBlock &Block : F)
    Block.dropAllReferences();
  F.erase(F.begin(), F.end());
  F.setPersonalityFn(nullptr);
  F.removeFnAttrs(AttributeMask()
                      .addAttribute(Attribute::AlwaysInline)
                      .addAttribute(Attribute::StackProtectReq)
                      .addAttribute("disable-tail-calls")
                      .addAttribute("frame-pointer")
                      .addAttribute("instrument-function-entry-inlined")
                      .addAttribute("instrument-function-exit-inlined"));
  // In a caller, one test could come to serve calls at different lengths.
  F.addFnAttr(Attribute::NoInline);

  LLVMContext &Context = F.getContext();
  IRBuilder<> B(BasicBlock::Create(Context, "dispatch", &F));
  if (DISubprogram *Scope = F.getSubprogram())
    B.SetCurrentDebugLocation(
        DILocation::get(Context, Scope->getLine(), 0, Scope));
  Value *Bytes = emitVectorBytes(B);
  // The back end makes a switch of the tests, and sorts it by weight.
  MDNode *KeepOrder = MDBuilder(Context).createBranchWeights(3, 1);
  for (Function *Version : Versions) {
    auto *Match = BasicBlock::Create(Context, "match", &F);
    auto *Other = BasicBlock::Create(Context, "other", &F);
    B.CreateCondBr(
        B.CreateICmpEQ(Bytes, B.getInt64(16 * pinnedVScale(*Version))), Match,
        Other, KeepOrder);
    B.SetInsertPoint(Match);
    emitJump(B, F, *Version);
    B.SetInsertPoint(Other);
  }
  emitJump(B, F, *Agnostic);
}

using VersionsOf = MapVector<Function *, SmallVector<Function *, 2>>;

static void callMatchingVersions(Function &Caller, const VersionsOf &Versions) {
  for (Instruction &I : instructions(Caller)) {
    auto *Call = dyn_cast<CallBase>(&I);
    Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    // A call through the PLT may reach another library's definition.
    if (!Callee || Callee->isInterposable() || !Callee->isDSOLocal())
      continue;
    for (Function *Version : Versions.lookup(Callee))
      if (pinnedVScale(*Version) == pinnedVScale(Caller))
        Call->setCalledFunction(Version);
  }
}

/// Takes the pending versions off \p F, and deletes the useless ones.
static SmallVector<Function *, 2> usefulVersions(Function &F,
                                                 FunctionAnalysisManager &FAM) {
  SmallVector<Function *, 2> Pending, Useful;
  for (const MDOperand &Entry : F.getMetadata(PendingVersions)->operands())
    if (auto *Version = mdconst::dyn_extract_or_null<Function>(Entry))
      Pending.push_back(Version);
  F.setMetadata(PendingVersions, nullptr);
  for (Function *Version : Pending) {
    unsigned VScale = pinnedVScale(*Version);
    if (F.hasFnAttribute(Annotated) || gainsOver(*Version, F, VScale, FAM)) {
      OptimizationRemarkEmitter(&F, nullptr).emit([&] {
        return OptimizationRemark(PassName, "multiversion", &F)
               << "added a version for " << ore::NV("Bits", 128 * VScale)
               << " bits";
      });
      Useful.push_back(Version);
      continue;
    }
    explainMissing(F, "a version for " + Twine(128 * VScale) +
                          " bits would gain nothing");
    FAM.clear(*Version, Version->getName());
    Version->eraseFromParent();
  }
  F.removeFnAttr(Annotated);
  return Useful;
}

PreservedAnalyses DispatchVersionsPass::run(Module &M,
                                            ModuleAnalysisManager &MAM) {
  VersionsOf Versions;
  for (Function &F : M)
    if (F.getMetadata(PendingVersions))
      Versions[&F];
  if (Versions.empty())
    return PreservedAnalyses::all();

  FunctionAnalysisManager &FAM = functionAnalyses(M, MAM);
  for (auto &[F, Kept] : Versions)
    Kept = usefulVersions(*F, FAM);
  SetVector<const Function *> Changers = findLengthChangers(M, FAM);
  for (auto &[F, Kept] : Versions) {
    for (Function *Version : Kept)
      if (!Changers.contains(Version))
        callMatchingVersions(*Version, Versions);
    if (!Kept.empty())
      turnIntoDispatcher(*F, Kept);
  }
  return PreservedAnalyses::none();
}

} // namespace svefold
