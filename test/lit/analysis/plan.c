// What the planner knows of a loop's full iterations, or why it gives up.
// RUN: %stock -O1 -fno-discard-value-names -S -emit-llvm %s -o - \
// RUN:   | %opt -passes='loop-simplify,lcssa,print<svefold-plan>' -disable-output 2>&1 | FileCheck %s
#include <arm_sve.h>

// CHECK-LABEL: Plan of %for.body in dot:
// CHECK-NEXT:  limit 0 <=s %n, speed 4 * vscale, gap 4 * vscale
// CHECK:       full %{{.*}}, 4 lanes a quadword
// CHECK:       decided %{{.*}} true
// CHECK:       induction %i.{{.*}} by (4 * vscale)
// CHECK:       stream from %a by (16 * vscale)
// CHECK:       stream from %b by (16 * vscale)
// CHECK:       accumulator %sum.{{.*}} through
// CHECK:       work:
// CHECK-NOT:   whilelt
svint32_t dot(const int *a, const int *b, long n) {
  svint32_t sum = svdup_s32(0);
  for (long i = 0; i < n; i += svcntw()) {
    svbool_t p = svwhilelt_b32(i, n);
    sum = svmla_m(p, sum, svld1(p, a + i), svld1(p, b + i));
  }
  return sum;
}

// CHECK-LABEL: Plan of %{{.*}} in faulting:
// CHECK-NEXT:  none: it uses first-faulting loads
void faulting(const int *a, int *b, long n) {
  for (long i = 0; i < n; i += svcntw()) {
    svbool_t p = svwhilelt_b32(i, n);
    svst1(p, b + i, svldff1(p, a + i));
  }
}
