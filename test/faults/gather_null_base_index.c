// Indices may hold whole addresses too, and the null may come from a caller.
#include <arm_sve.h>

static long first(const long *base, const long *p) {
  return svlasta(
      svpfalse(),
      svld1_gather_index(svptrue_b64(), base, svindex_u64((uint64_t)p / 8, 1)));
}
static void fill(long *base, long *p, long x) {
  svst1_scatter_offset(svptrue_b64(), base, svindex_u64((uint64_t)p, 8),
                       svdup_s64(x));
}

__attribute__((noinline)) long from_null(long *p) {
  fill(0, p, 9);
  return first(0, p) + p[1];
}
__attribute__((noinline)) long from_either(const long *base, long *p,
                                           int whole) {
  return first(whole ? 0 : base, p);
}
long a[40];
long *volatile start = a;
volatile int yes = 1;

int main(void) {
  return from_null(start) != 18 || from_either(start, start, yes) != 9;
}
