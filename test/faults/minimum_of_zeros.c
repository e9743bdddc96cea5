// FLAGS: -mllvm -svefold-lower=all
// A select of the smaller value gives +0 for -0, as -0 is not below it.
#include <arm_sve.h>

__attribute__((noinline)) svfloat64_t negativePart(svfloat64_t x) {
  return svsel(svcmplt(svptrue_b64(), x, 0), x, svdup_f64(0));
}

int main(void) {
  volatile double zero = -0.0;
  svfloat64_t part = negativePart(svdup_f64(zero));
  return svorv(svptrue_b64(), svreinterpret_u64(part)) != 0;
}
