// A divisor of 0 gives 0, so x / x is not always 1.
#include <arm_sve.h>

__attribute__((noinline)) svint32_t f(svbool_t pg, svint32_t x) {
  return svdiv_x(pg, x, x);
}
volatile int zero;

int main(void) {
  return svlasta(svpfalse(), f(svptrue_b32(), svdup_s32(zero))) != 0;
}
