#include "loops/Reloads.h"
#include "intrinsics/analysis/Access.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/LoopIterator.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace svefold {

static constexpr unsigned MaxLoads = 12, MaxStores = 8, MaxAddressDepth = 8;
static constexpr unsigned MaxExits = 2, MaxCases = 20;

class Reloads::Hoister {
public:
  Hoister(Reloads &Result, Loop &L, const DominatorTree &DT)
      : Result(Result), L(L), DT(DT),
        B(L.getHeader()->getContext(), ConstantFolder(),
          IRBuilderCallbackInserter(
              [&Result](Instruction *I) { Result.Added.push_back(I); })) {
    B.SetInsertPoint(L.getLoopPreheader()->getTerminator());
  }

  /// False if a store rules out the whole loop.
  bool visit(Instruction &I);
  void redirect();

private:
  Value *copyOf(Value *V) const {
    return L.isLoopInvariant(V) ? V : Copies.lookup(V);
  }
  bool alwaysRuns(const Instruction &I);
  bool ruleOutExit(Instruction &Exit);
  Value *inFirstIteration(Value *V, unsigned Depth);
  bool makeSure(Value *Address);

  Reloads &Result;
  Loop &L;
  const DominatorTree &DT;
  IRBuilder<ConstantFolder, IRBuilderCallbackInserter> B;
  MapVector<Value *, Value *> Copies;
  SmallVector<Access, 2> Stores;
  /// Copies of loads that come after stores, with how many of those.
  SmallDenseMap<Value *, unsigned> Doubtful;
  SmallPtrSet<Instruction *, 2> RuledOut;
};

/// Tests that the first iteration does not leave by \p Exit, if its condition
/// is itself reloaded: the `default` of a `switch` on a member, say.
bool Reloads::Hoister::ruleOutExit(Instruction &Exit) {
  if (RuledOut.contains(&Exit))
    return true;
  Value *Condition =
      isa<BranchInst, SwitchInst>(Exit) ? copyOf(Exit.getOperand(0)) : nullptr;
  if (!Condition || Exit.getNumSuccessors() > MaxCases ||
      RuledOut.size() == MaxExits || !makeSure(Condition))
    return false;
  bool FirstStays = L.contains(Exit.getSuccessor(0));
  Value *TakesFirst = Condition;
  if (auto *Switch = dyn_cast<SwitchInst>(&Exit)) {
    // The first successor is the default, and any case on its side is as good.
    TakesFirst = B.getTrue();
    for (auto Case : Switch->cases())
      if (L.contains(Case.getCaseSuccessor()) != FirstStays)
        TakesFirst = B.CreateAnd(
            TakesFirst, B.CreateICmpNE(Condition, Case.getCaseValue()));
  }
  Result.Hazards.push_back(cast<Instruction>(
      B.CreateFreeze(FirstStays ? B.CreateNot(TakesFirst) : TakesFirst)));
  RuledOut.insert(&Exit);
  return true;
}

/// In the first iteration, and if no hazard is true.
bool Reloads::Hoister::alwaysRuns(const Instruction &I) {
  SmallVector<BasicBlock *> Exiting;
  L.getExitingBlocks(Exiting);
  return DT.dominates(I.getParent(), L.getLoopLatch()) &&
         all_of(Exiting, [&](BasicBlock *Block) {
           return DT.dominates(I.getParent(), Block) ||
                  ruleOutExit(*Block->getTerminator());
         });
}

/// Null if that takes more than arithmetic.
Value *Reloads::Hoister::inFirstIteration(Value *V, unsigned Depth) {
  if (Value *Known = copyOf(V))
    return makeSure(Known) ? Known : nullptr;
  auto *I = cast<Instruction>(V);
  if (isa<PHINode>(I) && I->getParent() == L.getHeader())
    return cast<PHINode>(I)->getIncomingValueForBlock(L.getLoopPreheader());
  if (!Depth || !isa<CastInst, BinaryOperator, GetElementPtrInst>(I) ||
      I->isIntDivRem())
    return nullptr;
  SmallVector<Value *, 4> Operands;
  for (Value *Operand : I->operands())
    if (!Operands.emplace_back(inFirstIteration(Operand, Depth - 1)))
      return nullptr;
  Instruction *Clone = I->clone();
  copy(Operands, Clone->op_begin());
  Clone->dropPoisonGeneratingFlags();
  return B.Insert(Clone);
}

/// Tests that the loads from which \p Address comes gave what they give in the
/// first iteration, so that it is safe to follow.
bool Reloads::Hoister::makeSure(Value *Address) {
  SmallSetVector<Value *, 8> Sources;
  Sources.insert(Address);
  for (size_t Next = 0; Next < Sources.size(); ++Next) {
    auto *Load = dyn_cast<LoadInst>(Sources[Next]);
    if (!Load && is_contained(Result.Added, Sources[Next]))
      Sources.insert_range(cast<Instruction>(Sources[Next])->operand_values());
    for (const Access &Store :
         ArrayRef(Stores).take_front(Doubtful.lookup(Load))) {
      Value *Written = inFirstIteration(Store.Pointer, MaxAddressDepth);
      if (!Written)
        return false;
      // They overlap if the load's last byte is not far past the store's first.
      const DataLayout &Layout = Load->getDataLayout();
      Type *Ty = B.getInt64Ty();
      Value *Reach =
          B.CreateTypeSize(Ty, Layout.getTypeStoreSize(Load->getType()));
      Reach = B.CreateSub(Reach, B.getInt64(1));
      Value *Last =
          B.CreateAdd(B.CreatePtrToInt(Load->getPointerOperand(), Ty), Reach);
      Value *Distance = B.CreateSub(Last, B.CreatePtrToInt(Written, Ty));
      Value *Size =
          B.CreateTypeSize(Ty, Layout.getTypeStoreSize(Store.Ty) * Store.Parts);
      Result.Hazards.push_back(cast<Instruction>(
          B.CreateFreeze(B.CreateICmpULT(Distance, B.CreateAdd(Size, Reach)))));
    }
    Doubtful.erase(Load);
  }
  return true;
}

bool Reloads::Hoister::visit(Instruction &I) {
  if (I.mayHaveSideEffects() && !isAssumeLikeIntrinsic(&I)) {
    std::optional<Access> Store = matchAccess(&I);
    if (!Store || Store->Shape == Access::Indexed || Stores.size() == MaxStores)
      return false;
    Stores.push_back(*Store);
    return true;
  }
  if (!all_of(I.operands(), [&](Value *V) { return copyOf(V); }))
    return true;
  auto *Load = dyn_cast<LoadInst>(&I);
  if (Load
          ? Load->getPointerAddressSpace() || Result.Loads.size() == MaxLoads ||
                !alwaysRuns(I) || !makeSure(copyOf(Load->getPointerOperand()))
          : !isa<CastInst, BinaryOperator, CmpInst, GetElementPtrInst>(I) ||
                I.isIntDivRem() || I.getType()->isVectorTy() ||
                L.hasLoopInvariantOperands(&I))
    return true;
  Instruction *Clone = I.clone();
  for (Use &Operand : Clone->operands())
    Operand = copyOf(Operand);
  Clone->dropUnknownNonDebugMetadata();
  Copies[&I] = B.Insert(Clone);
  if (Load) {
    Result.Loads.push_back(cast<LoadInst>(Clone));
    Doubtful[Clone] = Stores.size();
  }
  return true;
}

void Reloads::Hoister::redirect() {
  for (auto [Original, Copy] : Copies)
    for (Use &Read : make_early_inc_range(Original->uses()))
      if (L.contains(cast<Instruction>(Read.getUser()))) {
        Result.Redirected.emplace_back(&Read, Original);
        Read = Copy;
      }
}

Reloads::Reloads(Loop &L, const DominatorTree &DT, LoopInfo &LI) {
  assert(L.isInnermost() && L.isLoopSimplifyForm() && "loop is not simple");
  Hoister Work(*this, L, DT);
  LoopBlocksRPO Order(&L);
  Order.perform(&LI);
  for (BasicBlock *Block : Order)
    for (Instruction &I : *Block)
      if (!Work.visit(I)) {
        abandon();
        return;
      }
  Work.redirect();
}

void Reloads::restore() {
  for (auto [Read, Original] : Redirected)
    Read->set(Original);
  Redirected.clear();
}

void Reloads::abandon() {
  restore();
  for (Instruction *I : reverse(Added))
    I->eraseFromParent();
  *this = {};
}

} // namespace svefold
