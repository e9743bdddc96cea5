// Runs the workarounds' hooks around stock passes. No extension point comes
// right before those passes, so these are instrumentation callbacks.

#ifndef SVEFOLD_WORKAROUNDS_GUARDS_H
#define SVEFOLD_WORKAROUNDS_GUARDS_H

#include "workarounds/Workaround.h"
#include "llvm/IR/PassInstrumentation.h"

namespace svefold {

/// Callbacks slow every pass of every function, so they are only registered
/// once a module has SVE code. Copies register only once between them.
class Guards {
public:
  /// Without \p Callbacks it does nothing.
  explicit Guards(llvm::PassInstrumentationCallbacks *Callbacks)
      : Unguarded(
            std::make_shared<llvm::PassInstrumentationCallbacks *>(Callbacks)) {
  }

  void raise(const Workarounds &Active) const;

private:
  std::shared_ptr<llvm::PassInstrumentationCallbacks *> Unguarded;
};

} // namespace svefold

#endif
