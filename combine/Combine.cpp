// The driver: visits each instruction, tries the folds and then the rules on
// it, and keeps a rewrite only if it pays.

#include "combine/Combine.h"
#include "combine/Engine.h"
#include "combine/Profit.h"
#include "combine/Settled.h"
#include "combine/idioms/Allowance.h"
#include "intrinsics/Changes.h"
#include "intrinsics/OperationCache.h"
#include "intrinsics/analysis/Facts.h"
#include "intrinsics/analysis/Known.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/LastRunTrackingAnalysis.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/IR/OptBisect.h"
#include "llvm/Support/DebugCounter.h"
#include "llvm/Transforms/Utils/Local.h"

#define DEBUG_TYPE "svefold-combine"
#include "llvm/Transforms/Utils/InstructionWorklist.h"

using namespace llvm;

ALWAYS_ENABLED_STATISTIC(NumRewrites, "Rules and folds applied");
DEBUG_COUNTER(RewriteCounter, "svefold-rewrite",
              "Which SVEFold rewrites apply");

namespace svefold {

namespace {
class Combiner {
public:
  Combiner(Function &F, FunctionAnalysisManager &AM, const RuleFilter &Filter,
           Stage When)
      : F(F), AM(AM), Filter(Filter), When(When), Machine(F),
        Dominators(AM.getResult<DominatorTreeAnalysis>(F)),
        B(F.getContext(), ConstantFolder(),
          IRBuilderCallbackInserter(
              [this](Instruction *I) { Created.push_back(I); })) {}
  bool run();

private:
  bool visit(Instruction &I);
  /// Most attempts build nothing, so that path is kept short.
  template <class Callback>
  bool attempt(const RuleInfo &Info, Site &At, Callback Build,
               const Rule *From = nullptr) {
    if ((!Filter.allowsAll() && !Filter.allows(Info)) ||
        (Info.Opinionated && F.hasOptSize()))
      return false;
    B.setFastMathFlags(SiteFlags);
    At.IsSureToPay = false;
    Value *New = Build();
    return (New || !Created.empty()) &&
           commit(Info, At, New, From && From->absorbs());
  }
  /// Keeps what an attempt built if it pays, and removes it otherwise.
  bool commit(const RuleInfo &Info, Site &At, Value *New, bool Absorbs);
  bool isPermitted(const RuleInfo &Info, const Instruction &I);
  void replace(Instruction &Old, Value *New);
  void erase(Instruction &I);
  /// Removes the created instructions that \p Kept does not need.
  void discardCreated(Value *Kept);

  Function &F;
  FunctionAnalysisManager &AM;
  const RuleFilter &Filter;
  Stage When;
  Target Machine;
  const DominatorTree &Dominators;
  OperationCache Described;
  FactsCache Remembered;
  KnownCache Evaluated;
  OverlapCache Overlaps;
  Allowance Spare;
  FastMathFlags SiteFlags;
  InstructionWorklist Worklist;
  SmallVector<Instruction *, 8> Created;
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> B;
};
} // namespace

static bool isScalable(const Value *V) { return V->getType()->isScalableTy(); }

/// Vector code, and the scalar code that reads it.
static bool mayFold(const Instruction &I) {
  auto ReadsVector = [](const Value *V) {
    const auto *Narrowed = dyn_cast<TruncInst>(V);
    const auto *Call =
        dyn_cast<CallInst>(Narrowed ? Narrowed->getOperand(0) : V);
    return isScalable(V) || (Call && Call->getIntrinsicID() && formOf(*Call));
  };
  return isa<LoadInst, StoreInst>(I) || ReadsVector(&I) ||
         any_of(I.operands(), ReadsVector);
}

bool Combiner::isPermitted(const RuleInfo &Info, const Instruction &I) {
  const OptPassGate &Gate = F.getContext().getOptPassGate();
  return DebugCounter::shouldExecute(RewriteCounter) &&
         (!Gate.isEnabled() ||
          Gate.shouldRunPass(("svefold rule " + Info.reportedName()).str(),
                             F.getName())) &&
         mayMake({Change::Rewrite, Info.Name, F, I.getDebugLoc()});
}

void Combiner::discardCreated(Value *Kept) {
  for (Instruction *&I : reverse(Created))
    if (I != Kept && I->use_empty() && (!Kept || !I->mayHaveSideEffects()))
      std::exchange(I, nullptr)->eraseFromParent();
  llvm::erase(Created, nullptr);
}

void Combiner::erase(Instruction &I) {
  salvageDebugInfo(I);
  SmallVector<Value *, 4> Operands(I.operands());
  Worklist.remove(&I);
  Described.forget(I);
  I.eraseFromParent();
  for (Value *Operand : Operands)
    Worklist.handleUseCountDecrement(Operand);
}

void Combiner::replace(Instruction &Old, Value *New) {
  Worklist.pushUsersToWorkList(Old);
  for (User *U : Old.users())
    Described.forget(*cast<Instruction>(U));
  if (!Old.getType()->isVoidTy())
    Old.replaceAllUsesWith(New);
  erase(Old);
  for (Instruction *I : reverse(Created))
    Worklist.push(I);
  Created.clear();
}

bool Combiner::commit(const RuleInfo &Info, Site &At, Value *New,
                      bool Absorbs) {
  discardCreated(New);
  if (!New)
    return false;
  Instruction &I = At.Inst;
  assert((I.getType()->isVoidTy() || New->getType() == I.getType()) &&
         "a rewrite changed the type");
  bool Unchanged = New == &I || (Created.size() == 1 && Created[0] == New &&
                                 Created[0]->isIdenticalToWhenDefined(&I));
  auto IsIllegal = [&](Instruction *Made) {
    std::optional<Operation> Op =
        Machine.MayStream ? matchOperation(Made) : std::nullopt;
    return Op && !Op->Kind->Streams;
  };
  if (Unchanged || any_of(Created, IsIllegal) ||
      !(At.IsSureToPay || pays(At, New, Created, Absorbs)) ||
      !isPermitted(Info, I)) {
    discardCreated(nullptr);
    return false;
  }
  AM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
    return OptimizationRemark(When == Stage::Select ? "svefold-select"
                                                    : DEBUG_TYPE,
                              Info.reportedName(), &I)
           << ore::NV("Rule", Info.reportedName()) << ": " << Info.Pattern;
  });
  if (ChangeListener::Current)
    ChangeListener::Current->replaces({Info.Name, I, New, Created});
  ++NumRewrites;
  Remembered.clear();
  Evaluated.clear();
  replace(I, New);
  return true;
}

bool Combiner::visit(Instruction &I) {
  if (!mayFold(I) || !Dominators.isReachableFromEntry(I.getParent()))
    return false;
  B.SetInsertPoint(I.getParent(), isa<PHINode>(I)
                                      ? I.getParent()->getFirstInsertionPt()
                                      : I.getIterator());
  B.SetCurrentDebugLocation(I.getDebugLoc());
  SiteFlags = isa<FPMathOperator>(I) ? I.getFastMathFlags() : FastMathFlags();
  assert(Created.empty() && "an earlier attempt left code behind");
  Described.describe(I);
  Site At{{Machine, Dominators, AM}, I, matchOperation(&I), B, matchAccess(&I)};
  At.Spare = &Spare;
  for (const Fold &Next : folds(When))
    if (attempt(Next.Info, At, [&] { return Next.Apply(At); }))
      return true;
  if (When != Stage::Combine &&
      (!At.Op || none_of(Filter.rulesFor(At.Op->Kind->Id),
                         [&](const Rule *R) { return R->When == When; })))
    return false;
  for (const View &Of : viewsOf(At))
    for (const Rule *Next : Filter.rulesFor(Of.Root.Kind->Id))
      if (Next->When == When && Of.mayMatch(*Next) &&
          attempt(
              Next->Info, At, [&] { return applyRule(*Next, Of, At); }, Next))
        return true;
  return false;
}

static SmallVector<Instruction *, 64> sitesOf(Function &F) {
  SmallVector<Instruction *, 64> Sites;
  for (BasicBlock *Block : post_order(&F))
    for (Instruction &I : reverse(*Block))
      if (mayFold(I))
        Sites.push_back(&I);
  return Sites;
}

bool Combiner::run() {
  SmallVector<Instruction *, 64> Sites = sitesOf(F);
  // Rewrites of equal cost could in principle undo each other for ever.
  size_t Allowed = 4 * Sites.size() + 32;
  Spare.start(Sites.size());
  // Only this stage runs again and again.
  bool Settles = Sites.size() > LongFunction && When == Stage::Combine &&
                 Filter.allowsAll();
  if (Settles)
    dropSettled(Sites, AM);
  Worklist.reserve(Sites.size());
  Described.reserve(Sites.size());
  for (Instruction *I : Sites) {
    Worklist.push(I);
    Described.describe(*I);
  }
  bool Changed = false;
  while (!Worklist.isEmpty() && Allowed) {
    while (Instruction *Deferred = Worklist.popDeferred())
      Worklist.push(Deferred);
    Instruction *I = Worklist.removeOne();
    if (!I)
      continue;
    if (isInstructionTriviallyDead(I)) {
      erase(*I);
      Changed = true;
    } else if (visit(*I)) {
      --Allowed;
      Changed = true;
    }
  }
  if (!Allowed)
    AM.getResult<OptimizationRemarkEmitterAnalysis>(F).emit([&] {
      return OptimizationRemarkMissed(DEBUG_TYPE, "RewriteLimit", &F)
             << "stopped at the rewrite limit";
    });
  else if (Settles && !Sites.empty())
    settle(sitesOf(F), AM);
  return Changed;
}

PreservedAnalyses CombinePass::run(Function &F, FunctionAnalysisManager &AM) {
  if (!usesSVE(F))
    return PreservedAnalyses::all();
  // The function is still at its fixed point unless another pass changed it.
  static char StageIds[3];
  auto &LastRun = AM.getResult<LastRunTrackingAnalysis>(F);
  const void *Id = Filter.allowsAll() ? &StageIds[unsigned(When)]
                                      : static_cast<const void *>(this);
  if (LastRun.shouldSkip(Id))
    return PreservedAnalyses::all();
  bool Changed = Combiner(F, AM, Filter, When).run();
  LastRun.update(Id, Changed);
  if (!Changed)
    return PreservedAnalyses::all();
  return PreservedAnalyses::none()
      .preserveSet<CFGAnalyses>()
      .preserve<LastRunTrackingAnalysis>();
}

} // namespace svefold
