// Each routine is called on n ordinary values, as a vectorised loop would call it.
#include "harness.h"
#include <arm_sve.h>

#define MAP(name, T, fill, bits, shift, ...) \
  CASE(name) { \
    auto *a = BUFFER(T, fill, n), *b = BUFFER(T, fill, n); \
    for (size_t i = 0; i < n; ++i) a[i] += shift; \
    corpus_mark(); \
    for (size_t i = 0; i < n; i += svcntb() / sizeof(T)) { \
      svbool_t pg = svwhilelt_b##bits(i, n); \
      svst1(pg, b + i, __VA_ARGS__); \
    } \
    corpus_mark(); \
  }
#define UNARY(name, T, fill, bits, shift) \
  IMPORT svfloat##bits##_t _ZGVsMxv_##name(svfloat##bits##_t, svbool_t); \
  MAP(name, T, fill, bits, shift, _ZGVsMxv_##name(svld1(pg, a + i), pg))
#define FLOAT(name) UNARY(name, float, Floats, 32, 0)
#define DOUBLE(name) UNARY(name, double, Doubles, 64, 0)
#define FLOATS(name) \
  IMPORT svfloat32_t _ZGVsMxvv_##name(svfloat32_t, svfloat32_t, svbool_t); \
  MAP(name, float, Floats, 32, 0, _ZGVsMxvv_##name(svld1(pg, a + i), svld1(pg, b + i), pg))

DOUBLE(acos) DOUBLE(asinh) DOUBLE(atanh) DOUBLE(cosh) DOUBLE(exp) DOUBLE(log10) DOUBLE(log) DOUBLE(sinh) DOUBLE(tanh)
FLOAT(cbrtf) FLOAT(cospif) FLOAT(erfcf) FLOAT(exp10f) FLOAT(expm1f) FLOAT(log1pf) FLOAT(sinpif) FLOAT(tanpif)
UNARY(acoshf, float, Floats, 32, 1)
FLOATS(atan2f) FLOATS(powf)
