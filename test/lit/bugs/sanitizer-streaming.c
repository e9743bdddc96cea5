// Streaming mode has no gathers, so three-field accesses stay as they are.

// RUN: %clang -O2 -march=armv9-a+sme -fsanitize=address -S %s -o - | FileCheck %s

#include <arm_sve.h>

// CHECK-LABEL: three:
// CHECK: ld3w
svint32x3_t three(svbool_t pg, const int *p) __arm_streaming { return svld3(pg, p); }

// CHECK-LABEL: two:
// CHECK: __asan_report_store4
void two(svbool_t pg, int *p, svint32x2_t v) __arm_streaming { svst2(pg, p, v); }
