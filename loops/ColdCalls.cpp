#include "loops/ColdCalls.h"
#include "intrinsics/Changes.h"
#include "intrinsics/Target.h"
#include "intrinsics/analysis/Predicates.h"
#include "loops/Transforms.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/PostDominators.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace svefold {

/// Each region saves the registers anew.
static constexpr unsigned MaxRegions = 4, MaxCalling = 64;
/// Arguments past these go through memory, which takes a stack frame.
static constexpr unsigned VectorRegisters = 8, PredicateRegisters = 4,
                          MaxResults = 4;
/// A block that runs this many times less often than the entry is cold.
static constexpr unsigned ColdRatio = 8;
/// What LLVM's cost model charges for an intrinsic that becomes a call.
static constexpr unsigned LibraryCallCost = 10;

static bool keepsVectors(FunctionType *Ty, CallingConv::ID Convention) {
  return Convention == CallingConv::AArch64_SVE_VectorCall ||
         ((Convention == CallingConv::C || Convention == CallingConv::Fast) &&
          any_of(Ty->subtypes(),
                 [](Type *Part) { return Part->isScalableTy(); }));
}

static bool callsOrdinaryFunction(Instruction &I,
                                  const TargetTransformInfo &TTI) {
  auto *Call = dyn_cast<CallBase>(&I);
  if (!Call || Call->isInlineAsm())
    return false;
  if (auto *Copy = dyn_cast<MemIntrinsic>(Call))
    return !isa<Constant>(Copy->getLength());
  if (isa<IntrinsicInst>(Call))
    return I.getType()->isFloatingPointTy() &&
           I.getOperand(0)->getType()->isFloatingPointTy() &&
           !Call->getCalledFunction()->isTargetIntrinsic() &&
           TTI.getInstructionCost(
               &I, TargetTransformInfo::TCK_RecipThroughput) >= LibraryCallCost;
  return !keepsVectors(Call->getFunctionType(), Call->getCallingConv());
}

/// Whether the code of \p F means the same in a callee. It does not if it asks
/// for its own frame, unwinds, or has a mode or state of SME to keep.
static bool mayBeDivided(Function &F) {
  auto IsOfSME = [](Attribute A) {
    return A.isStringAttribute() && A.getKindAsString().starts_with("aarch64_");
  };
  auto NeedsFrame = [](Instruction &I) {
    auto *Call = dyn_cast<CallInst>(&I);
    auto *Local = dyn_cast<AllocaInst>(&I);
    return (Local && !Local->isStaticAlloca()) ||
           (Call &&
            (Call->isMustTailCall() || Call->canReturnTwice() ||
             is_contained(
                 {Intrinsic::returnaddress, Intrinsic::frameaddress,
                  Intrinsic::addressofreturnaddress, Intrinsic::sponentry,
                  Intrinsic::stacksave, Intrinsic::read_register},
                 Intrinsic::IndependentIntrinsics(Call->getIntrinsicID()))));
  };
  return !F.isVarArg() && !F.hasPersonalityFn() && !F.hasOptSize() &&
         !F.isPresplitCoroutine() &&
         none_of(F.getAttributes().getFnAttrs(), IsOfSME) &&
         none_of(instructions(F), NeedsFrame);
}

/// The first blocks of the regions that hold all of \p Calling; none if one of
/// those cannot be avoided.
static SmallVector<BasicBlock *> findRegions(ArrayRef<BasicBlock *> Calling,
                                             FunctionAnalysisManager &AM) {
  Function &F = *Calling.front()->getParent();
  auto &DT = AM.getResult<DominatorTreeAnalysis>(F);
  auto &PDT = AM.getResult<PostDominatorTreeAnalysis>(F);
  auto &LI = AM.getResult<LoopAnalysis>(F);
  auto &BFI = AM.getResult<BlockFrequencyAnalysis>(F);
  // The widest region that is cold, or else the narrowest that runs at most
  // once.
  auto RegionOf = [&](BasicBlock *Block) {
    BasicBlock *Found = nullptr;
    for (DomTreeNode *Above = DT.getNode(Block); Above;
         Above = Above->getIDom()) {
      BasicBlock *First = Above->getBlock();
      bool IsCold = BFI.getBlockFreq(First).getFrequency() <=
                    BFI.getEntryFreq().getFrequency() / ColdRatio;
      if (First->getSinglePredecessor() &&
          !PDT.dominates(First, &F.getEntryBlock()) &&
          (IsCold || (!Found && !LI.getLoopFor(First))))
        Found = First;
    }
    return Found;
  };
  SmallSetVector<BasicBlock *, MaxRegions> Firsts;
  BasicBlock *Common = Calling.front();
  for (BasicBlock *Block : Calling) {
    Common = DT.findNearestCommonDominator(Common, Block);
    BasicBlock *First = RegionOf(Block);
    if (!First)
      return {};
    Firsts.insert(First);
  }
  SmallVector<BasicBlock *> Outermost =
      filter_to_vector(Firsts, [&](BasicBlock *First) {
        return none_of(Firsts, [&](BasicBlock *Other) {
          return DT.properlyDominates(Other, First);
        });
      });
  if (Outermost.size() <= MaxRegions)
    return Outermost;
  // An unrolled loop over the lanes, with a test for each.
  if (BasicBlock *Whole = RegionOf(Common))
    return {Whole};
  return {};
}

static SmallVector<BasicBlock *> blocksOf(BasicBlock *First,
                                          DominatorTree &DT) {
  SmallVector<BasicBlock *> Blocks;
  DT.getDescendants(First, Blocks);
  return Blocks;
}

static bool passesInRegisters(ArrayRef<BasicBlock *> Blocks,
                              DominatorTree &DT) {
  CodeExtractor Region(Blocks, &DT);
  SetVector<Value *> Inputs, Outputs;
  if (!Region.isEligible())
    return false;
  Region.findInputsOutputs(Inputs, Outputs, {});
  SmallPtrSet<BasicBlock *, 2> Exits;
  for (BasicBlock *Block : Blocks) {
    if (isa<ReturnInst>(Block->getTerminator()))
      return false;
    for (BasicBlock *Next : successors(Block))
      if (!DT.dominates(Blocks.front(), Next))
        Exits.insert(Next);
  }
  auto IsVector = [](Value *V) {
    return V->getType()->isVectorTy() && !isPredicate(V);
  };
  auto IsTuple = [](Value *V) {
    return V->getType()->isScalableTy() && !V->getType()->isVectorTy();
  };
  // Results may go through memory, where only a whole svbool_t can be.
  auto IsNarrowPredicate = [](Value *V) {
    return isPredicate(V) &&
           V->getType()->getPrimitiveSizeInBits() != TypeSize::getScalable(16);
  };
  for (BasicBlock *Exit : Exits)
    for (PHINode &Phi : Exit->phis())
      Outputs.insert(&Phi);
  return Exits.size() <= 1 && none_of(Outputs, IsNarrowPredicate) &&
         count_if(Inputs, IsVector) <= VectorRegisters &&
         count_if(Inputs, isPredicate) <= PredicateRegisters &&
         none_of(Inputs, IsTuple);
}

/// CodeExtractor hands results back through the caller's stack. This makes
/// \p Call's callee return them, and gives the new call.
static CallInst *returnInRegisters(CallInst &Call, unsigned NumInputs) {
  Function &Old = *Call.getCalledFunction();
  SmallVector<AllocaInst *> Slots;
  SmallVector<Type *> Results;
  for (Value *Out : drop_begin(Call.args(), NumInputs)) {
    Slots.push_back(cast<AllocaInst>(Out));
    Results.push_back(Slots.back()->getAllocatedType());
  }
  if (Slots.empty() || Slots.size() > MaxResults || !all_equal(Results) ||
      (Slots.size() > 1 && Results.front()->isAggregateType()))
    return &Call;
  bool IsOne = Slots.size() == 1;
  Type *Ty =
      IsOne ? Results.front() : StructType::get(Call.getContext(), Results);
  Function *New = Function::Create(
      FunctionType::get(
          Ty, Old.getFunctionType()->params().take_front(NumInputs), false),
      Old.getLinkage(), "", Old.getParent());
  New->addFnAttrs(
      AttrBuilder(Call.getContext(), Old.getAttributes().getFnAttrs()));
  New->copyMetadata(&Old, 0);
  New->takeName(&Old);
  New->splice(New->begin(), &Old);

  IRBuilder<> B(&New->front().front());
  SmallVector<AllocaInst *> Locals;
  for (Argument &Given : Old.args())
    if (Given.getArgNo() < NumInputs)
      Given.replaceAllUsesWith(New->getArg(Given.getArgNo()));
    else
      Given.replaceAllUsesWith(
          Locals.emplace_back(B.CreateAlloca(Results.front())));
  for (BasicBlock &Block : *New)
    if (auto *Return = dyn_cast<ReturnInst>(Block.getTerminator())) {
      B.SetInsertPoint(Return);
      SmallVector<Value *> Values;
      for (AllocaInst *Local : Locals)
        Values.push_back(B.CreateLoad(Results.front(), Local));
      IsOne ? B.CreateRet(Values.front())
            : B.CreateAggregateRet(Values.data(), Values.size());
      Return->eraseFromParent();
    }
  DominatorTree Inside(*New);
  PromoteMemToReg(Locals, Inside);

  B.SetInsertPoint(&Call);
  CallInst *Direct =
      B.CreateCall(New, SmallVector<Value *>(Call.arg_begin(),
                                             Call.arg_begin() + NumInputs));
  for (auto [Index, Slot] : enumerate(Slots))
    B.CreateStore(IsOne ? Direct : B.CreateExtractValue(Direct, Index), Slot);
  Call.eraseFromParent();
  Old.eraseFromParent();
  DominatorTree Outside(*Direct->getFunction());
  PromoteMemToReg(Slots, Outside);
  return Direct;
}

static void outline(BasicBlock *First) {
  Function &F = *First->getParent();
  DominatorTree DT(F);
  SetVector<Value *> Inputs, Outputs;
  Function *Cold =
      CodeExtractor(blocksOf(First, DT), &DT, false, nullptr, nullptr, nullptr,
                    false, false, nullptr, "cold")
          .extractCodeRegion(CodeExtractorAnalysisCache(F), Inputs, Outputs);
  assert(Cold && "the region was found to be eligible");
  CallInst *Call =
      returnInRegisters(*cast<CallInst>(Cold->user_back()), Inputs.size());
  Cold = Call->getCalledFunction();
  Cold->removeFnAttr(Attribute::AlwaysInline);
  Cold->addFnAttr(Attribute::NoInline);
  Cold->setCallingConv(CallingConv::AArch64_SVE_VectorCall);
  Call->setCallingConv(CallingConv::AArch64_SVE_VectorCall);
  Call->setTailCall(none_of(F.getEntryBlock(), IsaPred<AllocaInst>) &&
                    none_of(F.args(), [](Argument &A) {
                      return A.hasPassPointeeByValueCopyAttr();
                    }));
}

/// Leaves \p F as it is unless every ordinary call can go.
static bool outlineCalls(Function &F, FunctionAnalysisManager &AM) {
  SmallVector<BasicBlock *> Calling;
  for (BasicBlock &Block : F)
    if (any_of(Block,
               [&](Instruction &I) {
                 return callsOrdinaryFunction(
                     I, AM.getResult<TargetIRAnalysis>(F));
               }) &&
        AM.getResult<DominatorTreeAnalysis>(F).isReachableFromEntry(&Block))
      Calling.push_back(&Block);
  if (Calling.empty() || Calling.size() > MaxCalling || !mayBeDivided(F))
    return false;
  SmallVector<BasicBlock *> Firsts = findRegions(Calling, AM);
  auto &DT = AM.getResult<DominatorTreeAnalysis>(F);
  if (Firsts.empty() || !all_of(Firsts, [&](BasicBlock *First) {
        return passesInRegisters(blocksOf(First, DT), DT);
      }))
    return false;
  if (!mayMake({Change::Loop, nameOf(Transform::ColdCalls), F,
                Firsts.front()->getTerminator()->getDebugLoc()}))
    return false;
  AM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit(
      [&] { return remarkOf(Transform::ColdCalls, *Firsts.front()); });
  AM.invalidate(F, PreservedAnalyses::none());
  for_each(Firsts, outline);
  return true;
}

PreservedAnalyses ColdCallsPass::run(Module &M, ModuleAnalysisManager &AM) {
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  bool Changed = false;
  for (Function *F : to_vector(make_pointer_range(M)))
    if (!F->isDeclaration() && !isSkipped(*F) &&
        keepsVectors(F->getFunctionType(), F->getCallingConv()) && usesSVE(*F))
      Changed |= outlineCalls(*F, FAM);
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

} // namespace svefold
