// The lanes that the blend leaves are written too, after a store of another
// type.
#include <arm_sve.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) void f(svbool_t pg, svbool_t some, int *p, float *q) {
  svint32_t old = svld1(pg, p);
  *q = 5;
  svst1(pg, p, svsel(some, svdup_s32(1), old));
}

int main(void) {
  int *p = malloc(256), got;
  p[0] = 42;
  f(svptrue_pat_b32(SV_VL1), svpfalse(), p, (float *)p);
  memcpy(&got, p, 4);
  return got != 42;
}
