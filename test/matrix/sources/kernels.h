// The driver of functions with the signature of bench/kernels/kernel.h.
#include "digest.h"
#include <initializer_list>
#include <stddef.h>
#include <string.h>
#include <type_traits>

#define DECLARE(name, T)                                                       \
  extern "C" __attribute__((weak)) void name(const T *, const T *, T *, size_t);

template <class T> T element(uint64_t random) {
  const float real = int16_t(random) / 8.f;
  if constexpr (std::is_same_v<T, __bf16>)
    return __builtin_bit_cast(T, uint16_t(__builtin_bit_cast(int, real) >> 16));
  else
    return std::is_integral_v<T> ? T(random) : T(real);
}

template <class T>
__attribute__((noinline)) void
digest(const char *name, void (*kernel)(const T *, const T *, T *, size_t)) {
  if (!kernel)
    return;
  constexpr int Capacity = 1200;
  static T a[Capacity], b[Capacity], o[Capacity];
  uint64_t state = 1;
  for (int i = 0; i < Capacity; ++i) {
    state = state * 6364136223846793005 + 1442695040888963407;
    a[i] = element<T>(state >> 32);
    b[i] = element<T>(state >> 17);
  }
  Hash hash;
  for (size_t n : {0, 1, 17, 64, 603}) {
    memset(o, 7, sizeof o);
    kernel(a, b, o, n);
    hash.add(o, sizeof o, sizeof(T),
             std::is_integral_v<T> ? 0 : infinityOf(sizeof(T)));
  }
  hash.print(name);
}
