// n is the length of the dimension that a kernel takes in vectors. The other one is short.
#include "harness.h"

#define LEVEL1(p, T, fill) \
  IMPORT int (*const corpus_##p##swap)(long, T *, T *); \
  CASE(p##swap) { auto *x = BUFFER(T, fill, n), *y = BUFFER(T, fill, n); MEASURE(corpus_##p##swap(n, x, y)); } \
  IMPORT int (*const corpus_##p##rot)(long, T *, T *, T, T); \
  CASE(p##rot) { auto *x = BUFFER(T, fill, n), *y = BUFFER(T, fill, n); MEASURE(corpus_##p##rot(n, x, y, .6, .8)); }
LEVEL1(s, float, Floats)
LEVEL1(d, double, Doubles)

#define GEMV(name) \
  IMPORT int name(long, long, long, float, float *, long, float *, long, float *, long, float *); \
  CASE(name) { \
    auto *a = BUFFER(float, Floats, 3 * n), *x = BUFFER(float, Floats, n + 3), *y = BUFFER(float, Floats, n + 3); \
    MEASURE(name(n, 3, 0, 1.5f, a, n, x, 1, y, 1, nullptr)); \
  }
GEMV(gemv_n) GEMV(gemv_t) GEMV(gemv_t_v1x3) GEMV(gemv_t_v4x3)

// Each packs an 8 x n panel, real or complex. Triangular ones take the panel's place too.
#define PACK(name, lda, parameters, ...) \
  IMPORT int name parameters; \
  CASE(name) { \
    auto *a = BUFFER(float, Floats, 32 * n + 512), *b = BUFFER(float, Zeros, 64 * n + 4096); \
    MEASURE(name(8, n, a, lda, __VA_ARGS__)); \
  }
#define GENERAL(name, lda) PACK(name, lda, (long, long, float *, long, float *), b)
#define PLACED(name, lda, x, y) PACK(name, lda, (long, long, float *, long, long, long, float *), x, y, b)
#define OFFSET(name, lda, offset) PACK(name, lda, (long, long, float *, long, long, float *), offset, b)
GENERAL(gemm_ncopy_v1x8, 8) GENERAL(gemm_tcopy_v1x8, n)
GENERAL(gemm_ncopy_complex_v1x4, 8) GENERAL(gemm_tcopy_complex_v1x4, n)
GENERAL(cgemm_ncopy_v1, 8) GENERAL(cgemm_tcopy_v1, n)
PLACED(symm_lcopy, 8, 0, 0) PLACED(zsymm_lcopy, 8, 0, 0) PLACED(zhemm_ltcopy, 8, 0, 0)
PLACED(trmm_lncopy_v1, 8, n + 8, 0) PLACED(ztrmm_lncopy_v1, 8, n + 8, 0)
PLACED(trmm_ltcopy_v1, n, 0, 8) PLACED(ztrmm_ltcopy_v1, n, 0, 8)
OFFSET(trsm_lncopy, 8, -long(n) - 8) OFFSET(ztrsm_lncopy, 8, -long(n) - 8)
OFFSET(trsm_ltcopy, n, 8) OFFSET(ztrsm_ltcopy, n, 8)

// An n x 4 matrix times a 4 x 4 one.
#define GEMM(name, lda) \
  IMPORT int name(long, long, long, float *, long, float, float *, long, float, float *, long); \
  CASE(name) { \
    auto *a = BUFFER(float, Floats, 4 * n), *b = BUFFER(float, Floats, 16), *c = BUFFER(float, Floats, 4 * n); \
    MEASURE(name(n, 4, 4, a, lda, 1.5f, b, 4, .5f, c, n)); \
  }
GEMM(sgemm_small_kernel_nn, n) GEMM(sgemm_small_kernel_nt, n)
GEMM(sgemm_small_kernel_tn, 4) GEMM(sgemm_small_kernel_tt, 4)
