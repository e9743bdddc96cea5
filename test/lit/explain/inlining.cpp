// A loop gets its verdict although the compilers inline or unswitch it differently.

// RUN: svefold explain %s -- -mllvm -inline-threshold=50 | FileCheck %s --implicit-check-not='has a loop here'

#include <arm_sve.h>

// Only once its negations cancel is this small enough to inline.
template <class T> static void shrink(T *p, long n) {
  for (long i = 0; i < n; i += svcntb() / sizeof(T)) {
    auto x = svld1(svptrue_b8(), p + i);
#pragma unroll
    for (int k = 0; k < 400 / sizeof(T); ++k)
      x = svnot_x(svptrue_b8(), x);
    svst1(svptrue_b8(), p + i, svdiv_x(svptrue_b8(), x, 8));
  }
}

// CHECK:      {{^}}words
// CHECK-NEXT: faster, [[WORDS:[0-9.]+]] ->
// CHECK-NEXT: stock's is in another function
void words(uint32_t *p, uint32_t *q, long n) { shrink(p, n), shrink(q, n); }
// CHECK:      {{^}}doublewords
// CHECK-NEXT: faster, [[DOUBLEWORDS:[0-9.]+]] ->
// CHECK-NEXT: stock's is in another function
void doublewords(uint64_t *p, uint64_t *q, long n) { shrink(p, n), shrink(q, n); }

// CHECK:      {{^}}either
// CHECK-NEXT: same work, in
// CHECK-NEXT: slowest version of each
void either(uint32_t *p, long n, bool divides, uint32_t by) {
  for (long i = 0; i < n; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, n);
    auto x = svld1(pg, p + i);
    svst1(pg, p + i, divides ? svdiv_x(pg, x, by) : svadd_x(pg, x, by));
  }
}

// CHECK:      {{^}}void shrink<unsigned int>
// CHECK-NEXT: faster, [[WORDS]] ->
// CHECK-NEXT: SVEFold's is in another function
// CHECK:      {{^}}void shrink<unsigned long>
// CHECK-NEXT: faster, [[DOUBLEWORDS]] ->
// CHECK-NEXT: SVEFold's is in another function
