#include <arm_sve.h>
#include <gtest/gtest.h>

svint32_t numbers();

TEST(Lanes, AreNumbered) {
  std::cout << svcntw() << " lanes\n";
  EXPECT_EQ(svlastb(svptrue_b32(), numbers()), int(svcntw()));
  EXPECT_EQ(uint8_t(svmaxv(svptrue_b32(), numbers())), uint8_t(svcntw()));
  EXPECT_FLOAT_EQ(svaddv(svptrue_b32(), svdup_f32(0.5f)), svcntw() / 2);
}
