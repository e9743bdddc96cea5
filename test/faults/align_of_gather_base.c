// The base is aligned to 16 bytes; the first element gathered is not.
#include <arm_sve.h>

_Alignas(16) long a[80];

__attribute__((noinline)) uintptr_t f(long i, long *sum) {
  *sum = svaddv(svptrue_b64(),
                svld1_gather_index(svptrue_b64(), a, svindex_s64(i, 1)));
  return (uintptr_t)(a + i) & 15;
}
volatile long one = 1;

int main(void) {
  long sum;
  return f(one, &sum) != 8;
}
