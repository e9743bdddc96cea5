// Quantised neural networks.
#include "kernel.h"

KERNEL(inference_dot, int8_t) {
  svint32_t sum = svdup_s32(0);
  EACH(8, svcntb) sum = svdot(sum, svld1(pg, a + i), svld1(pg, b + i));
  *o = svaddv(svptrue_b32(), sum) % 127;
}

KERNEL(inference_nibbles, uint8_t) {
  svuint32_t sum = svdup_u32(0);
  const svbool_t all = svptrue_b8();
  for (size_t block = 0; block < n / svcntb(); ++block) {
    svuint8_t packed = svld1_vnum(all, a, block), x = svld1_vnum(all, b, block);
    sum = svdot(sum, svand_m(all, packed, 15), x);
    sum = svdot(sum, svlsr_m(all, packed, 4), x);
  }
  *o = svaddv(svptrue_b32(), sum) % 251;
}

KERNEL(inference_relu6, float) {
  EACH(32, svcntw)
  svst1(pg, o + i, svmin_z(pg, svmax_z(pg, svld1(pg, a + i), 0.f), 6.f));
}

template <int Multiplier, int Shift, int ZeroPoint>
INLINE svint32_t requantise(svbool_t pg, svint32_t x) {
  x = svdiv_x(pg, svmul_x(pg, x, Multiplier), 1 << Shift);
  return svmax_x(pg, svmin_x(pg, svadd_x(pg, x, ZeroPoint), 127), -128);
}
KERNEL(inference_requantise, int32_t) {
  int8_t *to = reinterpret_cast<int8_t *>(o);
  EACH(32, svcntw)
  svst1b(pg, to + i, requantise<1, 8, 0>(pg, svld1(pg, a + i)));
}

KERNEL(inference_dequantise, float) {
  const int8_t *from = reinterpret_cast<const int8_t *>(a);
  const float scale = b[0];
  for (int i = 0; i < int(n); i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, int(n));
    svint32_t x = svsub_z(pg, svld1sb_s32(pg, from + i), 3);
    svst1(pg, o + i, svmul_z(pg, svcvt_f32_z(pg, x), scale));
  }
}

template <bool Leaky> INLINE svfloat32_t activate(svbool_t pg, svfloat32_t x) {
  return svmul_m(svcmplt(pg, x, 0.f), x, Leaky ? 0.125f : 1.f);
}
KERNEL(inference_bias, float) {
  EACH(32, svcntw)
  svst1(pg, o + i,
        activate<false>(pg, svadd_z(pg, svld1(pg, a + i), svld1(pg, b + i))));
}

// A row of constant length, which no vector length leaves a tail of.
KERNEL(inference_row, float) {
  if (n < 512)
    return;
  for (int i = 0; i < 512; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, 512);
    svst1(pg, o + i, svmul_m(pg, svld1(pg, a + i), svld1(pg, b + i)));
  }
}
