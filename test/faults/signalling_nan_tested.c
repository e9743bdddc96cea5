// Code that tests for NaNs catches signalling ones, which fmaxnm does not.
#include <arm_sve.h>

__attribute__((noinline)) svfloat32_t at_least(svfloat32_t x, svfloat32_t y) {
  svbool_t all = svptrue_b32();
  return svmaxnm_x(all, svdup_f32_m(x, svcmpuo(all, x, x), __builtin_nanf("")),
                   y);
}

__attribute__((noinline)) svfloat32_t at_least_two(svfloat32_t x) {
  svbool_t all = svptrue_b32();
  return svmax_x(all, svdup_f32_m(x, svcmpuo(all, x, x), 2), 2);
}

volatile uint32_t signalling = 0x7f8007a2;

int main(void) {
  svfloat32_t x = svreinterpret_f32(svdup_u32(signalling));
  return svlastb(svptrue_b32(), at_least(x, svdup_f32(3))) != 3 ||
         svlastb(svptrue_b32(), at_least_two(x)) != 2;
}
