// FLAGS: -frounding-math
// x - 0 is not x when rounding downward: 0 - 0 is -0.
#include <arm_sve.h>
#include <fenv.h>

__attribute__((noinline)) svfloat32_t f(svfloat32_t v) {
  return svsub_x(svptrue_b32(), v, 0.f);
}
volatile float zero;

int main(void) {
  fesetround(FE_DOWNWARD);
  return !__builtin_signbit(svlasta(svpfalse(), f(svdup_f32(zero))));
}
