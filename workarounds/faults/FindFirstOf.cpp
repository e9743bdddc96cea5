// The vector loop that LLVM makes of a search for any of several bytes stops at
// the first group of 16 needles that has a hit, though a later group may have
// an earlier one. It is made to try every group.
//
// Needed by: LLVM 22.1 (upstream issue 179187)
// Reproducers: versions_first_of.c

#include "workarounds/Workaround.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// The block that matches needles, if a vector loop was just put beside \p L.
static BasicBlock *needleLoopBeside(Loop &L) {
  BasicBlock *Preheader = L.isInnermost() ? nullptr : L.getLoopPreheader();
  BasicBlock *Choice = Preheader ? Preheader->getSinglePredecessor() : nullptr,
             *Search;
  return Choice && match(Choice->getTerminator(),
                         m_Br(m_Value(), m_SpecificBB(Preheader),
                              m_BasicBlock(Search)))
             ? Search->getSingleSuccessor()
             : nullptr;
}

namespace {
struct FindFirstOf final : Workaround {
  void afterLoopIdioms(Loop &L) const override {
    BasicBlock *Needles = needleLoopBeside(L), *Found, *Latch;
    Instruction *AnyHit, *Hits, *More, *Next;
    if (!Needles ||
        !match(Needles->getTerminator(),
               m_Br(m_Instruction(AnyHit), m_BasicBlock(Found),
                    m_BasicBlock(Latch))) ||
        !match(AnyHit,
               m_Intrinsic<Intrinsic::vector_reduce_or>(m_Instruction(Hits))) ||
        !match(Hits, m_Intrinsic<Intrinsic::experimental_vector_match>()) ||
        !match(
            Latch->getTerminator(),
            m_Br(m_Instruction(More), m_SpecificBB(Needles), m_BasicBlock())) ||
        !match(More, m_SpecificICmp(CmpInst::ICMP_ULT, m_Instruction(Next),
                                    m_Value())))
      return;
    assert(Next->getParent() == Latch && Latch->size() == 3 &&
           "the latch only steps and compares");
    IRBuilder<> B(Needles, Needles->begin());
    PHINode *Earlier = B.CreatePHI(Hits->getType(), 2);
    B.SetInsertPoint(AnyHit);
    Value *All = B.CreateOr(Earlier, Hits);
    Hits->replaceUsesWithIf(All, [&](Use &U) { return U.getUser() != All; });
    for (BasicBlock *From : predecessors(Needles))
      Earlier->addIncoming(
          From == Latch ? All : Constant::getNullValue(Hits->getType()), From);

    Instruction *Branch = Needles->getTerminator();
    Next->moveBefore(Branch->getIterator());
    More->moveBefore(Branch->getIterator());
    B.SetInsertPoint(Branch);
    Branch->setOperand(0, B.CreateAnd(AnyHit, B.CreateNot(More)));
  }
};
} // namespace

SVEFOLD_WORKAROUND(FindFirstOf);

} // namespace svefold
