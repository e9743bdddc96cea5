// Ties the stages of Pipeline.h to PassBuilder's extension points. This stays
// apart from Pipeline.cpp because PassBuilder.h is slow to compile.

#include "lowering/native/Native.h"
#include "pipeline/Pipeline.h"
#include "svefold/SVEFold.h"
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
  Shield Kept = shieldOf(Opts, PB.getPassInstrumentationCallbacks());
  // PipelineStart fires in neither kind of link, so each opens in its own way.
  PB.registerPipelineStartEPCallback(
      whenOptimising([Opts, Kept](ModulePassManager &MPM, OptimizationLevel) {
        addSkippingPasses(MPM, Opts);
        addSourcePasses(MPM, Opts);
        addOpeningPasses(MPM, Kept);
      }));
  PB.registerPipelineEarlySimplificationEPCallback(
      whenOptimising([Opts, Kept](ModulePassManager &MPM, OptimizationLevel,
                                  ThinOrFullLTOPhase Phase) {
        if (Phase != ThinOrFullLTOPhase::ThinLTOPostLink)
          return addWarningPasses(MPM);
        addSkippingPasses(MPM, Opts);
        addOpeningPasses(MPM, Kept);
      }));
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(
      whenOptimising([Opts, Kept](ModulePassManager &MPM, OptimizationLevel) {
        addSkippingPasses(MPM, Opts);
        addOpeningPasses(MPM, Kept);
      }));

  PB.registerPeepholeEPCallback(
      whenOptimising([Opts](FunctionPassManager &FPM, OptimizationLevel) {
        addPeepholePasses(FPM, Opts);
      }));
  PB.registerLateLoopOptimizationsEPCallback(
      whenOptimising([Kept](LoopPassManager &LPM, OptimizationLevel) {
        LPM.addPass(MendLoopIdiomsPass{Kept});
      }));
  PB.registerOptimizerEarlyEPCallback(whenOptimising(
      [&PB, Kept](ModulePassManager &MPM, OptimizationLevel Level,
                  ThinOrFullLTOPhase Phase) {
        // The native half of a fat LTO object starts here, after the bitcode's
        // close.
        addOpeningPasses(MPM, Kept);
        // ThinLTO inlines further, and vectorises, only in the link.
        if (Phase != ThinOrFullLTOPhase::ThinLTOPreLink)
          addVersioningPasses(
              MPM, PB.buildFunctionSimplificationPipeline(Level, Phase));
      }));
  PB.registerVectorizerStartEPCallback(
      whenOptimising([Opts](FunctionPassManager &FPM, OptimizationLevel Level) {
        addLatePasses(FPM, Opts, Level);
      }));

  auto Close = [Opts, Kept](ModulePassManager &MPM, OptimizationLevel Level,
                            ThinOrFullLTOPhase Phase =
                                ThinOrFullLTOPhase::FullLTOPostLink) {
    bool BeforeLink = Phase == ThinOrFullLTOPhase::ThinLTOPreLink ||
                      Phase == ThinOrFullLTOPhase::FullLTOPreLink;
    if (Level == OptimizationLevel::O0)
      MPM.addPass(UnshieldPass{Kept, {}, UnshieldPass::UnoptimisedCodeGen});
    else
      addClosingPasses(
          MPM, Opts,
          {Kept, {}, BeforeLink ? UnshieldPass::Link : UnshieldPass::CodeGen});
  };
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
      [Kept](StringRef Text, ModulePassManager &MPM, Nested) {
        return parsePass(Text, MPM, Kept);
      });
  return Error::success();
}

void registerNativePasses(PassBuilder &PB, const std::string &Host) {
  native::registerPasses(PB, Host);
  Workarounds Needed = cantFail(chooseWorkarounds({}));
  erase_if(Needed, [](const Workaround *W) { return !W->guardsHost(); });
  Guards(PB.getPassInstrumentationCallbacks()).raise(Needed);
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
