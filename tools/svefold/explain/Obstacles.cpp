#include "tools/svefold/explain/Obstacles.h"
#include "intrinsics/Changes.h"
#include "intrinsics/Target.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace svefold {

/// The flags that start with one of \p Prefixes, or else \p Otherwise.
static std::string culprit(ArrayRef<std::string> Flags,
                           ArrayRef<StringRef> Prefixes, StringRef Otherwise) {
  SmallVector<StringRef> Found;
  for (StringRef Flag : Flags)
    if (any_of(Prefixes, [&](StringRef P) { return Flag.starts_with(P); }))
      Found.push_back(Flag);
  return Found.empty() ? Otherwise.str() : join(Found, " ");
}

std::vector<std::string> obstaclesIn(const Function &F,
                                     ArrayRef<std::string> Flags) {
  bool HasVectors = false, HasFloats = false;
  for (const Instruction &I : instructions(F))
    for (const Value *V : I.operands())
      if (V->getType()->isScalableTy()) {
        HasVectors = true;
        HasFloats |= V->getType()->isFPOrFPVectorTy();
      }
  std::vector<std::string> Found;
  if (!HasVectors)
    return Found;
  auto Blame = [&](ArrayRef<StringRef> Prefixes, StringRef Otherwise,
                   StringRef Effect) {
    if (std::string Cause = culprit(Flags, Prefixes, Otherwise); !Cause.empty())
      Found.push_back(Cause + " " + Effect.str());
  };

  if (F.hasOptNone()) {
    Blame({"-O0"}, "optnone", "turns all folding off");
    return Found;
  }
  if (isSkipped(F)) {
    Blame({"-svefold-skip"}, SkipMark, "keeps it as written");
    return Found;
  }
  if (!F.getParent()->getTargetTriple().isLittleEndian())
    Blame({}, "a big-endian target", "turns all folding off");
  if (HasFloats && F.hasFnAttribute(Attribute::StrictFP))
    Blame({"-frounding-math", "-ftrapping-math", "-ffp-model=strict",
           "-ffp-exception-behavior="},
          "strictfp, as from #pragma STDC FENV_ACCESS,",
          "turns floating-point folding off");
  else if (HasFloats && !hasDefaultFloat(F))
    Blame({"-fdenormal-fp-math"}, "flushing denormals",
          "turns floating-point folding off");
  if (F.hasOptSize() || F.hasFnAttribute(Attribute::Cold))
    Blame({"-Os", "-Oz"}, "a cold or minsize attribute",
          "turns off what would make the code larger");
  Blame({"-fno-unroll-loops"}, "", "keeps loops from being unrolled");
  Blame({"-fno-inline"}, "",
        "hides the intrinsics in wrappers from each other");
  Blame({"-svefold-disable", "-svefold-only", "-svefold-lower=none"}, "",
        "turns some rewrites off");
  return Found;
}

} // namespace svefold
