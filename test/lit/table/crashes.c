// Generic forms that crash LLVM's own passes or its back end, were they used.
// RUN: svefold-cc -O2 -mllvm -svefold-lower=all -S %s -o - | FileCheck %s
// RUN: svefold-cc -O2 -mllvm -svefold-lower=vp -S %s -o - | FileCheck %s
#include <arm_sve.h>

// CHECK-LABEL: sum_of_sums:
// CHECK: uaddv
uint16_t sum_of_sums(svuint8_t X, svuint8_t Y) {
  return svaddv(svptrue_b8(), X) + svaddv(svptrue_b8(), Y);
}

// CHECK-LABEL: sum_of_counts:
// CHECK: uaddv
uint64_t sum_of_counts(svbool_t P, svbool_t Q) { return svcntp_b8(P, P) + svcntp_b8(Q, Q); }

// CHECK-LABEL: all_true_triples:
// CHECK-NOT: ld3
// CHECK: ret
svint32_t all_true_triples(const int32_t *From) { return svget3(svld3(svptrue_b32(), From), 1); }

// CHECK-LABEL: two_vector_table:
// CHECK-NOT: splice
// CHECK: ret
svint8_t two_vector_table(svbool_t Pg, svint8_t X, svint8_t Y) { return svsplice(Pg, X, Y); }
