// Once its mask is known to be all-true, the last store looks needless to LLVM.
#include <arm_sve.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) void f(void *p, int *q) {
  svbool_t all = svwhilelt_b32(0, 256);
  svint32_t v = svld1(all, (int *)p);
  if (q)
    *q = 5;
  svst1(all, (float *)p, svreinterpret_f32(v));
}

int main(void) {
  int *volatile p = calloc(64, sizeof(int)), got;
  p[0] = 42;
  f(p, p);
  memcpy(&got, p, 4);
  return got != 42;
}
