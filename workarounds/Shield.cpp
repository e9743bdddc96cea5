#include "workarounds/Shield.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/Names.h"
#include "intrinsics/StandIns.h"
#include "intrinsics/Target.h"
#include "workarounds/Barrier.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace svefold {

/// Barriers that do the stand-ins' work in bitcode, which must hold none.
static constexpr StringLiteral Seal = "svefold.seal";

static bool isSVEIntrinsic(const Function &F) { return !sveName(&F).empty(); }

/// Applies \p Redirect to each call of an SVE intrinsic, and drops the
/// declarations that this leaves unused.
static void redirectCalls(Module &M, function_ref<bool(CallBase &)> Redirect) {
  for (Function &Callee : make_early_inc_range(M)) {
    if (!isSVEIntrinsic(Callee))
      continue;
    bool Moved = Callee.getIntrinsicID() != realIntrinsic(Callee);
    for (User *U : make_early_inc_range(Callee.users()))
      Moved |= Redirect(*cast<CallBase>(U));
    if (Moved && Callee.use_empty())
      Callee.eraseFromParent();
  }
}

static SmallVector<Misfolded, 16> allMisfolded(const Workarounds &Active) {
  SmallVector<Misfolded, 16> All;
  for (const Workaround *W : Active)
    append_range(All, W->misfolded());
  return All;
}

PreservedAnalyses ShieldPass::run(Module &M, ModuleAnalysisManager &) {
  // In a link, every call may have been lowered already.
  if (hasSVECode(M) || !M.getTargetTriple().isAArch64() ||
      none_of(M, [](const Function &F) {
        return isSVEIntrinsic(F) || F.hasFnAttribute(SVEFunctionMark);
      }))
    return PreservedAnalyses::all();
  setHasSVECode(M, true);
  requireStandIns(M, map_to_vector(allMisfolded(Active),
                                   [](Misfolded Call) { return Call.Callee; }));
  redirectCalls(M, [](CallBase &Call) {
    return !Call.getFunction()->hasOptNone() && useStandIn(Call);
  });
  for (Function &F : M) {
    if (F.isDeclaration() || F.hasOptNone())
      continue;
    removeBarriers(F, Seal);
    for (const Workaround *W : Active)
      W->open(F);
  }
  Around.raise(Active);
  return PreservedAnalyses::none();
}

PreservedAnalyses GuardsPass::run(Module &M, ModuleAnalysisManager &) {
  if (hasSVECode(M))
    Around.raise(Active);
  return PreservedAnalyses::all();
}

PreservedAnalyses MendLoopIdiomsPass::run(Loop &L, LoopAnalysisManager &,
                                          LoopStandardAnalysisResults &,
                                          LPMUpdater &) {
  for (const Workaround *W : Active)
    W->afterLoopIdioms(L);
  // They only mend what no analysis has seen yet.
  return PreservedAnalyses::all();
}

/// Shifts and divides by most constants are folded rightly, and a link without
/// SVEFold should keep their immediate forms.
static bool isHarmless(Value *Operand) {
  Lane Bits = splatBits(Operand);
  return Bits && *Bits && *Bits < Operand->getType()->getScalarSizeInBits() &&
         !Operand->getType()->isIntOrIntVectorTy(1);
}

static void seal(CallBase &Call, ArrayRef<Misfolded> All) {
  for (auto [Callee, Argument] : All)
    if (Value *Operand = Call.getIntrinsicID() == Callee
                             ? Call.getArgOperand(Argument)
                             : nullptr;
        Operand && canHide(Operand->getType()) && !isHarmless(Operand)) {
      IRBuilder<> B(&Call);
      Call.setArgOperand(Argument, hide(B, Operand, Seal));
    }
}

static bool hasVectors(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    return I.getType()->isVectorTy() ||
           (I.getNumOperands() && I.getOperand(0)->getType()->isVectorTy());
  });
}

PreservedAnalyses UnshieldPass::run(Module &M, ModuleAnalysisManager &) {
  if (!M.getTargetTriple().isAArch64())
    return PreservedAnalyses::all();
  bool Changed = hasSVECode(M);
  if (Changed) {
    setHasSVECode(M, false);
    requireStandIns(M, {});
    SmallVector<Misfolded, 16> All = allMisfolded(Active);
    redirectCalls(M, [&](CallBase &Call) {
      bool Restored = useRealIntrinsic(Call);
      if (Restored && Before == Link)
        seal(Call, All);
      return Restored;
    });
  }
  for (Function &F : M) {
    if (Before != Link)
      F.removeFnAttr(SVEFunctionMark);
    if (F.isDeclaration() || !hasVectors(F) || !mayUseSVE(F))
      continue;
    bool Optimised = Before != UnoptimisedCodeGen && !F.hasOptNone();
    for (const Workaround *W : Active)
      if (Optimised || W->closesUnoptimised())
        W->close(F);
    if (Optimised && Before != Link)
      for (const Workaround *W : Active)
        W->release(F);
    // The sanitizers come after this, and the vectoriser's code needs their
    // guards too.
    if (Optimised)
      Around.raise(Active);
    Changed = true;
  }
  return Changed ? PreservedAnalyses::none() : PreservedAnalyses::all();
}

PreservedAnalyses UnshieldFunctionPass::run(Function &F,
                                            FunctionAnalysisManager &) {
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      useRealIntrinsic(*Call);
  for (const Workaround *W : Active)
    W->close(F);
  return PreservedAnalyses::none();
}

} // namespace svefold
