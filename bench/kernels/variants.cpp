// v_*: the shapes of shapes.cpp again, in other styles and types.
#include "kernel.h"

#define ALL svptrue_b8()

// Exits that depend on the data. On the driver's data they are seldom or never taken.
KERNEL(v_mismatch, uint8_t) {
  size_t i = 0;
  svbool_t pg = svwhilelt_b8(i, n);
  do {
    svuint8_t x = svld1(pg, a + i);
    svbool_t differ = svcmpne(pg, x, svorr_x(pg, x, svld1(pg, a + i)));
    differ = svorr_z(pg, differ, svcmpeq(pg, sveor_x(pg, x, svld1(pg, b + i)), svnot_x(pg, svld1(pg, o + i))));
    if (svptest_first(pg, differ)) break;
    i += svcntb();
    pg = svwhilelt_b8(i, n);
  } while (svptest_first(ALL, pg));
  *o = i < n;
}

KERNEL(v_finite, double) {
  const double *end = a + n;
  bool ok = true;
  for (const double *p = a; p < end && ok; p += svcntd()) {
    svbool_t pg = svwhilelt_b64(int64_t(0), int64_t(end - p));
    ok = !svptest_any(pg, svacgt(pg, svld1(pg, p), 1e30));
  }
  *o = ok;
}

KERNEL(v_last, int32_t) {
  *o = -1;
  for (int64_t left = n; left > 0; left -= svcntw()) {
    int64_t from = left > int64_t(svcntw()) ? left - svcntw() : 0;
    svbool_t pg = svwhilelt_b32(from, left), hit = svcmpeq(pg, svld1(pg, a + from), 12345);
    if (svptest_any(pg, hit)) {
      *o = svlastb(hit, svindex_s32(from, 1));
      return;
    }
  }
}

KERNEL(v_sorted, int16_t) {
  int count = n, i;
  for (i = 0; i < count; i += svcnth()) {
    svbool_t pg = svwhilelt_b16(i, count);
    svbool_t same = svcmpeq(pg, svld1(pg, a + i), svld1(pg, b + i));
    if (svcntp_b16(pg, same) != 0) break;
  }
  *o = i < count;
}

KERNEL(v_copy_until, uint32_t) {
  for (size_t left = n; left;) {
    svbool_t pg = svwhilelt_b32(size_t(0), left);
    svuint32_t x = svld1(pg, a);
    svbool_t stop = svcmpeq(pg, x, 0);
    if (svptest_any(pg, stop)) return svst1(svbrka_z(pg, stop), o, x);
    svst1(pg, o, x);
    size_t done = svcntp_b32(pg, pg);
    a += done, o += done, left -= done;
  }
}

// Merging unary operations.
KERNEL(v_to_float, double) {
  EACH(64, svcntd) svst1w(pg, (uint32_t *)o + i, svreinterpret_u64(svcvt_f32_x(pg, svld1(pg, a + i))));
}

KERNEL(v_to_double, int32_t) {
  svfloat64_t sum = svdup_f64(0);
  for (size_t i = 0; i + svcntw() <= n; i += svcntw()) {
    svint32_t x = svasr_x(ALL, svld1(ALL, a + i), 20);
    sum = svmax_x(ALL, sum, svadd_x(ALL, svcvt_f64_x(ALL, x), svcvt_f64_x(ALL, svtrn2(x, x))));
  }
  *o = svmaxv(ALL, sum);
}

KERNEL(v_half_scale, __fp16) {
  for (int i = 0; i < int(n); i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, int(n));
    svfloat32_t x = svcvt_f32_x(pg, svreinterpret_f16(svld1uh_u32(pg, (const uint16_t *)a + i)));
    svst1h(pg, (uint16_t *)o + i, svreinterpret_u32(svcvt_f16_x(pg, svmul_x(pg, x, 0.37f))));
  }
}

KERNEL(v_round, float) {
  EACH(32, svcntw) {
    svfloat32_t x = svld1(pg, a + i);
    svst1(pg, (int32_t *)o + i, svcvt_s32_z(pg, svrinta_z(pg, svmul_z(pg, x, 0.3f))));
  }
}

// Widening.
KERNEL(v_half_norm, __fp16) {
  svfloat32_t low = svdup_f32(0), high = low;
  for (size_t i = 0; i + svcnth() <= n; i += svcnth()) {
    svfloat16_t x = svld1(ALL, a + i);
    svfloat32_t even = svcvt_f32_x(ALL, x), odd = svcvt_f32_x(ALL, svext(x, x, 1));
    low = svmla_x(ALL, low, even, even);
    high = svmla_x(ALL, high, odd, odd);
  }
  *(float *)o = svaddv(ALL, svadd_x(ALL, low, high));
}

KERNEL(v_wide_dot, float) {
  svfloat64_t low = svdup_f64(0), high = low;
  size_t i = 0;
  do {
    svbool_t pg = svwhilelt_b32(i, n);
    svbool_t even = svwhilelt_b64(i / 2, (n + 1) / 2), odd = svwhilelt_b64(i / 2, n / 2);
    svfloat32_t x = svld1(pg, a + i), y = svld1(pg, b + i);
    low = svmla_m(even, low, svcvt_f64_x(even, x), svcvt_f64_x(even, y));
    high = svmla_m(odd, high, svcvt_f64_x(odd, svext(x, x, 1)), svcvt_f64_x(odd, svext(y, y, 1)));
    i += svcntw();
  } while (i < n);
  *(double *)o = svaddv(ALL, svadd_x(ALL, low, high));
}

KERNEL(v_unpacked, int16_t) {
  svint32_t low = svdup_s32(0), high = low;
  EACH(16, svcnth) {
    svint16_t x = svld1(pg, a + i), y = svld1(pg, b + i);
    low = svmla_m(svunpklo(pg), low, svunpklo(x), svunpklo(y));
    high = svmla_m(svunpkhi(pg), high, svunpkhi(x), svunpkhi(y));
  }
  *(int32_t *)o = svaddv(ALL, svadd_x(ALL, low, high));
}

KERNEL(v_two_halves, float) {
  svfloat64_t low = svdup_f64(0), high = low;
  EACH(32, svcntw) {
    svbool_t first = svwhilelt_b64(i, n), second = svwhilelt_b64(i + svcntd(), n);
    svfloat32_t x = svld1(pg, a + i);
    low = svadd_m(first, low, svcvt_f64_x(first, svzip1(x, x)));
    high = svadd_m(second, high, svcvt_f64_x(second, svzip2(x, x)));
  }
  *(double *)o = svaddv(ALL, svadd_x(ALL, low, high));
}

// Extremes.
KERNEL(v_range, double) {
  svfloat64_t least = svdup_f64(1e300), most = svdup_f64(-1e300);
  for (int64_t left = n; left > 0; left -= svcntd(), a += svcntd()) {
    svbool_t pg = svwhilelt_b64(int64_t(0), left);
    svfloat64_t x = svld1(pg, a);
    least = svminnm_m(pg, least, x);
    most = svmaxnm_m(pg, most, x);
  }
  *o = svmaxnmv(ALL, most) - svminnmv(ALL, least);
}

KERNEL(v_half_peak, __fp16) {
  svfloat16_t peak = svdup_f16(0);
  EACH(16, svcnth) peak = svsel(pg, svmax_x(pg, svabs_x(pg, svld1(pg, a + i)), peak), peak);
  *o = svmaxv(ALL, peak);
}

KERNEL(v_scalar_peak, float) {
  float peak = 0;
  EACH(32, svcntw) peak = __builtin_fmaxf(peak, svmaxnmv(pg, svld1(pg, a + i)));
  *o = peak;
}

KERNEL(v_scalar_sum, int32_t) {
  int64_t sum = 0;
  EACH(32, svcntw) sum += svaddv(pg, svld1(pg, a + i));
  *(int64_t *)o = sum;
}

// Counts of lanes.
KERNEL(v_newlines, uint8_t) {
  unsigned lines = 0;
  for (const uint8_t *end = a + n; a < end; a += svcntb()) {
    svbool_t pg = svwhilelt_b8(uintptr_t(a), uintptr_t(end));
    lines += svcntp_b8(pg, svcmpeq(pg, svld1(pg, a), '\n'));
  }
  *(unsigned *)o = lines;
}

KERNEL(v_above, float) {
  int64_t above = 0, below = 0;
  EACH(32, svcntw) {
    svfloat32_t x = svld1(pg, a + i);
    above += svcntp_b32(ALL, svcmpgt(pg, x, 5.f));
    below += svcntp_b32(ALL, svcmplt(pg, x, -5.f));
  }
  *o = above - 2 * below;
}

KERNEL(v_agree, uint16_t) {
  size_t left = n;
  EACH(16, svcnth) left -= svcntp_b16(pg, svcmpne(pg, svld1(pg, a + i), svld1(pg, b + i)));
  *o = left;
}

KERNEL(v_zeros, uint64_t) {
  uint64_t zeros = 0;
  EACH(64, svcntd) zeros = svqincp_b64(zeros, svcmplt(pg, svld1(pg, a + i), svld1(pg, b + i)));
  *o = zeros;
}

// Unrolled by the author.
KERNEL(v_four, double) {
  const unsigned vl = svcntd();
  unsigned i = 0;
  for (; i + 4 * vl <= n; i += 4 * vl) {
    svst1(ALL, &o[i], svsub_x(ALL, svld1(ALL, &a[i]), svld1(ALL, &b[i])));
    svst1(ALL, &o[i + vl], svsub_x(ALL, svld1(ALL, &a[i + vl]), svld1(ALL, &b[i + vl])));
    svst1(ALL, &o[i + 2 * vl], svsub_x(ALL, svld1(ALL, &a[i + 2 * vl]), svld1(ALL, &b[i + 2 * vl])));
    svst1(ALL, &o[i + 3 * vl], svsub_x(ALL, svld1(ALL, &a[i + 3 * vl]), svld1(ALL, &b[i + 3 * vl])));
  }
  for (; i < n; ++i) o[i] = a[i] - b[i];
}

KERNEL(v_pairs, float) {
  const size_t vl = svcntw();
  for (size_t i = 0; i + 4 * vl <= n; i += 4 * vl) {
    svfloat32x2_t x = svld2(ALL, a + i), y = svld2(ALL, a + i + 2 * vl);
    svst1(ALL, o + i / 2, svadd_x(ALL, svget2(x, 0), svget2(x, 1)));
    svst1(ALL, o + i / 2 + vl, svadd_x(ALL, svget2(y, 0), svget2(y, 1)));
  }
}

KERNEL(v_masks, uint8_t) {
  svbool_t *mask = (svbool_t *)o;
  for (size_t i = 0; i + svcntb() <= n; i += svcntb(), mask = (svbool_t *)((char *)mask + svcntd()))
    *mask = svcmpgt(ALL, svld1(ALL, a + i), svld1(ALL, b + i));
}

// Steps from variables.
struct Machine {
  int bytes = svcntb();
} machine;
KERNEL(v_member_step, int16_t) {
  const int lanes = machine.bytes / sizeof(int16_t);
  for (int i = 0; i < int(n); i += lanes) {
    svbool_t pg = svwhilelt_b16(i, int(n));
    svst1(pg, o + i, svqadd(svld1(pg, a + i), svld1(pg, b + i)));
  }
}

KERNEL(v_static_step, double) {
  static const size_t lanes = svcntd();
  for (size_t left = n; left >= lanes; left -= lanes, a += lanes, o += lanes)
    svst1(ALL, o, svabs_x(ALL, svld1(ALL, a)));
}

unsigned short vectorBits = svcntb() * 8;
KERNEL(v_bits_step, uint32_t) {
  const size_t lanes = vectorBits / 32;
  svuint32_t sum = svdup_u32(0);
  for (size_t block = 0; block < n / lanes; ++block) sum = svadd_x(ALL, sum, svld1(ALL, a + block * lanes));
  *o = svaddv(ALL, sum);
}

// Structures.
KERNEL(v_complex_copy, double) {
  for (size_t i = 0; i < n / 2; i += svcntd()) {
    svbool_t pg = svwhilelt_b64(i, n / 2);
    svst2(pg, o + 2 * i, svld2(pg, a + 2 * i));
  }
}

KERNEL(v_complex_scale, float) {
  for (size_t i = 0; i < n / 2; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, n / 2);
    svfloat32x2_t x = svld2(pg, a + 2 * i);
    svst2(pg, o + 2 * i, svcreate2(svmul_x(pg, svget2(x, 0), 3.f), svmul_x(pg, svget2(x, 1), 3.f)));
  }
}

KERNEL(v_swap_red, uint8_t) {
  for (size_t i = 0; i < n / 3; i += svcntb()) {
    svbool_t pg = svwhilelt_b8(i, n / 3);
    svuint8x3_t x = svld3(pg, a + 3 * i);
    svst3(pg, o + 3 * i, svcreate3(svget3(x, 2), svget3(x, 1), svget3(x, 0)));
  }
}

KERNEL(v_interleave, uint32_t) {
  const size_t quarter = n / 4;
  for (size_t i = 0; i < quarter; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, quarter);
    svuint32_t x = svld1(pg, a + i), y = svld1(pg, b + i);
    svst4(pg, o + 4 * i, svcreate4(svadd_x(pg, x, y), svsub_x(pg, x, y), svmax_x(pg, x, y), svmin_x(pg, x, y)));
  }
}

// Short rows.
KERNEL(v_rows, float) {
  const size_t width = n / 16;
  for (size_t row = 0; row < (n & 15); ++row)
    for (size_t i = 0; i < width; i += svcntw()) {
      svbool_t pg = svwhilelt_b32(i, width);
      svst1(pg, o + row * width + i, svmul_x(pg, svld1(pg, a + row * width + i), b[row]));
    }
}

KERNEL(v_row_sums, uint8_t) {
  const int width = n / 5;
  for (int row = 0; row < int(n % 5); ++row, a += width, b += width) {
    svuint32_t sum = svdup_u32(0);
    for (int i = 0; i < width; i += svcntb()) {
      svbool_t pg = svwhilelt_b8(i, width);
      sum = svdot(sum, svld1(pg, a + i), svld1(pg, b + i));
    }
    ((uint32_t *)o)[row] = svaddv(ALL, sum);
  }
}

// A call for special cases, in the loop itself.
__attribute__((noinline)) static void special(const float *from, float *to, size_t count) {
  while (count--) *to++ = -*from++;
}
KERNEL(v_special, float) {
  EACH(32, svcntw) {
    svfloat32_t x = svld1(pg, a + i);
    svfloat32_t y = svmad_x(pg, svmad_x(pg, svmad_x(pg, svdup_f32(0.3f), x, 0.7f), x, 1.1f), x, 1.3f);
    svst1(pg, o + i, y);
    if (__builtin_expect(svptest_any(pg, svacgt(pg, x, 1e9f)), 0)) special(a + i, o + i, svcntp_b32(pg, pg));
  }
}
