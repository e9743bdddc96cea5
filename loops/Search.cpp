#include "loops/Search.h"
#include "intrinsics/StandIns.h"
#include "loops/Costing.h"
#include "loops/MachineModel.h"
#include "loops/Split.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Cloning.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

#define DEBUG_TYPE "svefold-loops"

using namespace llvm;

namespace svefold {

static constexpr char UnderTest[] = "llvm.loop.svefold.trial";

namespace {
/// Declares in the copy's module each global that the function names.
struct Declarer final : ValueMaterializer {
  Module &Into;
  explicit Declarer(Module &Into) : Into(Into) {}

  Value *materialize(Value *V) override {
    auto *Global = dyn_cast<GlobalValue>(V);
    if (!Global)
      return nullptr;
    if (auto *Type = dyn_cast<FunctionType>(Global->getValueType())) {
      Function *Callee = Function::Create(Type, GlobalValue::ExternalLinkage,
                                          Global->getName(), Into);
      if (auto *Original = dyn_cast<Function>(Global))
        Callee->setAttributes(Original->getAttributes());
      return Callee;
    }
    return new GlobalVariable(
        Into, Global->getValueType(), false, GlobalValue::ExternalLinkage,
        nullptr, Global->getName(), nullptr, Global->getThreadLocalMode(),
        Global->getAddressSpace());
  }
};

/// A trial's remarks and errors are not the user's.
struct Silence final : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &) override { return true; }
};
} // namespace

/// The bitcode of a module with nothing but the function of \p L, in which only
/// that loop has metadata.
static SmallString<0> isolate(const Loop &L) {
  Function &F = *L.getHeader()->getParent();
  Module Alone("trial", F.getContext());
  Alone.setTargetTriple(F.getParent()->getTargetTriple());
  Alone.setDataLayout(F.getDataLayout());
  requireStandIns(Alone, requiredStandIns(*F.getParent()));
  Function *Copy = Function::Create(
      F.getFunctionType(), GlobalValue::ExternalLinkage, "trial", Alone);
  ValueToValueMapTy Map;
  Map[&F] = Copy;
  for (auto [From, To] : zip(F.args(), Copy->args()))
    Map[&From] = &To;
  SmallVector<ReturnInst *> Returns;
  Declarer Globals(Alone);
  // The body alone, with metadata shared: debug info would bring the module.
  CloneFunctionAttributesInto(Copy, &F, Map, true, nullptr, &Globals);
  MetadataPredicate Shared = [](const Metadata *) { return true; };
  CloneFunctionBodyInto(*Copy, F, Map, RF_None, Returns, "", nullptr, nullptr,
                        &Globals, &Shared);
  for (Instruction &I : instructions(Copy)) {
    I.dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa, LLVMContext::MD_prof,
                                   LLVMContext::MD_noalias,
                                   LLVMContext::MD_alias_scope});
  }
  stripDebugInfo(*Copy);

  LLVMContext &Context = F.getContext();
  cast<BasicBlock>(Map[L.getLoopLatch()])
      ->getTerminator()
      ->setMetadata(
          LLVMContext::MD_loop,
          makePostTransformationMetadata(
              Context, nullptr, {},
              MDNode::get(Context, MDString::get(Context, UnderTest))));
  SmallString<0> Bitcode;
  raw_svector_ostream Stream(Bitcode);
  WriteBitcodeToFile(Alone, Stream);
  return Bitcode;
}

static Expected<Loop &> loopUnderTest(Function &F,
                                      FunctionAnalysisManager &AM) {
  for (Loop *L : AM.getResult<LoopAnalysis>(F).getLoopsInPreorder())
    if (findOptionMDForLoop(L, UnderTest) && !isSplitPart(*L, SplitPart::Tail))
      return *L;
  return createStringError("the loop folds away");
}

static Expected<double> runTrial(StringRef Bitcode, Candidate How,
                                 TargetMachine &TM, FunctionAnalysisManager &AM,
                                 function_ref<void(Function &)> Optimise) {
  LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<Silence>());
  Expected<std::unique_ptr<Module>> Alone =
      parseBitcodeFile({Bitcode, "trial"}, Context);
  if (!Alone)
    return Alone.takeError();
  Function &F = *(*Alone)->begin();
  scope_exit Forget([&] { AM.clear(F, F.getName()); });

  if (How.Copies) {
    Expected<Loop &> L = loopUnderTest(F, AM);
    if (!L)
      return L.takeError();
    Expected<Plan> P = makePlan(*L, AM.getResult<LoopAnalysis>(F),
                                AM.getResult<DominatorTreeAnalysis>(F),
                                AM.getResult<ScalarEvolutionAnalysis>(F));
    if (!P)
      return P.takeError();
    markVScaleDefined(F);
    split(*P, How);
    AM.invalidate(F, PreservedAnalyses::none());
  }
  Optimise(F);
  Expected<Loop &> L = loopUnderTest(F, AM);
  if (!L)
    return L.takeError();
  Expected<double> Cycles = modelLoop(*L->getHeader(), TM);
  if (!Cycles)
    return Cycles.takeError();
  return *Cycles / std::max(How.Copies, 1U);
}

static Expected<Measurements>
measure(const Plan &P, ArrayRef<Candidate> Candidates, unsigned &TrialsLeft,
        FunctionAnalysisManager &AM, function_ref<void(Function &)> Optimise) {
  SmallVector<Candidate> Tried{Candidate()};
  copy_if(Candidates, std::back_inserter(Tried),
          [](Candidate How) { return How.Copies; });
  llvm::sort(Tried.begin() + 1, Tried.end(), [&](Candidate A, Candidate B) {
    return estimateCycles(P, A) < estimateCycles(P, B);
  });
  Tried.truncate(std::min<size_t>(Tried.size(), MaxTrialsPerLoop));
  if (Tried.size() > TrialsLeft)
    return createStringError("the function has had its %u trials",
                             MaxTrialsPerFunction);
  if (P.L->getHeader()->getParent()->getInstructionCount() >
      MaxSearchedInstructions)
    return createStringError("the function has more than %u instructions",
                             MaxSearchedInstructions);
  if (!P.L->isInnermost())
    return createStringError("it has inner loops");
  if (any_of(*P.L->getHeader()->getParent(),
             [](BasicBlock &Block) { return Block.hasAddressTaken(); }))
    return createStringError("the function takes the address of a label");
  TrialsLeft -= Tried.size();

  Expected<std::unique_ptr<TargetMachine>> TM =
      machineFor(*P.L->getHeader()->getParent());
  if (!TM)
    return TM.takeError();
  SmallString<0> Bitcode = isolate(*P.L);
  Measurements Result;
  for (Candidate How : Tried) {
    Expected<double> Cycles = runTrial(Bitcode, How, **TM, AM, Optimise);
    if (!Cycles)
      return Cycles.takeError();
    Result[How] = *Cycles;
  }
  return Result;
}

std::optional<Measurements>
measureCandidates(const Plan &P, ArrayRef<Candidate> Candidates,
                  unsigned &TrialsLeft, FunctionAnalysisManager &AM,
                  function_ref<void(Function &)> Optimise,
                  OptimizationRemarkEmitter &ORE) {
  auto Say = [&](StringRef Name, const std::string &Text) {
    ORE.emit([&] {
      return OptimizationRemarkAnalysis(DEBUG_TYPE, Name, P.L->getStartLoc(),
                                        P.L->getHeader())
             << Text;
    });
  };
  Expected<Measurements> Result =
      measure(P, Candidates, TrialsLeft, AM, Optimise);
  if (!Result) {
    Say("NotSearched", "loop not searched: " + toString(Result.takeError()));
    return std::nullopt;
  }
  for (auto [How, Cycles] : *Result)
    Say("Trial", formatv("{0}: {1:f2} modelled cycles an iteration",
                         How.Copies ? formatv("copies {0}, accumulators {1}",
                                              How.Copies, How.Parts)
                                          .str()
                                    : "as written",
                         Cycles));
  return *Result;
}

} // namespace svefold
