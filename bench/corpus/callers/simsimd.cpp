// Two vectors of n elements, real or complex, or two sorted sets of n.
#include "harness.h"

#define DENSE(name, fill) \
  IMPORT void (*const corpus_##name)(void *, void *, size_t, void *); \
  CASE(name) { \
    void *a = buffer(fill, 2 * n), *b = buffer(fill, 2 * n), *result = buffer(Zeros, 16); \
    MEASURE(corpus_##name(a, b, n, result)); \
  }
#define EACH(t, fill) \
  DENSE(dot_##t, fill) DENSE(dot_##t##c, fill) DENSE(vdot_##t##c, fill) DENSE(l2sq_##t, fill) DENSE(cos_##t, fill)
EACH(f16, Halves) EACH(f32, Floats) EACH(f64, Doubles)
DENSE(l2sq_bf16, Bfloats) DENSE(cos_bf16, Bfloats)

#define SPARSE(name, fill) \
  IMPORT void (*const corpus_##name)(void *, void *, size_t, size_t, void *); \
  CASE(name) { \
    void *a = buffer(fill, n), *b = buffer(fill, n), *result = buffer(Zeros, 16); \
    MEASURE(corpus_##name(a, b, n, n, result)); \
  }
SPARSE(intersect_u16, Ascending16) SPARSE(intersect_u32, Ascending32)

#define WEIGHTED(name, fill) \
  IMPORT void (*const corpus_##name)(void *, void *, void *, void *, size_t, size_t, void *); \
  CASE(name) { \
    void *a = buffer(Ascending16, n), *b = buffer(Ascending16, n), *x = buffer(fill, n), *y = buffer(fill, n); \
    void *result = buffer(Zeros, 16); \
    MEASURE(corpus_##name(a, b, x, y, n, n, result)); \
  }
WEIGHTED(spdot_counts_u16, Samples) WEIGHTED(spdot_weights_u16, Bfloats)
