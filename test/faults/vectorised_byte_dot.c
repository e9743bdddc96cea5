// FLAGS: -mcpu=neoverse-v1
// Products of bytes summed into 64 bits, with each mix of signs.
#include <stdint.h>

#define DOT(name, left, right, step)                                           \
  __attribute__((noinline)) int64_t name(const left *a, const right *b,        \
                                         int n) {                              \
    int64_t t = 0;                                                             \
    _Pragma("clang loop vectorize_width(16, fixed)") for (int i = 0; i < n;    \
                                                          i++) step;           \
    return t;                                                                  \
  }
DOT(of_unsigned, uint8_t, uint8_t, t += (int64_t)a[i] * b[i])
DOT(of_signed, int8_t, int8_t, t += (int64_t)a[i] * b[i])
DOT(of_mixed, uint8_t, int8_t, t += (int64_t)a[i] * b[i])
DOT(subtracted, int8_t, int8_t, t -= (int64_t)a[i] * b[i])
DOT(scaled, int8_t, int8_t, t += (int64_t)a[i] * 100)

uint8_t u[256];
volatile int n = 256;

int main(void) {
  for (int i = 0; i < 256; i++)
    u[i] = 254;
  const int8_t *s = (const int8_t *)u;
  return of_unsigned(u, u, n) != 256 * 254 * 254 ||
         of_signed(s, s, n) != 256 * 4 || of_mixed(u, s, n) != -256 * 508 ||
         subtracted(s, s, n) != -256 * 4 || scaled(s, s, n) != -256 * 200;
}
