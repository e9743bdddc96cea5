#include "pipeline/Pipeline.h"

using namespace llvm;

namespace svefold {

Error validate(const Options &Opts) { return Error::success(); }

void addSourcePasses(ModulePassManager &MPM, const Options &Opts) {}

void addOpeningPasses(ModulePassManager &MPM, const Options &Opts) {}

void addPeepholePasses(FunctionPassManager &FPM, const Options &Opts) {}

void addLatePasses(FunctionPassManager &FPM, const Options &Opts,
                   OptimizationLevel Level) {}

void addClosingPasses(ModulePassManager &MPM, const Options &Opts) {}

bool parsePass(StringRef Text, FunctionPassManager &FPM, const Options &Opts) {
  return false;
}

bool parsePass(StringRef Text, ModulePassManager &MPM, const Options &Opts) {
  return false;
}

} // namespace svefold
