// FLAGS: -frounding-math
// The back end fuses these into an fabd, and then swaps its operands.
#include <arm_sve.h>
#include <fenv.h>

__attribute__((noinline)) svfloat32_t f(svbool_t pg, svfloat32_t y,
                                        svfloat32_t x) {
  return svabs_x(pg, svsub_x(pg, x, y));
}
volatile float one = 1, tiny = 0x1p-40f;

int main(void) {
  fesetround(FE_DOWNWARD);
  svfloat32_t apart = f(svptrue_b32(), svdup_f32(tiny), svdup_f32(one));
  return svlasta(svpfalse(), apart) != 0x1.fffffep-1f;
}
