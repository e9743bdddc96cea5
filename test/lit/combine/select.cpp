// Forms that InstCombine prefers and the back end compiles worse.
// RUN: %clang -w -O1 -S -Rpass=svefold %s -o %t.s 2> %t.remarks
// RUN: FileCheck %s < %t.s
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks

#include "Inputs/case.h"

// CHECK-LABEL: round_bound:
// CHECK-NOT: movk
// CHECK: cmphs
// FOLD-DAG: :[[@LINE+1]]:{{.*}} compare_bound_cheaper:
CASE(round_bound) { return svcmple(ALL, x, 0x20000); }

// CHECK-LABEL: immediate_bound:
// CHECK: cmplo {{.*}} #100
CASE(immediate_bound) { return svcmplt(ALL, x, 100); }

// CHECK-LABEL: cleared_by_scalar:
// CHECK-NOT: mvn
// CHECK: bic
// FOLD-DAG: :[[@LINE+1]]:{{.*}} inverted_splat_is_bic:
CASE(cleared_by_scalar) { return svbic_x(pg, x, uint32_t(n)); }

// CHECK-LABEL: odd_numbers_in_a_loop:
// CHECK: adr z
CASE(odd_numbers_in_a_loop) {
  for (uint64_t i = 0; i < n; i += svcntw())
    svst1(ALL, m + i, svadd_x(ALL, svlsl_x(ALL, svld1(ALL, m + i), 1), 1));
}

// At -O1 LLVM has no dead-store elimination.
// CHECK-LABEL: array_never_read:
// CHECK-NOT: st1w
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} store_unread:
CASE(array_never_read) { uint32_t t[64]; svst1(pg, t, x); return svld1(pg, t); }

// CHECK-LABEL: array_read_by_a_scalar:
// CHECK: st1w
CASE(array_read_by_a_scalar) { uint32_t t[64] = {}; svst1(pg, t, x); return t[n]; }

// CHECK-LABEL: array_escapes:
// CHECK: st1w
void keep(uint32_t *);
CASE(array_escapes) { uint32_t t[65]; svst1(pg, t + 1, x); keep(t); }
