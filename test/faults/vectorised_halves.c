// FLAGS: -march=armv8.4-a+sve -O3 -msve-vector-bits=512
// Partial sums in 256 bits, which fill half a vector.
#include <stdint.h>

#define DOT(name, Narrow, Wide, lanes)                                         \
  __attribute__((noinline)) Wide name(const Narrow *a, int n) {                \
    Wide total = 0;                                                            \
    _Pragma(lanes) for (long i = 0; i < n; ++i) total += (Wide)a[i] * a[i];    \
    return total;                                                              \
  }
DOT(words, int32_t, int64_t, "clang loop vectorize_width(8, fixed)")
DOT(halves, int16_t, int32_t, "clang loop vectorize_width(16, fixed)")
DOT(bytes, uint8_t, uint16_t, "clang loop vectorize_width(32, fixed)")
DOT(wideBytes, uint8_t, uint64_t, "clang loop vectorize_width(32, fixed)")

int32_t w[128];
int16_t h[128];
uint8_t b[128];

int main(void) {
  for (volatile int i = 0; i < 128; ++i)
    w[i] = h[i] = b[i] = 2;
  return words(w, 128) != 512 || halves(h, 128) != 512 ||
         bytes(b, 128) != 512 || wideBytes(b, 128) != 512;
}
