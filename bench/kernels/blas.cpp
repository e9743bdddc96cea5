// Dense linear algebra.
#include "kernel.h"

KERNEL(blas_axpy, double) {
  const double alpha = b[0];
  EACH(64, svcntd)
  svst1(pg, o + i, svmla_m(pg, svld1(pg, o + i), svld1(pg, a + i), alpha));
}

KERNEL(blas_copy, float) {
  for (int64_t left = n; left > 0; left -= svcntw()) {
    svbool_t pg = svwhilelt_b32(int64_t(0), left);
    svst1(pg, o, svld1(pg, a));
    a += svcntw();
    o += svcntw();
  }
}

KERNEL(blas_scal, float) {
  const float alpha = b[0];
  int i = 0;
  svbool_t pg = svwhilelt_b32(i, int(n));
  do {
    svst1(pg, o + i, svmul_z(pg, svld1(pg, a + i), alpha));
    i += svcntw();
    pg = svwhilelt_b32(i, int(n));
  } while (svptest_any(svptrue_b32(), pg));
}

// Floating-point sums keep their order, so the chain of adds sets the pace.
KERNEL(blas_dot, float) {
  svfloat32_t sum = svdup_f32(0);
  EACH(32, svcntw) sum = svmla_m(pg, sum, svld1(pg, a + i), svld1(pg, b + i));
  *o = svaddv(svptrue_b32(), sum);
}

KERNEL(blas_asum, double) {
  svfloat64_t even = svdup_f64(0), odd = even;
  for (size_t i = 0; i < n; i += 2 * svcntd()) {
    svbool_t p = svwhilelt_b64(i, n), q = svwhilelt_b64(i + svcntd(), n);
    even = svadd_m(p, even, svabs_x(p, svld1(p, a + i)));
    odd = svadd_m(q, odd, svabs_x(q, svld1_vnum(q, a + i, 1)));
  }
  *o = svaddv(svptrue_b64(), svadd_x(svptrue_b64(), even, odd));
}

KERNEL(blas_amax, int32_t) {
  svint32_t most = svdup_s32(0);
  for (uint32_t i = 0; i < uint32_t(n); i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, uint32_t(n));
    most = svmax_m(pg, most, svabs_z(pg, svld1(pg, a + i)));
  }
  *o = svmaxv(svptrue_b32(), most);
}

// A rank-one update of four rows: the predicated loop is the inner one.
KERNEL(blas_ger, float) {
  const size_t columns = n / 4;
#pragma GCC unroll 1
  for (size_t row = 0; row < 4; ++row)
    for (size_t j = 0; j < columns; j += svcntw()) {
      svbool_t pg = svwhilelt_b32(j, columns);
      float *to = o + row * columns + j;
      svst1(pg, to, svmla_x(pg, svld1(pg, to), svld1(pg, a + j), b[row]));
    }
}

// Three columns of a matrix-vector product: it is the outer one.
KERNEL(blas_gemv, float) {
  const size_t rows = n / 3, columns = n < 3 ? n : 3;
  for (size_t i = 0; i < rows; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, rows);
    svfloat32_t sum = svdup_f32(0);
    for (size_t k = 0; k < columns; ++k)
      sum = svmla_z(pg, sum, svld1(pg, a + k * rows + i), b[k]);
    svst1(pg, o + i, sum);
  }
}

template <int Alpha, int Beta, int Stride>
INLINE void update(const float *x, const float *y, float *out, size_t n) {
  EACH(32, svcntw) {
    svfloat32_t v =
        svld1_gather_index(pg, x + i * Stride, svindex_s32(0, Stride));
    v = svmul_z(pg, v, float(Alpha));
    svst1(pg, out + i, svmla_z(pg, v, svld1(pg, y + i), float(Beta)));
  }
}
KERNEL(blas_update, float) { update<1, -1, 1>(a, b, o, n); }
