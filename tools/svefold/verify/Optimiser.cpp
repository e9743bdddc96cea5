#include "tools/svefold/verify/Optimiser.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Passes/StandardInstrumentations.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace svefold::verify {

/// The plugin's source is linked in, so its options are this program's too.
static Error setPluginOptions(ArrayRef<std::string> Flags) {
  for (StringRef Flag : Flags) {
    Flag.consume_front("-mllvm=");
    auto [Name, Value] = Flag.ltrim('-').split('=');
    if (!Flag.starts_with("-") || !Name.starts_with("svefold-"))
      continue;
    cl::Option *Known = cl::getRegisteredOptions().lookup(Name);
    if (!Known)
      return createStringError("unknown option '" + Flag + "'");
    SmallVector<StringRef> Values;
    Value.split(Values, ',',
                Known->getMiscFlags() & cl::CommaSeparated ? -1 : 0);
    for (StringRef One : Values)
      if (Known->addOccurrence(0, Name, One))
        return createStringError("bad value in '" + Flag + "'");
  }
  return Error::success();
}

static OptimizationLevel levelOf(ArrayRef<std::string> Flags) {
  for (StringRef Flag : reverse(Flags))
    if (Flag.consume_front("-O"))
      return Flag == "0"                     ? OptimizationLevel::O0
             : Flag == "2"                   ? OptimizationLevel::O2
             : Flag == "s"                   ? OptimizationLevel::Os
             : Flag == "z"                   ? OptimizationLevel::Oz
             : Flag == "3" || Flag == "fast" ? OptimizationLevel::O3
                                             : OptimizationLevel::O1;
  return OptimizationLevel::O2;
}

Error optimiseWith(Module &M, ArrayRef<std::string> Flags,
                   PassInstrumentationCallbacks &Callbacks) {
  if (Error Bad = setPluginOptions(Flags))
    return Bad;
  if (M.getTargetTriple().empty())
    M.setTargetTriple(Triple("aarch64-linux-gnu"));
  if (!M.getTargetTriple().isAArch64())
    return createStringError("the code is for " + M.getTargetTriple().str() +
                             ", not AArch64");
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  LLVMInitializeAArch64AsmParser();
  std::string Why;
  std::unique_ptr<TargetMachine> Machine(
      TargetRegistry::lookupTarget(M.getTargetTriple(), Why)
          ->createTargetMachine(M.getTargetTriple(), "generic", "+sve2", {},
                                Reloc::PIC_));
  M.setDataLayout(Machine->createDataLayout());

  LoopAnalysisManager LAM;
  FunctionAnalysisManager FAM;
  CGSCCAnalysisManager CGAM;
  ModuleAnalysisManager MAM;
  OptNoneInstrumentation SkipOptNone(/*DebugLogging=*/false);
  SkipOptNone.registerCallbacks(Callbacks);
  OptimizationLevel Level = levelOf(Flags);
  PipelineTuningOptions AsInClang;
  AsInClang.LoopUnrolling = AsInClang.LoopInterleaving =
      AsInClang.SLPVectorization = AsInClang.LoopVectorization =
          Level.getSpeedupLevel() > 1;
  PassBuilder PB(Machine.get(), AsInClang, std::nullopt, &Callbacks);
  llvmGetPassPluginInfo().RegisterPassBuilderCallbacks(PB);
  PB.registerModuleAnalyses(MAM);
  PB.registerCGSCCAnalyses(CGAM);
  PB.registerFunctionAnalyses(FAM);
  PB.registerLoopAnalyses(LAM);
  PB.crossRegisterProxies(LAM, FAM, CGAM, MAM);
  PB.buildPerModuleDefaultPipeline(Level).run(M, MAM);
  return Error::success();
}

} // namespace svefold::verify
