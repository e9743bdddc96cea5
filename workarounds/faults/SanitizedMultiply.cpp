// MemorySanitizer crashes on a scalable multiply by a constant.
//
// Needed by: LLVM 22.1
// Reproducers: memory_sanitizer.c

#include "workarounds/Workaround.h"

using namespace llvm;

namespace svefold {

namespace {
struct SanitizedMultiply final : Workaround {
  ArrayRef<StringLiteral> guardedPasses() const override {
    static constexpr StringLiteral Passes[] = {"MemorySanitizerPass"};
    return Passes;
  }

  Afterwards beforePass(Function &F) const override {
    for (Instruction &I : instructions(F))
      if (I.getOpcode() == Instruction::Mul && I.getType()->isScalableTy())
        for (Use &Factor : I.operands())
          if (isa<Constant>(Factor))
            Factor = IRBuilder<>(&I).CreateFreeze(Factor);
    return nullptr;
  }
};
} // namespace

SVEFOLD_WORKAROUND(SanitizedMultiply);

} // namespace svefold
