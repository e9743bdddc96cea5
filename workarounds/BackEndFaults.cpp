#include "workarounds/BackEndFaults.h"
#include "intrinsics/Evaluate.h"
#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Predicates.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace svefold {

/// Whether \p P may be selected as `ptrue p.b`, with any pattern.
static bool mayBeBytePTrue(Value *P) {
  P = withoutCasts(P);
  if (lanesPerGranule(P->getType()) != 16)
    return false;
  auto *Call = dyn_cast<IntrinsicInst>(P);
  return isa<Constant>(P) ||
         (Call && Call->arg_size() &&
          isa<ConstantInt>(Call->getArgOperand(Call->arg_size() - 1)));
}

/// A test of a byte `ptrue` or a `pfirst` gives way to the flags that those
/// set, which ignore the test's mask.
static void keepTestMask(const Operation &Test) {
  Value *Mask = Test.Operands[0], *Tested = Test.Operands[1];
  std::optional<Operation> First =
      matchOperation(withoutCasts(Tested), RowId::PFirst);
  if (First ? First->Operands[0] == Mask
            : !mayBeBytePTrue(Tested) ||
                  (isAllTrue(Mask) && !Test.is(RowId::PTestLast)))
    return;
  IRBuilder<> B(Test.Inst);
  Type *Ty = Mask->getType();
  Test.Inst->setOperand(1, buildOperation(B, {&row(RowId::PAnd),
                                              Ty,
                                              {Tested, Tested},
                                              Mask,
                                              Constant::getNullValue(Ty)}));
}

/// `cmpne(pg, sext(q), 0)` becomes `pg & q` after a widening to svbool_t has
/// relied on the compare to clear the bits between lanes.
static void uncompareMask(const Operation &Compare) {
  for (unsigned Side : {0, 1}) {
    std::optional<Operation> Mask =
        matchOperation(Compare.Operands[Side], RowId::Sel);
    if (!Mask || splatBits(Compare.Operands[!Side]) != 0U ||
        !splatBits(Mask->Operands[1]).value_or(0) ||
        splatBits(Mask->Operands[2]) != 0U)
      continue;
    IRBuilder<> B(Compare.Inst);
    Compare.Inst->replaceAllUsesWith(
        mergeLanes(B, Compare.Predicate, Mask->Operands[0], Compare.Inactive));
    Compare.Inst->eraseFromParent();
    return;
  }
}

void avoidBackEndFaults(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F))) {
    std::optional<Operation> Op =
        isa<CallInst>(I) ? matchOperation(&I) : std::nullopt;
    if (!Op)
      continue;
    if (Op->is(RowId::PTestAny) || Op->is(RowId::PTestFirst) ||
        Op->is(RowId::PTestLast))
      keepTestMask(*Op);
    else if (Op->is(RowId::CmpNe) || Op->is(RowId::CmpNeWide))
      uncompareMask(*Op);
  }
}

} // namespace svefold
