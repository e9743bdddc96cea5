// FLAGS: -flto -ffat-lto-objects -Wl,--no-fat-lto-objects
// Uses the native half of a fat object, as does any link without -flto.
#include <arm_sve.h>
#include <stdio.h>

__attribute__((noinline)) unsigned f(svuint32_t x) {
  return sveorv(svptrue_b32(), x);
}

__attribute__((noinline)) svint32_t g(svbool_t pg, svint32_t x) {
  return svdiv_x(pg, x, x);
}
volatile unsigned three = 3;
volatile int zero;

int main(void) {
  unsigned r = f(svinsr(svdup_u32(0), three));
  int q = svlasta(svpfalse(), g(svptrue_b32(), svdup_s32(zero)));
  printf("%u %d\n", r, q);
  return r != 3 || q != 0;
}
