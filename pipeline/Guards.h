// Guards around the stock passes that go wrong on SVE code. No extension point
// comes right before those passes, so these are instrumentation callbacks.

#ifndef SVEFOLD_PIPELINE_GUARDS_H
#define SVEFOLD_PIPELINE_GUARDS_H

#include "llvm/IR/PassInstrumentation.h"

namespace svefold {

void registerGuards(llvm::PassInstrumentationCallbacks &Callbacks);

} // namespace svefold

#endif
