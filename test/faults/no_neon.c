// FLAGS: -march=armv9-a+nosimd
// COMPILE-ONLY
// Without Neon the back end cannot select a fixed-length vector of constants.
#include <arm_sve.h>

svuint32_t f(void) {
  static const uint32_t k[4] = {0, 1, 2, 3};
  return svld1rq(svptrue_b32(), k);
}
