#include "lowering/Lower.h"
#include "intrinsics/Changes.h"
#include "intrinsics/Expand.h"
#include "intrinsics/Names.h"
#include "intrinsics/StandIns.h"
#include "intrinsics/analysis/Cost.h"
#include "intrinsics/analysis/Facts.h"
#include "lowering/VectorPredication.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/InstIterator.h"

#define DEBUG_TYPE "svefold-lower"

using namespace llvm;

ALWAYS_ENABLED_STATISTIC(NumLowered, "SVE calls lowered to generic IR");

namespace svefold {

static constexpr StringLiteral UndefinedReason =
    "generic IR is undefined for some of its operands";
static bool mayBeUndefined(const Operation &Op) {
  return Op.Kind->LowerIf && !holds(*Op.Kind->LowerIf, Op.Operands, nullptr);
}

/// Why \p Op is better off as a call; empty if its generic form pays.
static StringRef whyKeep(const Operation &Op, const Target &T,
                         bool KeepPartial) {
  if (!Op.Kind->Generic)
    return "its generic form compiles to more instructions";
  if (Op.isFloatArithmetic() && !T.DefaultFloat)
    return "the function flushes denormals";
  if (Op.isFloatArithmetic() && Op.Ty->isIntOrIntVectorTy(1))
    return "LLVM may turn it into an unordered compare, which takes more "
           "instructions";
  // A select of an integer constant is the same one move, and may be a mask.
  if (Op.Predicate &&
      !(Op.is(RowId::Dup) && isa<ConstantInt>(Op.Operands[0]))) {
    if (Op.Inactive)
      return "its inactive lanes are used";
    // The back end fuses contractable operations, and fmla takes a predicate.
    bool Fuses = isa<FPMathOperator>(Op.Inst) && Op.Inst->hasAllowContract();
    if (KeepPartial || Fuses || needsPredicate(Op, T))
      return "its generic form needs another ptrue";
  }
  if ((Op.is(RowId::UDiv) || Op.is(RowId::SDiv)) &&
      isa<Constant>(Op.Operands[1]))
    return "the back end would expand it, whatever the rules and -Os say";
  return mayBeUndefined(Op) ? UndefinedReason : "";
}

static Value *lowerToGeneric(const Operation &Op) {
  IRBuilder<> B(Op.Inst);
  if (isa<FPMathOperator>(Op.Inst))
    B.setFastMathFlags(Op.Inst->getFastMathFlags());
  Value *Generic = expandTerm(B, *Op.Kind->Generic, Op.Ty, Op.Operands);
  if (Op.Inst->mayReadOrWriteMemory())
    cast<Instruction>(Generic)->copyMetadata(*Op.Inst);
  return mergeLanes(B, Op.Predicate, Generic, Op.Inactive);
}

/// The new code lies between \p Previous and \p Call.
static void announce(StringRef Name, CallInst &Call, Value *Generic,
                     Instruction *Previous) {
  if (!ChangeListener::Current)
    return;
  SmallVector<Instruction *> Created;
  for (Instruction *I = Call.getPrevNode(); I != Previous; I = I->getPrevNode())
    Created.insert(Created.begin(), I);
  ChangeListener::Current->replaces({Name, Call, Generic, Created});
}

PreservedAnalyses LowerPass::run(Function &F, FunctionAnalysisManager &AM) {
  if (Mode == Lowering::None || !usesSVE(F))
    return PreservedAnalyses::all();
  auto &Remarks = AM.getResult<OptimizationRemarkEmitterAnalysis>(F);
  bool Everything = Mode != Lowering::Profitable;
  bool OnlyReport = !Everything && Time == Last;
  if (OnlyReport && !Remarks.allowExtraAnalysis(DEBUG_TYPE))
    return PreservedAnalyses::all();

  Target T(F);
  bool Changed = false;
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    auto *Call = dyn_cast<CallInst>(&I);
    if (!Call || sveName(Call).empty())
      continue;
    StringRef Name = Intrinsic::getBaseName(realIntrinsic(*Call));
    std::optional<Operation> Op = matchOperation(Call);
    StringRef Reason = Op ? whyKeep(*Op, T, Time == Early)
                          : "it has no exact generic form here";
    // The reason that holds under any predicate is the one to report.
    if (OnlyReport && Op && Op->Kind->Generic && mayBeUndefined(*Op))
      Reason = UndefinedReason;
    if ((Everything || (Reason.empty() && !OnlyReport)) &&
        !mayMake({Change::Lowering, Name, F, Call->getDebugLoc()}))
      continue;
    Instruction *Previous = Call->getPrevNode();
    Value *Generic = nullptr;
    if (Mode == Lowering::VP && Op && (Op->Predicate || !Reason.empty()))
      Generic = Time == Early ? nullptr : expandCallPredicated(*Call);
    else if (Reason.empty() && !OnlyReport)
      Generic = lowerToGeneric(*Op);
    else if (Everything && Time != Early)
      Generic = expandCall(*Call);

    if (!Generic) {
      if (Time == Last && (!Op || Op->Kind->Cost))
        Remarks.emit([&] {
          return OptimizationRemarkMissed(DEBUG_TYPE, "StayedCall", Call)
                 << ore::NV("Intrinsic", Name) << " stayed a call: "
                 << ore::NV("Reason", Reason.empty()
                                          ? "it is the best form for "
                                            "instruction selection"
                                          : Reason);
        });
      continue;
    }
    announce(Name, *Call, Generic, Previous);
    if (!Call->use_empty())
      Call->replaceAllUsesWith(Generic);
    Call->eraseFromParent();
    ++NumLowered;
    Changed = true;
  }
  if (Mode == Lowering::VP && Time != Early)
    Changed |= predicateMemoryAccesses(F);
  if (!Changed)
    return PreservedAnalyses::all();
  return PreservedAnalyses::none().preserveSet<CFGAnalyses>();
}

} // namespace svefold
