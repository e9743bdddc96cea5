// A null base with whole addresses as offsets; the contiguous load is from a
// GEP of null.
#include <arm_sve.h>
#include <stdio.h>

long f(const long *p) {
  return svlasta(svpfalse(), svld1_gather_offset(svptrue_b64(), (const long *)0,
                                                 svindex_u64((uint64_t)p, 8)));
}

long a[32] = {7}, (*volatile call)(const long *) = f;

int main(void) {
  long r = call(a);
  printf("%ld\n", r);
  return r != 7;
}
