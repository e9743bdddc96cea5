#include "loops/VScaleMultiples.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/DemandedBits.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// `rdvl` reaches no further than this many bits of a factor.
static constexpr unsigned FactorBits = 10;

/// InstCombine clears the bits of a mask such as `-32 * vscale` that nothing
/// reads, and the factor then takes a `mov` and a `mul`. This sets them again.
static void restoreSigns(Function &F, DemandedBits &Demand) {
  SmallVector<std::pair<Instruction *, APInt>> Factors;
  SmallSetVector<Instruction *, 8> Affected;
  for (Instruction &I : instructions(F)) {
    const APInt *Factor;
    if (!match(&I, m_Mul(m_VScale(), m_APInt(Factor))) ||
        Factor->isSignedIntN(FactorBits))
      continue;
    unsigned Read = Demand.getDemandedBits(&I).getActiveBits();
    if (!Read || !Factor->trunc(Read).isSignedIntN(FactorBits))
      continue;
    Factors.emplace_back(&I, Factor->trunc(Read).sext(Factor->getBitWidth()));
    Affected.insert(&I);
  }
  // Flags may speak of the bits that change.
  for (size_t Next = 0; Next < Affected.size(); ++Next)
    if (Instruction *I = Affected[Next]; I->getType()->isIntOrIntVectorTy() &&
                                         !Demand.getDemandedBits(I).isAllOnes())
      for (User *U : I->users())
        Affected.insert(cast<Instruction>(U));
  for (Instruction *I : Affected)
    I->dropPoisonGeneratingAnnotations();
  for (auto &[I, Factor] : Factors)
    I->setOperand(1, ConstantInt::get(I->getType(), Factor));
}

/// Instruction selection sees one block at a time. Machine CSE merges the
/// copies again.
static void localise(Function &F) {
  auto IsMultiple = [](Value *V) {
    return match(V, m_CombineOr(m_Shl(m_VScale(), m_ConstantInt()),
                                m_Mul(m_VScale(), m_ConstantInt())));
  };
  auto CopyOperand = [](Instruction &I, unsigned Index) {
    Instruction *Copy = cast<Instruction>(I.getOperand(Index))->clone();
    Copy->insertBefore(I.getIterator());
    Copy->setDebugLoc(I.getDebugLoc());
    I.setOperand(Index, Copy);
    return Copy;
  };
  auto IsElsewhere = [](Instruction &I, unsigned Index) {
    auto *Operand = dyn_cast<Instruction>(I.getOperand(Index));
    return Operand && Operand->getParent() != I.getParent();
  };
  for (Instruction &I : instructions(F)) {
    if (IsMultiple(&I) && IsElsewhere(I, 0))
      CopyOperand(I, 0);
    else if (match(&I, m_Neg(m_Value())) && IsMultiple(I.getOperand(1)) &&
             IsElsewhere(I, 1))
      CopyOperand(*CopyOperand(I, 1), 0);
  }
}

void simplifyVScaleMultiples(Function &F, FunctionAnalysisManager &AM) {
  DemandedBits Demand(F, AM.getResult<AssumptionAnalysis>(F),
                      AM.getResult<DominatorTreeAnalysis>(F));
  restoreSigns(F, Demand);
  localise(F);
}

} // namespace svefold
