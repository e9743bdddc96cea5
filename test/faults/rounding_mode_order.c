// FLAGS: -frounding-math
// The same sum differs between rounding modes, also where its terms are
// constants.
#include <arm_sve.h>
#include <fenv.h>

static float third(svfloat32_t x) {
  return svlasta(svpfalse(), svdiv_x(svptrue_b32(), x, 3.f));
}

__attribute__((noinline)) int differs(svfloat32_t x) {
  fesetround(FE_DOWNWARD);
  float low = third(x);
  fesetround(FE_UPWARD);
  return low < third(x);
}

__attribute__((noinline)) float nudged(void) {
  return svlasta(svpfalse(), svadd_x(svptrue_b32(), svdup_f32(1), 1e-10f));
}

int main(void) { return !differs(svdup_f32(1)) || !(nudged() > 1); }
