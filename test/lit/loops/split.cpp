// RUN: %clang -O2 -mcpu=neoverse-v2 -S %s -o - | FileCheck %s
#include "Inputs/simple.h"
extern "C" {

// The body needs no predicate, and one pointer both addresses and counts.
// The tail needs no compare.
// CHECK-LABEL: increment:
// CHECK:       Inner Loop Header
// CHECK-NOT:   while
// CHECK:       ldr {{z[0-9]+}}, [[[P:x[0-9]+]], #3, mul vl]
// CHECK-NOT:   while
// CHECK:       cmp [[P]],
// CHECK:       b.ne
// CHECK:       Inner Loop Header
// CHECK-NOT:   cmp
// CHECK:       whilelo
// CHECK-NEXT:  b.{{mi|pl}}
void increment(int32_t *p, size_t n) { EACH(n) INCREMENT(p); }

// The tail branches on the flags of its `while`.
// CHECK-LABEL: flags:
// CHECK:       mul vl]
// CHECK-NOT:   ptest
// CHECK:       st1w
// CHECK-NOT:   ptest
// CHECK:       whilelt
// CHECK-NEXT:  b.{{mi|pl}}
void flags(int32_t *p, int n) {
  int i = 0;
  svbool_t pg = svwhilelt_b32(i, n);
  do {
    INCREMENT(p);
    i += svcntw();
    pg = svwhilelt_b32(i, n);
  } while (svptest_first(svptrue_b32(), pg));
}

// CHECK-LABEL: least:
// CHECK:       Inner Loop Header
// CHECK:       smin [[FIRST:z[0-9]+]].s
// CHECK-NOT:   smin [[FIRST]].s
// CHECK:       #3, mul vl]
int32_t least(const int32_t *p, size_t n) {
  svint32_t m = svdup_s32(INT32_MAX);
  EACH(n) m = svmin_m(pg, m, svld1(pg, p + i));
  return svminv(svptrue_b32(), m);
}

// CHECK-LABEL: hoisted:
// CHECK-NOT:   Inner Loop Header
// CHECK:       fsqrt
// CHECK:       Inner Loop Header
// CHECK-NOT:   fsqrt
// CHECK:       .Lfunc_end
void hoisted(float *p, size_t n, svfloat32_t v) {
  EACH(n) {
    svfloat32_t x = svld1(pg, p + i);
    if (svptest_any(pg, svcmpeq(pg, x, 0)))
      break;
    svst1(pg, p + i, svmul_x(pg, x, svsqrt_x(pg, v)));
  }
}

// CHECK-LABEL: counting:
// CHECK-NOT:   incp
// CHECK:       .Lfunc_end
size_t counting(const int32_t *p, size_t n) {
  size_t zeros = 0;
  EACH(n) zeros += svcntp_b32(pg, svcmpeq(pg, svld1(pg, p + i), 0));
  return zeros;
}

// Short rows are told from long ones once, outside the nest.
// CHECK-LABEL: rows:
// CHECK:       cmp
// CHECK:       This Loop Header: Depth=1
// CHECK:       This Loop Header: Depth=1
// CHECK:       .Lfunc_end
void rows(int32_t *p, size_t height, size_t width) {
  for (size_t y = 0; y < height; ++y, p += 1000)
    EACH(width) INCREMENT(p);
}
}
