#include "intrinsics/Evaluate.h"
#include "llvm/IR/IntrinsicsAArch64.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace svefold;

namespace {

struct CallProgram : testing::Test {
  LLVMContext Context;

  /// A call of \p Callee at its last, and so widest, type.
  Program of(Intrinsic::ID Callee) {
    const Form &F = *formOf(Callee);
    return Program::forCall(F, F.signatures(Context).back());
  }
};

TEST_F(CallProgram, EachFormHasItsOwnInactiveLanes) {
  const LaneValues Args[] = {{1, 0}, {10, 20}, {1, 2}};
  EXPECT_EQ(evaluate(of(Intrinsic::aarch64_sve_sub), Args, 1),
            (LaneValues{9, 20}));
  EXPECT_EQ(evaluate(of(Intrinsic::aarch64_sve_sub_u), Args, 1),
            (LaneValues{9, 18}));
  EXPECT_EQ(evaluate(of(Intrinsic::aarch64_sve_subr), Args, 1),
            (LaneValues{-9ULL, 20}));
  EXPECT_EQ(evaluate(of(Intrinsic::aarch64_sve_cmphi), Args, 1),
            (LaneValues{1, 0}));
}

TEST_F(CallProgram, ANarrowingConvertMergesWholeContainers) {
  constexpr uint64_t DoubleOne = 0x3ff0000000000000, FloatOne = 0x3f800000;
  const LaneValues Args[] = {{5, 6, 7, 8}, {1, 0}, {DoubleOne}};
  EXPECT_EQ(evaluate(of(Intrinsic::aarch64_sve_fcvt_f32f64), Args, 1),
            (LaneValues{FloatOne, 0, 7, 8}));
  EXPECT_EQ(evaluate(of(Intrinsic::aarch64_sve_fcvtnt_f32f64), Args, 1),
            (LaneValues{5, FloatOne, 7, 8}));
}

TEST_F(CallProgram, StepsReadEarlierOnesAndAreAtMost64BitsWide) {
  for (const Row &R : rows())
    for (const Form &F : R.Forms) {
      Program P = of(F.Callee);
      unsigned Accesses = 0;
      for (auto [Index, S] : enumerate(P.Steps)) {
        EXPECT_LE(S.Ty->getScalarSizeInBits(), 64U) << R.Name.str();
        for (unsigned Arg : S.Args)
          EXPECT_LT(Arg, Index) << R.Name.str();
        Accesses += S.Kind == Step::Apply &&
                    (S.Op == Prim::P_load || S.Op == Prim::P_store);
      }
      EXPECT_EQ(Accesses, R.Effects == Effect::None ? 0U : 1U) << R.Name.str();
    }
}

} // namespace
