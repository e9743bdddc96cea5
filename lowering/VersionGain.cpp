#include "lowering/VersionGain.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

namespace svefold {

static constexpr unsigned DispatchSize = 4;
/// The most that a version may cost, as a part of the length-agnostic cost.
static constexpr double WorthKeeping = 0.9;

/// The size of the widest vector that \p I takes or gives.
static uint64_t vectorBytes(const Instruction &I, unsigned VScale) {
  uint64_t Widest = 0;
  auto Note = [&](Type *Ty) {
    if (!Ty->isVectorTy())
      return;
    TypeSize Size = I.getDataLayout().getTypeStoreSize(Ty);
    Widest = std::max(Widest, Size.getKnownMinValue() *
                                  (Size.isScalable() ? VScale : 1));
  };
  Note(I.getType());
  for (Value *Operand : I.operands())
    Note(Operand->getType());
  return Widest;
}

/// Vector operations for each byte that the loop reads or writes, which does
/// not depend on how far it is unrolled. Scalar work is left out: a known
/// length only turns `incw` into `add`.
static std::optional<double> workPerByte(const Loop &L, unsigned VScale) {
  uint64_t Work = 0, Bytes = 0;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block) {
      if (isa<PHINode, BitCastInst>(I))
        continue;
      uint64_t Size = vectorBytes(I, VScale);
      Work += divideCeil(Size, 16 * VScale);
      if (I.mayReadOrWriteMemory())
        Bytes += Size;
    }
  if (!Work)
    return std::nullopt;
  return double(Work) / double(Bytes ? Bytes : 16 * VScale);
}

/// The innermost loops that hold vector code, densest first.
static SmallVector<double> vectorLoops(const LoopInfo &Loops, unsigned VScale) {
  SmallVector<double> Costs;
  for (const Loop *L : Loops.getLoopsInPreorder())
    if (L->isInnermost())
      if (std::optional<double> Cost = workPerByte(*L, VScale))
        Costs.push_back(*Cost);
  sort(Costs);
  return Costs;
}

/// The value of \p V if only the vector length goes into it; else null.
static Constant *valueAt(Value *V, unsigned VScale, unsigned Depth = 4) {
  if (PatternMatch::match(V, PatternMatch::m_VScale()))
    return ConstantInt::get(V->getType(), VScale);
  if (!Depth || !isa<BinaryOperator, CmpInst, CastInst>(V))
    return dyn_cast<Constant>(V);
  auto *I = cast<Instruction>(V);
  SmallVector<Constant *, 2> Operands;
  for (Value *Operand : I->operands())
    Operands.push_back(valueAt(Operand, VScale, Depth - 1));
  return is_contained(Operands, nullptr)
             ? nullptr
             : ConstantFoldInstOperands(I, Operands, I->getDataLayout());
}

/// How many instructions of \p F can run at this length.
static size_t reachableSize(Function &F, unsigned VScale) {
  SmallSetVector<BasicBlock *, 8> Reached;
  Reached.insert(&F.getEntryBlock());
  size_t Size = 0;
  for (size_t I = 0; I < Reached.size(); ++I) {
    BasicBlock *Block = Reached[I];
    Size += count_if(*Block, [](const Instruction &Inst) {
      return !isa<PHINode, BitCastInst, GetElementPtrInst>(Inst);
    });
    auto *Branch = dyn_cast<BranchInst>(Block->getTerminator());
    Constant *Taken = Branch && Branch->isConditional()
                          ? valueAt(Branch->getCondition(), VScale)
                          : nullptr;
    if (Taken)
      Reached.insert(Branch->getSuccessor(Taken->isNullValue()));
    else
      Reached.insert_range(successors(Block));
  }
  return Size;
}

bool gainsOver(Function &Version, Function &Agnostic, unsigned VScale,
               FunctionAnalysisManager &FAM) {
  const LoopInfo &Fixed = FAM.getResult<LoopAnalysis>(Version);
  const LoopInfo &Free = FAM.getResult<LoopAnalysis>(Agnostic);
  SmallVector<double> New = vectorLoops(Fixed, VScale);
  SmallVector<double> Old = vectorLoops(Free, VScale);
  if (Old.empty() && !New.empty())
    return true;
  // Loops of a few vectors are unrolled even when the length is unknown.
  if (Old.empty())
    return reachableSize(Version, VScale) + DispatchSize <
           WorthKeeping * reachableSize(Agnostic, VScale);

  double NewWork = 0, OldWork = 0;
  for (auto [NewLoop, OldLoop] : zip(New, Old)) {
    NewWork += NewLoop;
    OldWork += OldLoop;
  }
  // A loop or a tail has gone, or the loops are clearly leaner.
  if (Fixed.getLoopsInPreorder().size() < Free.getLoopsInPreorder().size())
    return NewWork <= OldWork;
  return NewWork < WorthKeeping * OldWork;
}

} // namespace svefold
