// The select wants what was in memory before the store.
#include <arm_sve.h>

__attribute__((noinline)) svint32_t f(svbool_t pg, int *m, svint32_t x,
                                      svint32_t y) {
  svint32_t v = svld1(pg, m);
  svst1(pg, m, y);
  return svsel(pg, v, x);
}
int m[64] = {7};

int main(void) {
  return svlasta(svpfalse(), f(svptrue_b32(), m, svdup_s32(1), svdup_s32(2))) !=
         7;
}
