// One query against vectors that hold about n floats in all, in each dimension that has a kernel.
#include "harness.h"
#include <arm_sve.h>

namespace faiss {
void fvec_inner_products_ny(float *, const float *, const float *, size_t, size_t);
void fvec_madd(size_t, const float *, float, const float *, float *);
}

#define PRODUCTS(name, dimension) \
  CASE(products_##name) { \
    const size_t d = dimension, count = (n + d - 1) / d; \
    auto *x = BUFFER(float, Floats, d), *y = BUFFER(float, Floats, d * count), *out = BUFFER(float, Floats, count); \
    MEASURE(faiss::fvec_inner_products_ny(out, x, y, d, count)); \
  }
PRODUCTS(d1, 1) PRODUCTS(d2, 2) PRODUCTS(d4, 4) PRODUCTS(d8, 8)
PRODUCTS(lanes3, 3 * svcntw()) PRODUCTS(lanes4, 4 * svcntw())

CASE(madd) {
  auto *a = BUFFER(float, Floats, n), *b = BUFFER(float, Floats, n), *c = BUFFER(float, Floats, n);
  MEASURE(faiss::fvec_madd(n, a, 1.5f, b, c));
}
