// A read of unspecified lanes that no warning can see.

// RUN: not svefold run %s --check -- -DFORM=_x 2>&1 | FileCheck %s --check-prefix=BUG
// BUG: error: 128 bits: the program reads unspecified inactive lanes of an _x result
// RUN: svefold run %s --check --vl 128,2048 -- -DFORM=_m

// Every type and kind of operation gets junk, at -O0 too.
// RUN: svefold run %s -- -DFORM=_x -mllvm -svefold-scramble-inactive | FileCheck %s
// RUN: svefold run %s -- -DFORM=_x -mllvm -svefold-scramble-inactive -O0 | FileCheck %s
// CHECK-COUNT-7: active 6, inactive junk

#include <arm_sve.h>
#include <stdio.h>

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)

template <class V> __attribute__((noinline)) V twice(svbool_t pg, V x) {
  return JOIN(svadd, FORM)(pg, x, x);
}

template <class V> void show(V x) {
  double other = x[1];
  printf("active %g, inactive %s\n", double(x[0]), other > 6 || other < -6 ? "junk" : "plausible");
}

int main() {
  svbool_t first = svptrue_pat_b8(SV_VL1);
  show(twice(first, svdup_s8(3)));
  show(twice(first, svdup_u16(3)));
  show(twice(first, svdup_s64(3)));
  show(twice(first, svdup_f16(3)));
  show(twice(first, svdup_f64(3)));
  if (JOIN(svadd, FORM)(svpfalse(), svdup_s32(0), 0)[0] != 0) {
    show(svneg_x(first, svdup_f32(-6)));
    show(svcvt_f32_x(first, svdup_s32(6)));
  }
}
