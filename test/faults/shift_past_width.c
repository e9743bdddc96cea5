// A shift by 32 clears a 32-bit lane.
#include <arm_sve.h>

__attribute__((noinline)) svuint32_t f(svbool_t pg, svuint32_t x, uint32_t s) {
  return svlsr_x(pg, x, s << 5);
}
volatile unsigned one = 1;

int main(void) {
  return svlasta(svpfalse(), f(svptrue_b32(), svdup_u32(one), one)) != 0;
}
