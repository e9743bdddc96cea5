// Each loop is judged on equal work, however it is unrolled.

// DEFINE: %{explain} = svefold explain %s -- -march=armv9-a+sve2p1
// RUN: %{explain} > %t && FileCheck %s --implicit-check-not='stayed a call' < %t
// RUN: not grep -E '.{81}' %t

// The listing is of the code that a plain compile gives.
// RUN: svefold explain %s --json -- -march=armv9-a+sve2p1 > %t.json
// RUN: svefold-cc -O2 -march=armv9-a+sve2p1 -S -fno-verbose-asm %s -o %t.s
// RUN: python3 %S/Inputs/verdicts.py %t.json %t.s

// RUN: %{explain} -frounding-math | FileCheck %s --check-prefix=ROUNDING
// ROUNDING: {{^}}halve
// ROUNDING: -frounding-math turns floating-point folding off
// ROUNDING: {{^}}column
// ROUNDING-NOT: -frounding-math

#include <arm_sve.h>

// CHECK:      {{^}}halve
// CHECK-NEXT: loop verdicts.c:[[#@LINE+3]]: {{[0-9.]+}}x faster, {{.*}} cycles for the same work
// CHECK:      + loop: {{.*}} + loop:
void halve(float *p, int n) {
  for (int i = 0; i < n; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, n);
    svst1(pg, p + i, svdiv_x(pg, svld1(pg, p + i), 2));
  }
}

// CHECK:      {{^}}column
// CHECK-NEXT: loop verdicts.c:[[#@LINE+3]]: {{[0-9.]+}}x faster
void column(uint32_t *p, long stride, long rows) {
#pragma clang loop unroll_count(2)
  for (long row = 0; row < rows; ++row)
    svst1(svptrue_b32(), p + row * stride, svdiv_x(svptrue_b32(), svld1(svptrue_b32(), p + row * stride), 7));
}

// CHECK:      {{^}}unknown
// CHECK-NEXT: no verdict: the model lacks zipq1
// CHECK:      + no cycles: the model lacks zipq1
// CHECK:      --all-remarks shows
svuint32_t unknown(svuint32_t x, svuint32_t y, long n) {
  for (long i = 0; i < n; ++i)
    x = svzipq1(svdiv_x(svptrue_b32(), x, 7), y);
  return x;
}
