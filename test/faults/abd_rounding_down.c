// FLAGS: -frounding-math
// Rounding downward, |1 - tiny| is below 1, and |tiny - 1| is 1.
#include <arm_sve.h>
#include <fenv.h>

__attribute__((noinline)) svfloat32_t f(svbool_t pg, svfloat32_t tiny,
                                        svfloat32_t one) {
  return svabd_x(pg, one, tiny);
}

int main(void) {
  fesetround(FE_DOWNWARD);
  return !(svlasta(svpfalse(),
                   f(svptrue_b32(), svdup_f32(1e-10f), svdup_f32(1))) < 1);
}
