// A gather from a null base reads real objects, so it must follow their stores.
#include <arm_sve.h>

__attribute__((noinline)) long f(long *p, svuint64_t where) {
  const long *base = 0;
  svint64_t before = svld1_gather_offset(svptrue_b64(), base, where);
  *p = 5;
  svint64_t after = svld1_gather_offset(svptrue_b64(), base, where);
  *p = 6;
  return svlasta(svpfalse(), before) * 10 + svlasta(svpfalse(), after);
}
long a = 1;

int main(void) { return f(&a, svdup_u64((uint64_t)&a)) != 15; }
