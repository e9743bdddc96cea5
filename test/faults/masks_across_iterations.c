// The masks of one iteration are disjoint; those of different iterations are
// not.
#include <arm_sve.h>
#include <stdio.h>

__attribute__((noinline)) int load(int *m, int n) {
  svbool_t all = svptrue_b32();
  svint32_t sum = svdup_s32(0);
  svst1(all, m, svdup_s32(1));
  for (int k = 0; k < n; k++) {
    svbool_t p = svcmpeq(all, svindex_s32(0, 1), k);
    sum = svadd_m(p, sum, svld1(p, m));
    svst1(svnot_z(all, p), m, svdup_s32(10));
  }
  return svaddv(all, sum);
}

int m[64];
volatile int three = 3;

int main(void) {
  int sum = load(m, three);
  printf("%d\n", sum);
  return sum != 21;
}
