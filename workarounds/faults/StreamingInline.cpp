// Vectors have another length in streaming mode. The inliner only keeps a
// callee from crossing into another mode if it calls an intrinsic, and so
// misses generic scalable IR.
//
// Needed by: LLVM 22.1
// Reproducers: inline_into_streaming.c

#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

static bool runsInAnotherMode(const Function &Callee, const Function &Caller) {
  auto Streams = [](const Function &F) {
    return F.hasFnAttribute("aarch64_pstate_sm_enabled") ||
           F.hasFnAttribute("aarch64_pstate_sm_body");
  };
  auto Adapts = [&](const Function &F) {
    return !Streams(F) && F.hasFnAttribute("aarch64_pstate_sm_compatible");
  };
  return !Adapts(Callee) &&
         (Adapts(Caller) || Streams(Callee) != Streams(Caller));
}

/// Once \p F is inlined, so may its own callees be, in the same run of the
/// pass.
static bool mayDependOnLength(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    const auto *Call = dyn_cast<CallBase>(&I);
    const Function *Callee = Call ? Call->getCalledFunction() : nullptr;
    const auto *Address = dyn_cast<GetElementPtrInst>(&I);
    return I.getType()->isScalableTy() ||
           (Call && !(Callee && Callee->isDeclaration())) ||
           (Address && Address->getSourceElementType()->isScalableTy()) ||
           any_of(I.operands(),
                  [](const Value *V) { return V->getType()->isScalableTy(); });
  });
}

namespace {
struct StreamingInline final : Workaround {
  ArrayRef<StringLiteral> guardedPasses() const override {
    static constexpr StringLiteral Passes[] = {
        "InlinerPass", "ModuleInlinerPass", "SampleProfileLoaderPass"};
    return Passes;
  }

  Afterwards beforePass(Function &F) const override {
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      Function *Callee = Call ? Call->getCalledFunction() : nullptr;
      if (Callee && !Callee->isDeclaration() && !Call->isNoInline() &&
          runsInAnotherMode(*Callee, F) &&
          !Call->hasFnAttr(Attribute::AlwaysInline) &&
          mayDependOnLength(*Callee))
        Call->setIsNoInline();
    }
    return nullptr;
  }
};
} // namespace

SVEFOLD_WORKAROUND(StreamingInline);

} // namespace svefold
