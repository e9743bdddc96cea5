// Runs a kernel on seeded data and prints a hash of what it wrote.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

template <class T>
void hash(void (*kernel)(const T *, const T *, T *, size_t), size_t n) {
  static T a[1200], b[1200], o[1200];
  uint64_t s = 1, h = 0;
  for (int i = 0; i < 1200; ++i) {
    s = s * 6364136223846793005 + 1442695040888963407;
    a[i] = T(0.5) ? T(int16_t(s >> 40)) / 8 : T(s >> 32);
    b[i] = T(0.5) ? T(int16_t(s >> 20)) / 4 : T(s >> 17);
    o[i] = 7;
  }
  kernel(a, b, o, n);
  for (size_t i = 0; i < sizeof o; ++i)
    h = h * 1000003 + ((uint8_t *)o)[i];
  printf("%lx\n", h);
}
