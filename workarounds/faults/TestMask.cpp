// The back end lets a test of a byte `ptrue` or a `pfirst` give way to the
// flags that those set, which ignore the test's mask.
//
// Needed by: LLVM 22.1
// Reproducers: test_of_ptrue.c test_of_pfirst.c

#include "intrinsics/Operation.h"
#include "intrinsics/analysis/Predicates.h"
#include "workarounds/Workaround.h"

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

namespace {
struct TestMask final : Workaround {
  void close(Function &F) const override {
    for (Instruction &I : instructions(F))
      if (calls(&I, RowId::PTestAny) || calls(&I, RowId::PTestFirst) ||
          calls(&I, RowId::PTestLast))
        if (std::optional<Operation> Test = matchOperation(&I))
          keepTestMask(*Test);
  }
};
} // namespace

SVEFOLD_WORKAROUND(TestMask);

} // namespace svefold
