// FLAGS: -mstrict-align
// The all-true body of a split loop must compile where accesses have to be
// aligned.
#include <arm_sve.h>

__attribute__((noinline)) void inc(int *p, long n) {
  for (long i = 0; i < n; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, n);
    svst1(pg, p + i, svadd_x(pg, svld1(pg, p + i), 1));
  }
}

int a[100];
volatile long n = 100;

int main(void) {
  inc(a, n);
  return a[0] != 1 || a[99] != 1;
}
