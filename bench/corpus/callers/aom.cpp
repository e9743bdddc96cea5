// The block that the codec allows which is nearest to n samples.
#include "harness.h"

#define BLOCK(name, Result, parameters, least, ...) \
  IMPORT Result name##_sve parameters; \
  CASE(name) { \
    const int count = n < 64 ? least : n < 512 ? 128 : 1024, w = count < 64 ? 4 : count < 512 ? 16 : 32, h = count / w; \
    auto *a = BUFFER(int16_t, Samples, 2 * count), *b = BUFFER(int16_t, Samples, 2 * count); \
    auto *mask = BUFFER(uint8_t, Bytes, count); \
    auto *out = BUFFER(int64_t, Zeros, 16); \
    Result result; \
    MEASURE(result = name##_sve(__VA_ARGS__)); \
    keep(result); \
  }
using P = void *;
// The codec passes 16-bit samples as a byte pointer, halved.
#define WIDE(p) P(uintptr_t(p) >> 1)

BLOCK(aom_vector_var, int, (P, P, int), 16, a, b, count < 64 ? 2 : count < 512 ? 4 : 5)
BLOCK(aom_sum_squares_2d_i16, uint64_t, (P, int, int, int), 16, a, w, w, h)
BLOCK(aom_sum_squares_i16, uint64_t, (P, uint32_t), 64, a, count)
BLOCK(aom_sum_sse_2d_i16, uint64_t, (P, int, int, int, P), 16, a, w, w, h, out)
BLOCK(aom_var_2d_u16, uint64_t, (P, int, int, int), 16, WIDE(a), w, w, h)
BLOCK(aom_highbd_sse, int64_t, (P, int, P, int, int, int), 16, WIDE(a), w, WIDE(b), w, w, h)
BLOCK(av1_wedge_sse_from_residuals, uint64_t, (P, P, P, int), 64, a, b, mask, count)
BLOCK(av1_wedge_sign_from_residuals, int8_t, (P, P, int, int64_t), 64, a, mask, count, 1000)
BLOCK(av1_block_error, int64_t, (P, P, intptr_t, P), 16, a, b, count, out)
BLOCK(av1_block_error_lp, int64_t, (P, P, intptr_t), 16, a, b, count)

IMPORT void aom_get_blk_sse_sum_sve(P, int, int, int, P, P);
CASE(aom_get_blk_sse_sum) {
  const int w = n < 64 ? 4 : n < 512 ? 16 : 32, h = n < 64 ? 4 : n < 512 ? 8 : 32;
  P a = buffer(Samples, w * h), sum = buffer(Zeros, 8), squares = buffer(Zeros, 8);
  MEASURE(aom_get_blk_sse_sum_sve(a, w, w, h, sum, squares));
}
