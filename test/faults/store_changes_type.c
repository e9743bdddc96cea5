// Allocated memory takes the type of the last store (C11 6.5p6), so this is
// defined.
#include <arm_sve.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) void f(svbool_t pg, void *p, int *q) {
  svint32_t v = svld1(pg, (int *)p);
  *q = 5;
  svst1(pg, (float *)p, svreinterpret_f32(v));
}

int main(void) {
  int *p = malloc(256), got;
  p[0] = 42;
  f(svptrue_pat_b32(SV_VL1), p, p);
  memcpy(&got, p, 4);
  printf("%d\n", got);
  return got != 42;
}
