// Rows of pixels.
#include "kernel.h"

KERNEL(image_brighten, uint8_t) {
  for (const uint8_t *end = a + n; a < end; a += svcntb(), o += svcntb()) {
    svbool_t pg = svwhilelt_b8(int64_t(0), int64_t(end - a));
    svst1(pg, o, svqadd(svld1(pg, a), 40));
  }
}

KERNEL(image_threshold, uint8_t) {
  const uint8_t level = b[0];
  for (int x = 0; x < int(n); x += svcntb()) {
    svbool_t pg = svwhilelt_b8(x, int(n));
    svst1(pg, o + x, svdup_u8_z(svcmpgt(pg, svld1(pg, a + x), level), 255));
  }
}

template <unsigned Weight, unsigned Total>
INLINE svuint16_t blend(svbool_t pg, svuint16_t x, svuint16_t y) {
  svuint16_t sum = svmla_x(pg, svmul_x(pg, x, Weight), y, Total - Weight);
  return svlsr_x(pg, sum, __builtin_ctz(Total));
}
KERNEL(image_blend, uint8_t) {
  EACH(16, svcnth)
  svst1b(pg, o + i,
         blend<1, 2>(pg, svld1ub_u16(pg, a + i), svld1ub_u16(pg, b + i)));
}

KERNEL(image_sad, uint8_t) {
  svuint32_t sum = svdup_u32(0);
  EACH(8, svcntb)
  sum = svdot(sum, svabd_z(pg, svld1(pg, a + i), svld1(pg, b + i)), 1);
  *o = svaddv(svptrue_b32(), sum) % 251;
}

KERNEL(image_grey, uint8_t) {
  const size_t pixels = n / 3;
  for (size_t i = 0; i < pixels; i += svcntb()) {
    svbool_t pg = svwhilelt_b8(i, pixels);
    svuint8x3_t rgb = svld3(pg, a + 3 * i);
    svuint8_t grey = svadd_z(pg, svmulh_z(pg, svget3(rgb, 0), 77),
                             svmulh_z(pg, svget3(rgb, 1), 150));
    svst1(pg, o + i, svadd_z(pg, grey, svmulh_z(pg, svget3(rgb, 2), 29)));
  }
}

template <int... Taps> INLINE svint32_t convolve(svbool_t pg, const int32_t *p) {
  svint32_t sum = svdup_s32(0);
  ((sum = svmla_x(pg, sum, svld1(pg, p++), Taps)), ...);
  return svdiv_x(pg, sum, (Taps + ...));
}
KERNEL(image_blur, int32_t) {
  EACH(32, svcntw) svst1(pg, o + i, convolve<1, 2, 1>(pg, a + i));
}

KERNEL(image_erode, uint16_t) {
  EACH(16, svcnth) {
    svuint16_t least = svmin_z(pg, svld1(pg, a + i), svld1(pg, a + i + 1));
    svst1(pg, o + i, svmin_z(pg, least, svld1(pg, b + i)));
  }
}

// A tile whose rows are shorter than an unrolled body.
KERNEL(image_tile, uint16_t) {
  const size_t width = n < 12 ? n : 12;
  for (size_t y = 0; y < n / 12; ++y, a += 12, b += 12, o += 12)
    for (size_t x = 0; x < width + (n & 1); x += svcnth()) {
      svbool_t pg = svwhilelt_b16(x, width + (n & 1));
      svst1(pg, o + x, svsub_x(pg, svld1(pg, a + x), svld1(pg, b + x)));
    }
}
