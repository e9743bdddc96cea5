// RUN: %clang -O2 -march=armv9-a+sme -S %s -o %t.s -Rpass=svefold-loops -Rpass-missed=svefold-loops -Xclang -verify
#include "Inputs/simple.h"
#include <arm_sme.h>

void outer(const float *a, const float *b, size_t n) __arm_streaming __arm_inout("za") {
  // expected-remark@+1 {{loop not split: it uses SME}}
  EACH(n) svmopa_za32_m(0, pg, pg, svld1(pg, a + i), svld1(pg, b + i));
}

// The back end would take many seconds over 64 copies.
#define FOUR(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
void large(int32_t *p, size_t n) {
#pragma clang loop unroll_count(64)
  // expected-remark-re@+1 {{loop split into {{1?[0-9]}} all-true copies}}
  EACH(n) {
    int32_t *row = p;
    FOUR(FOUR(INCREMENT(row); row += n;))
  }
}

// Six loops three deep are a kernel that is blocked by hand.
#define ROW(K)                                                                 \
  for (size_t i = 0; i + svcntw() <= n; i += svcntw())                         \
    svst1(svptrue_b32(), to[K] + i, svdup_s32(K));
void blocked(int32_t **to, size_t n, size_t rows) {
  for (size_t plane = 0; plane < rows; ++plane)
    for (size_t row = 0; row < rows; ++row, to += 6) {
      // expected-remark@+1 6 {{the loops around it need the registers}}
      ROW(0) ROW(1) ROW(2) ROW(3) ROW(4) ROW(5)
    }
}
