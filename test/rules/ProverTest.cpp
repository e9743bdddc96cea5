// The prover rejects wrong rules and rows.

#include "tools/prover/Prove.h"
#include "tools/prover/Solver.h"
#include "llvm/IR/FMF.h"
#include <gtest/gtest.h>

using namespace llvm;

namespace svefold {
namespace {

#include "test/rules/WrongRules.inc"

/// The flag that \p R lacks, if that is what is wrong with it.
StringRef lackedFlag(const Rule &R) {
  return R.Info.Name.split("_without_").second;
}

bool hasCounterexample(const Rule &R) {
  return !R.Info.Name.starts_with("never_") && lackedFlag(R).empty();
}

TEST(Prover, RejectsEachWrongRule) {
  LLVMContext Context;
  for (const Rule &R : Rules) {
    Verdict V = prove(subjectOf(R, Context));
    EXPECT_EQ(V.Result, Status::Wrong) << R.Info.Name.str();
    EXPECT_TRUE(StringRef(V.Detail).trim().ends_with(lackedFlag(R)))
        << R.Info.Name.str() << ": " << V.Detail;
    EXPECT_EQ(StringRef(V.Detail).starts_with("counterexample"),
              hasCounterexample(R))
        << R.Info.Name.str() << ": " << V.Detail;
  }
}

TEST(Prover, PrintsTheCounterexample) {
  LLVMContext Context;
  EXPECT_EQ(prove(subjectOf(Rules[0], Context)).Detail,
            "counterexample at i32:\n  $x = 0\n  before = 0\n  after = 1\n");
}

/// Quick tests refute most wrong rules before the solver sees them, so it is
/// asked directly too.
TEST(Prover, SolverProvesNoWrongRule) {
  LLVMContext Context;
  for (const Rule &R : Rules) {
    if (!hasCounterexample(R))
      continue;
    Solver S;
    EXPECT_TRUE(any_of(subjectOf(R, Context).Claims, [&](const Claim &C) {
      return S.refute(C, C.isLaneWise() ? 0 : 2) != z3::unsat;
    })) << R.Info.Name.str();
  }
}

/// The properties of \p R that the prover rejects.
std::string rejected(const Row &R) {
  LLVMContext Context;
  std::string Names;
  for (const Subject &S : subjectsOf(R, Context))
    if (prove(S).Result == Status::Wrong)
      Names += S.Name;
  return Names;
}

TEST(Prover, RejectsWrongRows) {
  Row Unguarded = row(RowId::UDiv), Partial = row(RowId::Lsl),
      Swapped = row(RowId::Sub), Mismatched = row(RowId::SMax);
  Unguarded.LowerIf = nullptr;
  Partial.Meaning = Partial.Generic;
  Swapped.Commutes = true;
  Mismatched.Generic = row(RowId::UMax).Generic;
  EXPECT_EQ(rejected(Unguarded), "UDiv.generic");
  EXPECT_EQ(rejected(Partial), "Lsl.total");
  EXPECT_EQ(rejected(Swapped), "Sub.commutes");
  EXPECT_EQ(rejected(Mismatched), "SMax.generic");
}

} // namespace
} // namespace svefold
