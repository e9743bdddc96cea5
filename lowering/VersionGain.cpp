#include "lowering/VersionGain.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace svefold {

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

bool gainsOver(Function &Version, Function &Agnostic, unsigned VScale,
               FunctionAnalysisManager &FAM) {
  const LoopInfo &Fixed = FAM.getResult<LoopAnalysis>(Version);
  const LoopInfo &Free = FAM.getResult<LoopAnalysis>(Agnostic);
  SmallVector<double> New = vectorLoops(Fixed, VScale);
  SmallVector<double> Old = vectorLoops(Free, VScale);
  if (Old.empty())
    return !New.empty();

  double NewWork = 0, OldWork = 0;
  for (auto [NewLoop, OldLoop] : zip(New, Old)) {
    NewWork += NewLoop;
    OldWork += OldLoop;
  }
  // A loop or a tail has gone, or the loops are clearly leaner.
  if (Fixed.getLoopsInPreorder().size() < Free.getLoopsInPreorder().size())
    return NewWork <= OldWork;
  return NewWork < 0.9 * OldWork;
}

} // namespace svefold
