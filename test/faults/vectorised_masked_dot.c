// FLAGS: -mcpu=neoverse-v1 -O1 -msve-vector-bits=2048
// The last lane is masked off, which hides the dot product from the back end.
#include <stdint.h>

__attribute__((noinline)) uint64_t sum(uint16_t *a, uint16_t *b) {
  uint64_t total = 0;
#pragma clang loop vectorize_predicate(enable)
  for (uint64_t i = 0; i < 63; ++i)
    total += a[i], total += (uint64_t)a[i] * b[i];
  return total;
}

uint16_t ramp[64];

int main(void) {
  for (volatile int i = 0; i < 64; ++i)
    ramp[i] = i;
  return sum(ramp, ramp) != 62 * 63 * 64 / 3;
}
