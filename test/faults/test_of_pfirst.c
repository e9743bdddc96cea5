// The flags that pfirst sets are for its own mask, not for that of the test.
#include <arm_sve.h>

__attribute__((noinline)) _Bool f(svbool_t q, svbool_t pg) {
  svbool_t p = svpfirst(q, pg);
  return svptest_any(p, p);
}
volatile int none;

int main(void) { return !f(svwhilelt_b8(0, none), svptrue_b8()); }
