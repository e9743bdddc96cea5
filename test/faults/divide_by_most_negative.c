// INT32_MIN has one bit set, but is no power of two to a signed divide.
// FLAGS: -mllvm -svefold-disable=strength
#include <arm_sve.h>

__attribute__((noinline)) svint32_t f(svbool_t pg, svint32_t x) {
  return svdiv_m(pg, x, INT32_MIN);
}
volatile int least = INT32_MIN;

int main(void) {
  return svlasta(svpfalse(), f(svptrue_b32(), svdup_s32(least))) != 1;
}
