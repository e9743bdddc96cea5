// Predicate logic, tests and counts, by truth table.

#include "combine/Folds.h"
#include "combine/folds/PredicateCone.h"
#include "intrinsics/Evaluate.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;
using namespace llvm::PatternMatch;

namespace svefold {

/// Generic logic is left to InstCombine until the select stage.
template <Value *(Cone::*Rebuild)()> static Value *rebuiltIfCall(Site &At) {
  bool IsCall = At.Op && (At.Op->IsCall || lanesPerGranule(At.Op->Ty) == 16);
  return IsCall ? rebuilt<Rebuild>(At) : nullptr;
}

static Value *blendInverted(Site &At) {
  if (!At.is(RowId::Sel) || !isa<SelectInst>(At.Inst))
    return nullptr;
  Cone Choice(At);
  if (!Choice.analyse(At.Op->Operands[0]))
    return nullptr;
  Value *Inverse = Choice.asComplement();
  return Inverse ? At.B.CreateSelect(Inverse, At.Op->Operands[2],
                                     At.Op->Operands[1])
                 : nullptr;
}

static bool isTest(const Site &At) {
  return At.is(RowId::PTestAny) || At.is(RowId::PTestFirst) ||
         At.is(RowId::PTestLast);
}

static Value *testDecided(Site &At) {
  if (!isTest(At) && !At.is(RowId::CntP))
    return nullptr;
  Value *Mask = At.Op->Operands[0], *Tested = At.Op->Operands[1];
  if (areDisjoint(Mask, Tested))
    return Constant::getNullValue(At.Op->Ty);
  if (isTest(At) && isAllTrue(Mask) && isAllTrue(Tested))
    return At.B.getTrue();
  if (isTest(At) && !At.is(RowId::PTestAny) && isSubset(Mask, Tested))
    return At.build(RowId::PTestAny, At.Op->Ty, {Mask, Mask});
  return nullptr;
}

static Value *testAbsorbsLogic(Site &At) {
  if (!At.Op || !At.Op->Kind->Conjoins)
    return nullptr;
  Cone Both(At);
  if (!Both.analyse(At.Op->Operands))
    return nullptr;
  // A test under a `ptrue` often needs no instruction, so that is no saving.
  auto Pair = Both.asPair(At.is(RowId::CntP) ? 1 : Cone::InstructionWeight);
  return Pair
             ? At.build(At.Op->Kind->Id, At.Op->Ty, {Pair->first, Pair->second})
             : nullptr;
}

static Value *countIsZero(Site &At) {
  CmpPredicate Test;
  Value *Count;
  if (!match(&At.Inst, m_ICmp(Test, m_OneUse(m_Value(Count)), m_Zero())) ||
      !ICmpInst::isEquality(Test))
    return nullptr;
  std::optional<Operation> Op = matchOperation(Count, RowId::CntP);
  if (!Op)
    return nullptr;
  // The compare that made the predicate sets the flags if the masks are the
  // same.
  Value *Mask = Op->Operands[0];
  if (std::optional<Comparison> C = matchComparison(Op->Operands[1]);
      C && Mask == Op->Operands[1])
    Mask = C->Predicate ? C->Predicate
                        : Constant::getAllOnesValue(Mask->getType());
  Value *Any =
      At.build(RowId::PTestAny, At.Inst.getType(), {Mask, Op->Operands[1]});
  return Test == ICmpInst::ICMP_NE ? Any : At.B.CreateNot(Any);
}

ArrayRef<Fold> predicateFolds() {
  static const Fold Folds[] = {
      {{"predicate_redundant", "predicate",
        "predicate logic -> a constant or a part with the same truth table"},
       rebuilt<&Cone::asPart>,
       Stage::Combine,
       "total"},
      {{"predicate_range", "predicate",
        "compares of x with constants -> one range check"},
       rebuiltIfCall<&Cone::asRange>},
      {{"predicate_one_compare", "predicate",
        "logic on compares -> one inverted, merged or governed compare"},
       rebuiltIfCall<&Cone::asCompare>},
      {{"predicate_one_logic", "predicate",
        "predicate logic -> one instruction"},
       rebuiltIfCall<&Cone::asLogic>},
      {{"select_inverted", "predicate", "sel(not p, x, y) -> sel(p, y, x)"},
       blendInverted},
      {{"test_decided", "predicate",
        "ptest or cntp -> a constant, or a test for any lane"},
       testDecided},
      {{"test_absorbs_logic", "predicate",
        "ptest_any or cntp(all, p & q) -> the same of (p, q)"},
       testAbsorbsLogic,
       Stage::Combine,
       "conjoins"},
      {{"count_is_zero", "predicate", "cntp(g, p) != 0 -> ptest_any(g, p)"},
       countIsZero},
  };
  return Folds;
}

} // namespace svefold
