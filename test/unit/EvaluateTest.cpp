#include "intrinsics/Evaluate.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace svefold;

namespace {

constexpr Lane Poison;

struct Evaluate : testing::Test {
  LLVMContext Context;

  /// The meaning of \p Id at the type \p Principal.
  std::optional<LaneValues> run(RowId Id, MVT Principal,
                                ArrayRef<LaneValues> Operands,
                                unsigned VScale = 1) {
    Type *T = typeOf(Principal, Context);
    StringRef Shape = row(Id).shape();
    SmallVector<Type *> Types;
    for (char Letter : Shape.drop_front())
      Types.push_back(shapeType(Letter, T));
    return evaluate(
        Program::forTerm(*row(Id).Meaning, shapeType(Shape.front(), T), Types),
        Operands, VScale);
  }

  Lane primitiveOf(Prim Op, uint64_t A, uint64_t B) {
    Program P;
    Type *Byte = Type::getInt8Ty(Context);
    P.Result = P.apply(Op, Byte, {P.literal(Byte, A), P.literal(Byte, B)});
    return evaluate(P, {}, 1).value_or(LaneValues{0}).front();
  }
};

TEST_F(Evaluate, PrimitivesArePoisonWhereLLVMIsUndefined) {
  EXPECT_EQ(primitiveOf(Prim::P_shl, 1, 7), 128U);
  EXPECT_EQ(primitiveOf(Prim::P_shl, 1, 8), Poison);
  EXPECT_EQ(primitiveOf(Prim::P_udiv, 1, 0), Poison);
  EXPECT_EQ(primitiveOf(Prim::P_sdiv, 0x80, 0xff), Poison);
}

TEST_F(Evaluate, RowsAreTotal) {
  EXPECT_EQ(run(RowId::SDiv, MVT::nxv4i32,
                {{7, 0x80000000, 7, 0xfffffff9}, {0, 0xffffffff, 2, 2}}),
            (LaneValues{0, 0x80000000, 3, 0xfffffffd}));
  EXPECT_EQ(run(RowId::Lsl, MVT::nxv2i64, {{1}, {63, 64}}),
            (LaneValues{1ULL << 63, 0}));
  EXPECT_EQ(run(RowId::Tbl, MVT::nxv2i64, {{5, 6}, {1, 2}}),
            (LaneValues{6, 0}));
}

TEST_F(Evaluate, PoisonReachesOnlyTheLanesThatReadIt) {
  EXPECT_EQ(run(RowId::Add, MVT::nxv2i64, {{1, Poison}, {2}}),
            (LaneValues{3, Poison}));
  EXPECT_EQ(run(RowId::Zip1, MVT::nxv2i64, {{1, Poison}, {2, Poison}}),
            (LaneValues{1, 2}));
  EXPECT_EQ(run(RowId::UAddV, MVT::nxv2i64, {{1, 0}, {4, Poison}}),
            LaneValues{4});
  EXPECT_EQ(run(RowId::UAddV, MVT::nxv2i64, {{1, 1}, {4, Poison}}),
            LaneValues{Poison});
}

TEST_F(Evaluate, SplatsStayOneLaneAndCountsFollowTheLength) {
  EXPECT_EQ(run(RowId::Zip1, MVT::nxv16i8, {{3}, {3}}, 16), LaneValues{3});
  EXPECT_EQ(run(RowId::UAddV, MVT::nxv16i8, {{1}, {255}}, 16),
            LaneValues{255 * 256});
  EXPECT_EQ(run(RowId::CntW, MVT::nxv4i32, {{31}}, 4), LaneValues{16});
}

TEST_F(Evaluate, FloatingPointSumsKeepTheirOrder) {
  // In half precision 2048 + 1 is 2048, but 2048 + 2 is exact.
  constexpr uint64_t One = 0x3c00, Large = 0x6800;
  const LaneValues Terms = {Large, 0, One, One, 0, 0, 0, 0};
  EXPECT_EQ(run(RowId::FAddV, MVT::nxv8f16, {{1}, Terms}),
            LaneValues{Large + 1});
  EXPECT_EQ(run(RowId::FAddA, MVT::nxv8f16, {{1}, {0}, Terms}),
            LaneValues{Large});
}

TEST_F(Evaluate, MemoryHasNoValue) {
  EXPECT_EQ(run(RowId::Ld1, MVT::nxv4i32, {{1}, {64}}), std::nullopt);
  EXPECT_EQ(run(RowId::GatherIndex, MVT::nxv2i64, {{1}, {64}, {0}}),
            std::nullopt);
}

} // namespace
