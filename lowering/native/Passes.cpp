// Ties the steps of a native build to the host's pipeline. This file holds
// nothing else because PassBuilder.h is slow to compile.

#include "lowering/native/Native.h"
#include "lowering/native/Steps.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace svefold::native {
namespace {

struct RetargetPass : PassInfoMixin<RetargetPass> {
  std::string Host;

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    retarget(M, Host);
    return PreservedAnalyses::none();
  }
  static bool isRequired() { return true; }
};

struct NarrowPredicatesPass : PassInfoMixin<NarrowPredicatesPass> {
  PreservedAnalyses run(Function &F, FunctionAnalysisManager &) {
    if (!narrowPredicates(F))
      return PreservedAnalyses::all();
    return PreservedAnalyses::none().preserveSet<CFGAnalyses>();
  }
};

struct PrepareForHostPass : PassInfoMixin<PrepareForHostPass> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM) {
    auto &FAM =
        AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
    bool Changed = false;
    for (Function *F : SmallVector<Function *>(make_pointer_range(M)))
      if (!F->isDeclaration()) {
        Changed |=
            outlineMaskedAccesses(*F, FAM.getResult<TargetIRAnalysis>(*F));
        Changed |= copyPredicateArguments(*F);
      }
    return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
  static bool isRequired() { return true; }
};

} // namespace

void registerPasses(PassBuilder &PB, const std::string &Host) {
  PB.registerPipelineStartEPCallback(
      [Host](ModulePassManager &MPM, OptimizationLevel) {
        MPM.addPass(RetargetPass{{}, Host});
      });
  PB.registerPeepholeEPCallback(
      [](FunctionPassManager &FPM, OptimizationLevel) {
        FPM.addPass(NarrowPredicatesPass());
      });
  PB.registerOptimizerLastEPCallback(
      [](ModulePassManager &MPM, OptimizationLevel, ThinOrFullLTOPhase) {
        MPM.addPass(PrepareForHostPass());
      });
}

} // namespace svefold::native
