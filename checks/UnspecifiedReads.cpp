#include "checks/UnspecifiedLanes.h"
#include "intrinsics/Target.h"
#include "intrinsics/analysis/Masks.h"
#include "intrinsics/analysis/Predicates.h"
#include "intrinsics/analysis/While.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace svefold {

/// How far each search follows wrappers, operands or enclosing conditions.
static constexpr unsigned MaxDepth = 6;
/// How many values may lie between an operation and its reduction.
static constexpr unsigned MaxValues = 64;

/// The callee, if it is a function of one block.
static Function *wrapperOf(const CallBase &Call) {
  Function *Callee = Call.getCalledFunction();
  return Callee && !Callee->isInterposable() && hasSingleElement(*Callee) &&
                 !hasNItemsOrMore(Callee->front(), MaxValues)
             ? Callee
             : nullptr;
}

static Value *actualArgument(const CallBase &Call, Value *InCallee) {
  auto *Formal = dyn_cast_or_null<Argument>(InCallee);
  return Formal ? Call.getArgOperand(Formal->getArgNo()) : nullptr;
}

/// The predicate outside which the lanes of \p V are unspecified, or null.
static Value *specifiedLanes(Value *V, unsigned Depth = 0) {
  auto *Call = dyn_cast_or_null<CallBase>(V);
  if (!Call || Depth == MaxDepth)
    return nullptr;
  Function *Wrapper = wrapperOf(*Call);
  if (!Wrapper)
    return predicateOfXForm(*Call);
  auto *Return = dyn_cast<ReturnInst>(Wrapper->front().getTerminator());
  Value *Inner =
      Return ? specifiedLanes(Return->getReturnValue(), Depth + 1) : nullptr;
  return Inner ? actualArgument(*Call, withoutCasts(Inner)) : nullptr;
}

static constexpr RowId LaneCounts[] = {RowId::CntB, RowId::CntH, RowId::CntW,
                                       RowId::CntD};

static bool dependsOnLength(const Value *V, unsigned Depth = 0) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || isa<PHINode>(I) || Depth == MaxDepth)
    return false;
  if (auto *Call = dyn_cast<CallBase>(I))
    return Call->getIntrinsicID() == Intrinsic::vscale ||
           any_of(LaneCounts, [&](RowId Id) { return calls(Call, Id); });
  return any_of(I->operands(), [&](const Value *Operand) {
    return dependsOnLength(Operand, Depth + 1);
  });
}

/// Whether a test of the vector length leads to \p I, here or in a caller.
static bool followsTestOfLength(Instruction &I, FunctionAnalysisManager &FAM,
                                bool AskCallers = true) {
  Function &F = *I.getFunction();
  const DomTreeNode *Node =
      FAM.getResult<DominatorTreeAnalysis>(F).getNode(I.getParent());
  for (unsigned Up = 0; Node && (Node = Node->getIDom()) && Up < MaxValues;
       ++Up)

    if (dependsOnLength(Node->getBlock()->getTerminator()))
      return true;
  return AskCallers && !F.hasNUsesOrMore(MaxValues) &&
         any_of(F.users(), [&](User *U) {
           return isa<CallBase>(U) &&
                  followsTestOfLength(*cast<CallBase>(U), FAM, false);
         });
}

/// Whether \p Origin has inactive lanes at some length that can reach \p Use.
static bool switchesLanesOff(Value *Origin, Instruction &Use,
                             FunctionAnalysisManager &FAM) {
  Target Machine(*Use.getFunction());
  auto Fills = [&](unsigned VScale) {
    std::optional<SmallBitVector> Active = activeLanes(Origin, VScale);
    return Active && Active->all();
  };
  if (all_of(Machine.VScales, Fills))
    return false;
  if (calls(Origin, RowId::PTrue))
    return none_of(Machine.VScales, Fills) || !followsTestOfLength(Use, FAM);
  if (std::optional<While> Counted = matchWhile(Origin)) {
    // The program may have made sure that it counts whole vectors.
    Value *Bound = cast<CallBase>(Origin)->getArgOperand(1);
    unsigned MostLanes =
        lanesPerGranule(Origin->getType()) * Machine.VScales.back();
    return !Counted->FillsFromTop && !dependsOnLength(Bound) &&
           computeKnownBits(Bound, Use.getDataLayout())
                   .countMinTrailingZeros() < Log2_32(MostLanes) &&
           !followsTestOfLength(Use, FAM);
  }
  const Row *Called = calledRow(Origin);
  return Called && Called->isCompare();
}

/// Whether \p Predicate exists to switch lanes off. One of unknown origin may
/// well be all true.
static bool isPartial(Value *Predicate, Instruction &Use,
                      FunctionAnalysisManager &FAM) {
  if (isAllTrue(Predicate))
    return false;
  SmallSetVector<Value *, 4> Origins;
  Origins.insert(withoutCasts(Predicate));
  for (size_t I = 0; I < Origins.size() && I < MaxValues; ++I) {
    Value *Origin = Origins[I];
    if (auto *Phi = dyn_cast<PHINode>(Origin))
      Origins.insert_range(map_range(Phi->incoming_values(), withoutCasts));
    else if (isAllTrue(Origin))
      continue;
    else if (switchesLanesOff(Origin, Use, FAM))
      return true;
  }
  return false;
}

/// The vector whose every lane \p Call reduces, or null.
static Value *fullyReduced(CallBase &Call, unsigned Depth = 0) {
  if (const Row *Called = calledRow(&Call); Called && Called->Reduces)
    return isAllTrue(Call.getArgOperand(0))
               ? Call.getArgOperand(Call.arg_size() - 1)
               : nullptr;
  Function *Wrapper = wrapperOf(Call);
  if (!Wrapper || Depth == MaxDepth || Call.getType()->isScalableTy() ||
      none_of(Call.args(),
              [](Value *A) { return A->getType()->isScalableTy(); }))
    return nullptr;
  for (Instruction &I : Wrapper->front())
    if (auto *Inner = dyn_cast<CallBase>(&I); Inner && !Inner->use_empty())
      if (Value *Vector = actualArgument(Call, fullyReduced(*Inner, Depth + 1)))
        return Vector;
  return nullptr;
}

/// An `_x` operation under a partial predicate whose lanes all reach \p Vector.
static Instruction *partialSource(Value *Vector, FunctionAnalysisManager &FAM) {
  SmallSetVector<Value *, 8> Sources;
  Sources.insert(Vector);
  for (size_t I = 0; I < Sources.size() && I < MaxValues; ++I) {
    Value *Source = Sources[I];
    if (auto *Phi = dyn_cast<PHINode>(Source))
      Sources.insert_range(Phi->incoming_values());
    Value *Predicate = specifiedLanes(Source);
    if (!Predicate)
      continue;
    auto *Call = cast<CallBase>(Source);
    if (isPartial(Predicate, *Call, FAM))
      return Call;
    // Several accumulators are added up before their reduction.
    if ((calls(Call, RowId::Add) || calls(Call, RowId::FAdd)) &&
        isAllTrue(Predicate))
      Sources.insert_range(drop_begin(Call->args()));
  }
  return nullptr;
}

static void warn(const Instruction &Reduction, const Instruction &Source) {
  DiagnosticInfoOptimizationFailure Warning("svefold-lanes", "UnspecifiedLanes",
                                            Reduction.getDebugLoc(),
                                            Reduction.getParent());
  Warning << "a reduction over all lanes reads the unspecified inactive lanes "
             "of an _x operation";
  if (const DebugLoc &Where = Source.getDebugLoc())
    Warning << " on line " << ore::NV("Line", Where.getLine());
  Warning << "; use its _m form";
  if (!Reduction.getDebugLoc())
    Warning << " (-g shows the lines)";
  Reduction.getContext().diagnose(Warning);
}

PreservedAnalyses WarnOfUnspecifiedLanesPass::run(Module &M,
                                                  ModuleAnalysisManager &MAM) {
  if (!hasSVECode(M))
    return PreservedAnalyses::all();
  auto &FAM = MAM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function &F : M)
    for (Instruction &I : instructions(F)) {
      auto *Call = dyn_cast<CallBase>(&I);
      if (Value *Vector = Call ? fullyReduced(*Call) : nullptr)
        if (Instruction *Source = partialSource(Vector, FAM))
          warn(I, *Source);
    }
  return PreservedAnalyses::all();
}

} // namespace svefold
