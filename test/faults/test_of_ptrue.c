// The flags that ptrue sets ignore the mask of the test.
#include <arm_sve.h>

__attribute__((noinline)) _Bool f(svbool_t pg) {
  return svptest_first(pg, svptrue_pat_b8(SV_VL3));
}
volatile int five = 5;

int main(void) { return f(svcmpeq(svptrue_b8(), svindex_s8(0, 1), five)); }
