#include "intrinsics/analysis/Stretch.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace svefold {

bool Stretch::add(BasicBlock::iterator Begin, BasicBlock::iterator End) {
  for (Instruction &I : make_range(Begin, End)) {
    if (!Budget--)
      return false;
    DeclaresScopes |= isa<NoAliasScopeDeclInst>(I);
    if (I.mayReadOrWriteMemory())
      Accesses.push_back(&I);
  }
  return true;
}

/// Peels off the blocks that nothing left leads to; a cycle is what remains.
bool Stretch::findCycle() const {
  SmallDenseMap<BasicBlock *, unsigned> Entries;
  SmallVector<BasicBlock *, 8> Peeled;
  for (BasicBlock *Block : Blocks)
    if (!(Entries[Block] = count_if(predecessors(Block), [&](BasicBlock *B) {
            return Blocks.contains(B);
          })))
      Peeled.push_back(Block);
  for (size_t Next = 0; Next < Peeled.size(); ++Next)
    for (BasicBlock *After : successors(Peeled[Next]))
      if (Blocks.contains(After) && !--Entries[After])
        Peeled.push_back(After);
  return Peeled.size() < Blocks.size();
}

std::optional<Stretch> Stretch::between(Instruction &From, Instruction &To,
                                        const DominatorTree &Dominators,
                                        unsigned Limit) {
  Stretch S;
  S.Budget = Limit;
  BasicBlock *First = From.getParent(), *Last = To.getParent();
  auto After = std::next(From.getIterator());
  if (First == Last)
    return S.add(After, To.getIterator()) ? std::optional(S) : std::nullopt;
  if (!S.add(After, First->end()) || !S.add(Last->begin(), To.getIterator()))
    return std::nullopt;

  bool Forwards = !Dominators.dominates(First, Last);
  auto Follow = [&](BasicBlock *Block) {
    if (Forwards) {
      assert(Block->getUniqueSuccessor() &&
             "nothing leads from one to the other");
      if (Block->getUniqueSuccessor() != Last)
        S.Blocks.insert(Block->getUniqueSuccessor());
      return;
    }
    for (BasicBlock *Before : predecessors(Block))
      if (Before != First)
        S.Blocks.insert(Before);
  };
  Follow(Forwards ? First : Last);
  for (size_t Next = 0; Next < S.Blocks.size(); ++Next) {
    BasicBlock *Block = S.Blocks[Next];
    if (!S.add(Block->begin(), Block->end()))
      return std::nullopt;
    Follow(Block);
  }
  S.Cyclic = S.findCycle();
  return S;
}

bool Stretch::mayRecompute(const Value *V) const {
  const auto *I = dyn_cast<Instruction>(V);
  return Cyclic && I &&
         Blocks.contains(const_cast<BasicBlock *>(I->getParent()));
}

} // namespace svefold
