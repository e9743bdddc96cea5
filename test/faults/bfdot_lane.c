// FLAGS: -march=armv9-a+bf16
// The index of svbfdot_lane counts pairs of lanes, not lanes.
#include <arm_sve.h>
#include <stdio.h>

__attribute__((noinline)) svfloat32_t f(svfloat32_t acc, svbfloat16_t x) {
  // index 1 is the pair {2, 2}
  return svbfdot_lane(acc, x, svdupq_n_bf16(1, 1, 2, 2, 5, 5, 5, 5), 1);
}

int main(void) {
  float r = svlasta(svpfalse(), f(svdup_f32(0), svdup_n_bf16(1)));
  printf("%g\n", r);
  return r != 4;
}
