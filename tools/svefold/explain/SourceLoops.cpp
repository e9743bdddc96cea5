#include "tools/svefold/explain/SourceLoops.h"
#include "loops/Hints.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace svefold {

using Step = SourceLoop::Step;

static constexpr StringLiteral BlockPrefix = "svefold.loop";

std::optional<double> SourceLoop::workOver(const SourceLoop &Other) const {
  for (auto [Own, Theirs] : zip_equal(Steps, Other.Steps))
    if (Own && Theirs && Own->Unknowns == Theirs->Unknowns)
      return Own->Factor / Theirs->Factor;
  return std::nullopt;
}

namespace {
struct StepFinder {
  const Loop &L;
  ScalarEvolution &SE;
  unsigned VScale;

  Step valueOf(const SCEV *S) const;
  std::optional<Step> stepOf(const SCEV *S) const;
  void keepShortest(Value *V, std::optional<Step> &Shortest) const;
};
} // namespace

static Step times(Step A, Step B) {
  return {A.Factor * B.Factor, A.Unknowns + B.Unknowns};
}

Step StepFinder::valueOf(const SCEV *S) const {
  if (const auto *C = dyn_cast<SCEVConstant>(S))
    return {std::abs(C->getAPInt().signedRoundToDouble()), 0};
  if (isa<SCEVVScale>(S))
    return {double(VScale), 0};
  if (!isa<SCEVMulExpr, SCEVCastExpr>(S))
    return {1, 1};
  Step Product = {1, 0};
  for (const SCEV *Operand : S->operands())
    Product = times(Product, valueOf(Operand));
  return Product;
}

/// Looks through casts, since an index that wraps is no concern here.
std::optional<Step> StepFinder::stepOf(const SCEV *S) const {
  if (const auto *Series = dyn_cast<SCEVAddRecExpr>(S);
      Series && Series->getLoop() == &L && Series->isAffine())
    return valueOf(Series->getStepRecurrence(SE));
  if (!isa<SCEVAddExpr, SCEVMulExpr, SCEVCastExpr>(S))
    return std::nullopt;
  std::optional<Step> Moving;
  Step Scale = {1, 0};
  for (const SCEV *Operand : S->operands()) {
    if (SE.isLoopInvariant(Operand, &L))
      Scale = isa<SCEVMulExpr>(S) ? times(Scale, valueOf(Operand)) : Scale;
    else if (Moving || !(Moving = stepOf(Operand)))
      return std::nullopt;
  }
  return Moving ? std::optional(times(*Moving, Scale)) : std::nullopt;
}

void StepFinder::keepShortest(Value *V, std::optional<Step> &Shortest) const {
  if (!SE.isSCEVable(V->getType()))
    return;
  std::optional<Step> Found = stepOf(SE.getSCEV(V));
  if (Found && Found->Factor &&
      (!Shortest || std::pair(Found->Unknowns, Found->Factor) <
                        std::pair(Shortest->Unknowns, Shortest->Factor)))
    Shortest = Found;
}

static void findSteps(const StepFinder &Finder, SourceLoop &Result) {
  auto &[Stores, Loads, Counter] = Result.Steps;
  for (BasicBlock *Block : Finder.L.blocks())
    for (Instruction &I : *Block)
      for (Value *Operand : I.operands())
        if (I.mayReadOrWriteMemory() && Operand->getType()->isPointerTy())
          Finder.keepShortest(Operand, I.mayWriteToMemory() ? Stores : Loads);
  if (ICmpInst *Test = Finder.L.getLatchCmpInst())
    for (Value *Operand : Test->operands())
      Finder.keepShortest(Operand, Counter);
}

void labelLoops(Function &Original, unsigned VScale,
                std::vector<SourceLoop> &Loops) {
  // SVEFold hides steps from the back end behind freezes, so a copy is studied.
  ValueToValueMapTy Copies;
  Function &F = *CloneFunction(&Original, Copies);
  scope_exit Erase([&] { F.eraseFromParent(); });
  for (Instruction &I : instructions(F))
    if (isa<FreezeInst>(I))
      I.replaceAllUsesWith(I.getOperand(0));
  DenseMap<const Value *, BasicBlock *> OriginalOf;
  for (BasicBlock &Block : Original)
    OriginalOf[Copies[&Block]] = &Block;

  DominatorTree DT(F);
  LoopInfo LI(DT);
  TargetLibraryInfoImpl Library(F.getParent()->getTargetTriple());
  TargetLibraryInfo TLI(Library);
  AssumptionCache Assumptions(F);
  ScalarEvolution SE(F, TLI, Assumptions, DT, LI);
  unsigned Unplaced = 0;
  for (Loop *L : LI.getLoopsInPreorder()) {
    if (!L->isInnermost())
      continue;
    SourceLoop Result;
    for (const DILocation *At = L->getStartLoc(); At; At = At->getInlinedAt())
      Result.Origin +=
          formatv("{0}:{1}:{2}:{3} ", At->getSubprogramLinkageName(),
                  At->getFilename(), At->getLine(), At->getColumn());
    if (DebugLoc Start = L->getStartLoc()) {
      Result.File = Start->getFilename();
      Result.Line = Start.getLine();
    } else if (!isSplitPart(*L, SplitPart::Tail) &&
               !L->getHeader()->getName().contains(".epil")) {
      // IR without debug information has only its order to go by.
      Result.Origin = std::to_string(Unplaced++);
    }
    findSteps({*L, SE, VScale}, Result);
    for (BasicBlock *Block : L->blocks())
      OriginalOf[Block]->setName(BlockPrefix + Twine(Loops.size()) + ".");
    Loops.push_back(std::move(Result));
  }
}

std::optional<size_t> loopOfBlock(StringRef Name) {
  // The back end names a loop's preheader after it.
  size_t Index;
  if (!Name.consume_front(BlockPrefix) || Name.consumeInteger(10, Index) ||
      Name.contains("preheader"))
    return std::nullopt;
  return Index;
}

} // namespace svefold
