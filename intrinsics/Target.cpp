#include "intrinsics/Target.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace svefold {

static constexpr StringLiteral SVEModuleMark = "svefold.sve";

bool hasSVECode(const Module &M) { return M.getNamedMetadata(SVEModuleMark); }

void setHasSVECode(Module &M, bool Has) {
  NamedMDNode *Mark = M.getOrInsertNamedMetadata(SVEModuleMark);
  if (!Has)
    Mark->eraseFromParent();
}

bool hasFeature(const Function &F, StringRef Feature) {
  return is_contained(
      split(F.getFnAttribute("target-features").getValueAsString(), ','),
      Feature);
}

bool mayUseSVE(const Function &F) {
  // Without the attribute, the features are the target machine's.
  Attribute Features = F.getFnAttribute("target-features");
  return !Features.isValid() || Features.getValueAsString().contains("+sve") ||
         Features.getValueAsString().contains("+sme");
}

Align accessAlignment(const Function &F, const Type *Ty) {
  return Align(hasFeature(F, "+strict-align")
                   ? std::max(1U, Ty->getScalarSizeInBits() / 8)
                   : 1);
}

bool usesSVE(const Function &F) {
  if (F.hasOptNone() || F.isPresplitCoroutine() ||
      F.getParent()->getTargetTriple().getArch() != Triple::aarch64)
    return false;
  auto IsScalable = [](const Value &V) {
    return isa<ScalableVectorType>(V.getType());
  };
  return any_of(F.args(), IsScalable) ||
         any_of(instructions(F), [&](const Instruction &I) {
           const auto *Call = dyn_cast<CallInst>(&I);
           return IsScalable(I) ||
                  (isa<StoreInst>(I) && IsScalable(*I.getOperand(0))) ||
                  (Call && Call->getIntrinsicID() && formOf(*Call));
         });
}

bool hasDefaultFloat(const Function &F) {
  return !F.hasFnAttribute(Attribute::StrictFP) &&
         F.getDenormalMode(APFloat::IEEEsingle()) == DenormalMode::getIEEE() &&
         F.getDenormalMode(APFloat::IEEEdouble()) == DenormalMode::getIEEE();
}

Target::Target(const Function &F) {
  bool Streams = F.hasFnAttribute("aarch64_pstate_sm_enabled") ||
                 F.hasFnAttribute("aarch64_pstate_sm_body");
  MayStream = Streams || F.hasFnAttribute("aarch64_pstate_sm_compatible");
  HasSVE2 = Streams;
  HasI8MM = false;
  HasNeon = true;
  for (StringRef Feature :
       split(F.getFnAttribute("target-features").getValueAsString(), ',')) {
    HasSVE2 |= Feature == "+sve2";
    HasI8MM |= Feature == "+i8mm" && !MayStream;
    HasNeon &= Feature != "-neon";
  }
  DefaultFloat = hasDefaultFloat(F);

  constexpr unsigned Longest = 16;
  unsigned Min = 1, Max = Longest;
  if (Attribute Range = F.getFnAttribute(Attribute::VScaleRange);
      Range.isValid()) {
    Min = std::min(Range.getVScaleRangeMin(), Longest);
    Max = std::min(Range.getVScaleRangeMax().value_or(Longest), Longest);
  }
  for (unsigned VScale = Min; VScale <= Max; VScale *= 2)
    VScales.push_back(VScale);
}

} // namespace svefold
