// FLAGS: -fsanitize-coverage=trace-pc,trace-loads,trace-stores
// COMPILE-ONLY
// The body of the split loop has plain accesses of scalable size.
#include <arm_sve.h>

void inc(int *p, long n) {
  for (long i = 0; i < n; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, n);
    svst1(pg, p + i, svadd_x(pg, svld1(pg, p + i), 1));
  }
}
