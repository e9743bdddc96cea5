// Ties the stages of Pipeline.h to PassBuilder's extension points. This stays
// apart from Pipeline.cpp because PassBuilder.h is slow to compile.

#include "pipeline/Pipeline.h"
#include "svefold/SVEFold.h"
#include "workarounds/Guards.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"

using namespace llvm;

namespace svefold {

/// Wraps \p Add so that it does nothing at -O0.
template <class Callback> static auto whenOptimising(Callback Add) {
  return [Add](auto &Manager, OptimizationLevel Level, auto... Phase) {
    if (Level != OptimizationLevel::O0)
      Add(Manager, Level, Phase...);
  };
}

Error registerPasses(PassBuilder &PB, const Options &Opts) {
  if (Error Invalid = validate(Opts))
    return Invalid;

  PB.registerPipelineStartEPCallback(
      [Opts](ModulePassManager &MPM, OptimizationLevel) {
        addDebuggingPasses(MPM, Opts);
      });
  GuardsPass Guards(PB.getPassInstrumentationCallbacks());
  // PipelineStart fires in neither kind of link, so each opens in its own way.
  PB.registerPipelineStartEPCallback(
      whenOptimising([Opts, Guards](ModulePassManager &MPM, OptimizationLevel) {
        addSourcePasses(MPM, Opts);
        addOpeningPasses(MPM, Guards);
      }));
  PB.registerPipelineEarlySimplificationEPCallback(
      whenOptimising([Guards](ModulePassManager &MPM, OptimizationLevel,
                              ThinOrFullLTOPhase Phase) {
        if (Phase == ThinOrFullLTOPhase::ThinLTOPostLink)
          addOpeningPasses(MPM, Guards);
        else
          addWarningPasses(MPM);
      }));
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      whenOptimising([Guards](ModulePassManager &MPM, OptimizationLevel) {
        addOpeningPasses(MPM, Guards);
      }));

  PB.registerPeepholeEPCallback(
      whenOptimising([Opts](FunctionPassManager &FPM, OptimizationLevel) {
        addPeepholePasses(FPM, Opts);
      }));
  // ThinLTO inlines further, and vectorises, only in the link.
  PB.registerOptimizerEarlyEPCallback(
      whenOptimising([&PB](ModulePassManager &MPM, OptimizationLevel Level,
                           ThinOrFullLTOPhase Phase) {
        if (Phase != ThinOrFullLTOPhase::ThinLTOPreLink)
          addVersioningPasses(
              MPM, PB.buildFunctionSimplificationPipeline(Level, Phase));
      }));
  PB.registerVectorizerStartEPCallback(
      whenOptimising([Opts](FunctionPassManager &FPM, OptimizationLevel Level) {
        addLatePasses(FPM, Opts, Level);
      }));

  auto Close = whenOptimising([Opts](ModulePassManager &MPM, OptimizationLevel,
                                     auto...) { addClosingPasses(MPM, Opts); });
  PB.registerOptimizerLastEPCallback(Close);
  PB.registerFullLinkTimeOptimizationLastEPCallback(Close);
  // Clang adds its sanitizers here too, after the plugins' passes.
  PB.registerOptimizerLastEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel, ThinOrFullLTOPhase) {
        addSanitizerPasses(MPM);
      });

  using Nested = ArrayRef<PassBuilder::PipelineElement>;
  PB.registerPipelineParsingCallback(
      [Opts](StringRef Text, FunctionPassManager &FPM, Nested) {
        return parsePass(Text, FPM, Opts);
      });
  PB.registerPipelineParsingCallback(
      [Guards](StringRef Text, ModulePassManager &MPM, Nested) {
        return parsePass(Text, MPM, Guards);
      });
  return Error::success();
}

Error optimise(Module &M, TargetMachine &TM, const Options &Opts) {
  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  // These make the passes respect optnone.
  PassInstrumentationCallbacks Callbacks;
  OptNoneInstrumentation SkipOptNone(/*DebugLogging=*/false);
  SkipOptNone.registerCallbacks(Callbacks);
  PipelineTuningOptions AsInClang;
  AsInClang.SLPVectorization = true;
  PassBuilder PB(&TM, AsInClang, std::nullopt, &Callbacks);
  if (Error Invalid = registerPasses(PB, Opts))
    return Invalid;
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  PB.buildPerModuleDefaultPipeline(OptimizationLevel::O2).run(M, MAM);
  return Error::success();
}

} // namespace svefold
