#include "lowering/multiversion/VersionGain.h"
#include "intrinsics/analysis/Cost.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

static constexpr unsigned DispatchSize = 4;
/// The most that a version may cost, as a part of the length-agnostic cost.
static constexpr double WorthKeeping = 0.9;

/// The value of \p V if only the vector length goes into it; else null.
static Constant *valueAt(Value *V, unsigned VScale, unsigned Depth = 4) {
  if (match(V, m_VScale()))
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

/// The blocks of \p F that can run at this length.
static SetVector<BasicBlock *> reachableAt(Function &F, unsigned VScale) {
  SetVector<BasicBlock *> Reached;
  Reached.insert(&F.getEntryBlock());
  for (size_t I = 0; I < Reached.size(); ++I) {
    auto *Branch = dyn_cast<BranchInst>(Reached[I]->getTerminator());
    Constant *Taken = Branch && Branch->isConditional()
                          ? valueAt(Branch->getCondition(), VScale)
                          : nullptr;
    if (Taken)
      Reached.insert(Branch->getSuccessor(Taken->isNullValue()));
    else
      Reached.insert_range(successors(Reached[I]));
  }
  return Reached;
}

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

namespace {

struct Work {
  uint64_t Operations = 0;
  uint64_t BytesAccessed = 0;
  bool HasVectors = false;

  void add(const Instruction &I, unsigned VScale) {
    // Addresses mostly fold into their access. A fixed-length vector is packed,
    // so narrowing or filling it takes instructions.
    bool Packs = isa<FixedVectorType>(I.getType()) &&
                 isa<TruncInst, InsertElementInst>(I);
    bool IsOffset = match(&I, m_Mul(m_VScale(), m_Constant()));
    if ((costsNothing(I) && !Packs) || isa<GetElementPtrInst>(I) || IsOffset ||
        match(&I, m_VScale()))
      return;
    uint64_t Bytes = vectorBytes(I, VScale);
    HasVectors |= Bytes != 0;
    Operations += std::max<uint64_t>(1, divideCeil(Bytes, 16 * VScale));
    if (!Bytes || !I.mayReadOrWriteMemory())
      return;
    BytesAccessed += Bytes;
    // A predicated access cannot pair with its neighbour.
    Operations += isa<CallInst>(I);
  }
};

/// What a function does at one length.
struct Profile {
  Profile(Function &F, unsigned VScale, FunctionAnalysisManager &FAM);

  Work Whole;
  size_t NumLoops;
  /// For each innermost vector loop, its operations for a byte of memory, which
  /// unrolling hardly changes. Leanest first.
  SmallVector<double> VectorLoops;
};

} // namespace

Profile::Profile(Function &F, unsigned VScale, FunctionAnalysisManager &FAM) {
  const LoopInfo &Loops = FAM.getResult<LoopAnalysis>(F);
  DenseMap<const Loop *, Work> InLoop;
  for (BasicBlock *Block : reachableAt(F, VScale))
    for (const Instruction &I : *Block) {
      Whole.add(I, VScale);
      if (const Loop *L = Loops.getLoopFor(Block))
        InLoop[L].add(I, VScale);
    }
  NumLoops = InLoop.size();
  for (const auto &[L, Body] : InLoop)
    if (L->isInnermost() && Body.HasVectors)
      VectorLoops.push_back(
          double(Body.Operations) /
          double(Body.BytesAccessed ? Body.BytesAccessed : 16 * VScale));
  sort(VectorLoops);
}

bool gainsOver(Function &Version, Function &Agnostic, unsigned VScale,
               FunctionAnalysisManager &FAM) {
  Profile New(Version, VScale, FAM), Old(Agnostic, VScale, FAM);
  if (Old.VectorLoops.empty() && !New.VectorLoops.empty())
    return true;
  // Loops of a few vectors are unrolled even when the length is unknown.
  if (Old.VectorLoops.empty())
    return double(New.Whole.Operations + DispatchSize) <
           WorthKeeping * double(Old.Whole.Operations);

  if (New.NumLoops < Old.NumLoops)
    return New.Whole.HasVectors;
  double NewCost = 0, OldCost = 0;
  for (auto [NewLoop, OldLoop] : zip(New.VectorLoops, Old.VectorLoops)) {
    NewCost += NewLoop;
    OldCost += OldLoop;
  }
  return NewCost < WorthKeeping * OldCost;
}

} // namespace svefold
