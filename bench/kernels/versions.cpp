// Kernels for multiversion-bench.
// short_*: intrinsic loops with a small constant count.
// block_*: such a loop inside one over the data.
// plain_*: scalar loops, left to the vectoriser.
#include "kernel.h"

#define FIRST(bits, count, limit) \
  for (size_t i = 0; i < limit; i += count()) \
    if (svbool_t pg = svwhilelt_b##bits(i, size_t(limit)); true)

template <int N> INLINE void axpy(const float *a, const float *b, float *o) {
  FIRST(32, svcntw, N) svst1(pg, o + i, svmla_x(pg, svld1(pg, b + i), svld1(pg, a + i), 2.5f));
}
template <int N> INLINE int32_t dot(const int32_t *a, const int32_t *b) {
  svint32_t sum = svdup_s32(0);
  FIRST(32, svcntw, N) sum = svmla_m(pg, sum, svld1(pg, a + i), svld1(pg, b + i));
  return svaddv(svptrue_b32(), sum);
}
template <int N> INLINE void mix(const uint8_t *a, const uint8_t *b, uint8_t *o) {
  FIRST(8, svcntb, N) svst1(pg, o + i, sveor_x(pg, svld1(pg, a + i), svld1(pg, b + i)));
}

KERNEL(short_axpy4, float) { axpy<4>(a, b, o); }
KERNEL(short_axpy16, float) { axpy<16>(a, b, o); }
KERNEL(short_axpy30, float) { axpy<30>(a, b, o); }
KERNEL(short_axpy64, float) { axpy<64>(a, b, o); }
KERNEL(short_dot32, int32_t) { *o = dot<32>(a, b); }
KERNEL(short_xor128, uint8_t) { mix<128>(a, b, o); }

KERNEL(block_axpy16, float) {
  for (size_t j = 0; j < n; j += 16) axpy<16>(a + j, b, o + j);
}
KERNEL(block_dot24, int32_t) {
  for (size_t j = 0; j < n / 24; ++j) o[j] = dot<24>(a + 24 * j, b);
}
KERNEL(block_xor64, uint8_t) {
  for (size_t j = 0; j < n; j += 64) mix<64>(a + j, b, o + j);
}

KERNEL(plain_axpy, float) {
  for (size_t i = 0; i < n; ++i) o[i] = a[i] * 2.5f + b[i];
}
KERNEL(plain_dot, int32_t) {
  uint32_t sum = 0;
  for (size_t i = 0; i < n; ++i) sum += uint32_t(a[i]) * uint32_t(b[i]);
  *o = sum;
}
KERNEL(plain_mean, uint8_t) {
  for (size_t i = 0; i < n; ++i) o[i] = (a[i] + b[i] + 1) / 2;
}
KERNEL(plain_add100, uint16_t) {
  for (size_t i = 0; i < 100; ++i) o[i] = a[i] + b[i];
}
