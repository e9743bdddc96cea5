// Which passes run at each point of LLVM's pipeline.

#ifndef SVEFOLD_PIPELINE_PIPELINE_H
#define SVEFOLD_PIPELINE_PIPELINE_H

#include "svefold/Options.h"
#include "workarounds/Shield.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Passes/OptimizationLevel.h"
#include "llvm/Support/Error.h"

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace svefold {

llvm::Error validate(const Options &Opts);
/// The workarounds that \p Opts, which must be valid, leave on.
Shield shieldOf(const Options &Opts,
                llvm::PassInstrumentationCallbacks *Callbacks);

/// The whole of a native build. \p Host is as in native::registerPasses.
void registerNativePasses(llvm::PassBuilder &PB, const std::string &Host);

/// First of all in a compile, even at -O0.
void addDebuggingPasses(llvm::ModulePassManager &MPM, const Options &Opts);
/// Before any inlining in a compile or a link.
void addSkippingPasses(llvm::ModulePassManager &MPM, const Options &Opts);
/// Once a compile, on the front end's own IR. Not in an LTO link.
void addSourcePasses(llvm::ModulePassManager &MPM, const Options &Opts);
/// Before the first simplification of a compile or a link.
void addOpeningPasses(llvm::ModulePassManager &MPM, const Shield &Kept);
/// Once a compile, in SSA form but before any rule has run.
void addWarningPasses(llvm::ModulePassManager &MPM);
/// After each InstCombine of the simplification pipeline.
void addPeepholePasses(llvm::FunctionPassManager &FPM, const Options &Opts);
/// Between inlining and the late passes. \p Simplify is what each function has
/// been through so far.
void addVersioningPasses(llvm::ModulePassManager &MPM,
                         llvm::FunctionPassManager Simplify);
/// Once inlining is over, before the vectoriser.
void addLatePasses(llvm::FunctionPassManager &FPM, const Options &Opts,
                   llvm::OptimizationLevel Level);
/// After the last simplification.
void addClosingPasses(llvm::ModulePassManager &MPM, const Options &Opts,
                      UnshieldPass Unshield);
/// Last of all before the sanitizers, even at -O0.
void addSanitizerPasses(llvm::ModulePassManager &MPM);

/// Adds the pass that \p Text names in a textual pipeline, if it is ours.
bool parsePass(llvm::StringRef Text, llvm::FunctionPassManager &FPM,
               const Options &Opts);
bool parsePass(llvm::StringRef Text, llvm::ModulePassManager &MPM,
               const Shield &Kept);

} // namespace svefold

#endif
