// Guards around the stock passes that go wrong on SVE code. No extension point
// comes right before those passes, so these are instrumentation callbacks.

#ifndef SVEFOLD_WORKAROUNDS_GUARDS_H
#define SVEFOLD_WORKAROUNDS_GUARDS_H

#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"

namespace svefold {

/// Registers the guards on meeting a shielded module. Callbacks slow every pass
/// of every function, so code without SVE gets none. Copies register only once
/// between them.
class GuardsPass : public llvm::PassInfoMixin<GuardsPass> {
public:
  /// Without \p Callbacks it does nothing.
  explicit GuardsPass(llvm::PassInstrumentationCallbacks *Callbacks)
      : Unguarded(
            std::make_shared<llvm::PassInstrumentationCallbacks *>(Callbacks)) {
  }

  llvm::PreservedAnalyses run(llvm::Module &M, llvm::ModuleAnalysisManager &);
  static llvm::StringRef name() { return "svefold-guards"; }
  static bool isRequired() { return true; }

private:
  std::shared_ptr<llvm::PassInstrumentationCallbacks *> Unguarded;
};

} // namespace svefold

#endif
