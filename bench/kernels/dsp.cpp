// Signal processing.
#include "kernel.h"

KERNEL(dsp_fir, float) {
  EACH(32, svcntw) {
    svfloat32_t sum = svmul_x(pg, svld1(pg, a + i), b[0]);
    for (int k = 1; k < 5; ++k)
      sum = svmla_x(pg, sum, svld1(pg, a + i + k), b[k]);
    svst1(pg, o + i, sum);
  }
}

KERNEL(dsp_complex, float) {
  const size_t pairs = n / 2;
  for (size_t i = 0; i < pairs; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, pairs);
    svfloat32x2_t x = svld2(pg, a + 2 * i), y = svld2(pg, b + 2 * i);
    svfloat32_t re = svmls_x(pg, svmul_x(pg, svget2(x, 0), svget2(y, 0)),
                             svget2(x, 1), svget2(y, 1));
    svfloat32_t im = svmla_x(pg, svmul_x(pg, svget2(x, 0), svget2(y, 1)),
                             svget2(x, 1), svget2(y, 0));
    svst2(pg, o + 2 * i, svcreate2(re, im));
  }
}

KERNEL(dsp_mix, int16_t) {
  while (n) {
    size_t chunk = n < svcnth() ? n : svcnth();
    svbool_t pg = svwhilelt_b16(size_t(0), chunk);
    svst1(pg, o, svqadd(svld1(pg, a), svasr_z(pg, svld1(pg, b), 1)));
    a += chunk, b += chunk, o += chunk, n -= chunk;
  }
}

KERNEL(dsp_energy, int16_t) {
  svint64_t sum = svdup_s64(0);
  svbool_t pg;
  for (size_t i = 0; svptest_first(svptrue_b16(), pg = svwhilelt_b16(i, n));
       i += svcntp_b16(pg, pg)) {
    svint16_t x = svld1(pg, a + i);
    sum = svdot(sum, x, x);
  }
  *o = svaddv(svptrue_b64(), sum) >> 20;
}

KERNEL(dsp_peaks, int16_t) {
  svint16_t least = svdup_s16(INT16_MAX), most = svdup_s16(INT16_MIN);
  EACH(16, svcnth) {
    svint16_t x = svld1(pg, a + i);
    least = svmin_m(pg, least, x);
    most = svmax_m(pg, most, x);
  }
  o[0] = svminv(svptrue_b16(), least);
  o[1] = svmaxv(svptrue_b16(), most);
}

// The gain depends on nothing that changes, but is made under the predicate.
KERNEL(dsp_gain, float) {
  const svfloat32_t power = svdup_f32(b[0] * b[0] + 1);
  EACH(32, svcntw) {
    svfloat32_t gain = svdiv_x(pg, svdup_f32(1), svsqrt_x(pg, power));
    svst1(pg, o + i, svmul_x(pg, svld1(pg, a + i), gain));
  }
}

KERNEL(dsp_crossings, int32_t) {
  uint64_t count = 0;
  EACH(32, svcntw) {
    svint32_t signs = sveor_x(pg, svld1(pg, a + i), svld1(pg, a + i + 1));
    count += svcntp_b32(pg, svcmplt(pg, signs, 0));
  }
  *o = count;
}
