// Predicate logic, compares and tests, and the instructions chosen for them.
// RUN: %clang -w -O2 -S -Rpass=svefold %s -o %t.out 2> %t.remarks
// RUN: FileCheck %s < %t.out
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks

#include "Inputs/case.h"
#define F(v) svreinterpret_f32(v)
#define S(v) svreinterpret_s32(v)

// CHECK-LABEL: redundant:
// CHECK: // %bb

// CHECK-NEXT: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} predicate_redundant:
CASE(redundant) { return svorr_z(pg, q, svnot_z(pg, q)); }

// CHECK-LABEL: bits_between_lanes:
// CHECK: ptrue p{{[0-9]+}}.s
// CHECK: and
CASE(bits_between_lanes) { return svand_z(svptrue_b8(), pg, ALL); }

// CHECK-LABEL: range:
// CHECK: sub z0.s, z0.s, #48
// CHECK-NEXT: cmplo p0.s, p0/z, z0.s, #10
// CHECK-NEXT: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} predicate_range:
CASE(range) { return svand_z(pg, svcmpge(pg, x, 48), svcmple(pg, x, 57)); }

// CHECK-LABEL: two_ranges:
// CHECK: cmpeq
// CHECK: cmpeq
CASE(two_ranges) { return svorr_z(pg, svcmpeq(pg, x, 3), svcmpeq(pg, x, 7)); }

// CHECK-LABEL: inverted:
// CHECK: cmphs p0.s, p0/z, z1.s, z0.s
// CHECK-NEXT: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} predicate_one_compare:
CASE(inverted) { return svnot_z(ALL, svcmpgt(ALL, x, y)); }

// CHECK-LABEL: unordered_is_not_inverse:
// CHECK: fcmgt
// CHECK: not
CASE(unordered_is_not_inverse) { return svnot_z(ALL, svcmpgt(ALL, F(x), F(y))); }

// CHECK-LABEL: logic:
// CHECK: rev
// CHECK-NEXT: bic
// CHECK-NEXT: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} predicate_one_logic:
CASE(logic) { return svand_z(pg, q, svnot_z(pg, svrev_b8(q))); }

// CHECK-LABEL: select_of_not:
// CHECK-NOT: ptrue
// CHECK: p0/m, z1.s
// FOLD-DAG: :[[@LINE+1]]:{{.*}} select_inverted:
CASE(select_of_not) { return svsel(svnot_z(ALL, pg), x, y); }

// CHECK-LABEL: test_of_disjoint:
// CHECK: mov w0, wzr
// CHECK-NEXT: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} test_decided:
CASE(test_of_disjoint) { return svptest_any(q, svbic_z(pg, pg, q)); }

// CHECK-LABEL: test_of_and:
// CHECK: // %bb
// CHECK-NEXT: ptest
// FOLD-DAG: :[[@LINE+1]]:{{.*}} test_absorbs_logic:
CASE(test_of_and) { return svptest_any(svptrue_b8(), svand_z(pg, q, q)); }

// CHECK-LABEL: count_not_zero:
// CHECK-NOT: cntp
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} count_is_zero:
CASE(count_not_zero) { return svcntp_b32(pg, svcmpeq(pg, x, y)) != 0; }

// CHECK-LABEL: count_not_one:
// CHECK: cntp
CASE(count_not_one) { return svcntp_b32(pg, svcmpeq(pg, x, y)) != 1; }

// CHECK-LABEL: masks:
// CHECK: cmphi
// CHECK: cmphi
// CHECK-NOT: and
// FOLD-DAG: :[[@LINE+1]]:{{.*}} generic_one_compare:
CASE(masks) { return svand_x(ALL, svdup_u32_z(svcmpgt(ALL, x, y), -1), svdup_u32_z(svcmpgt(ALL, x, 9), -1)); }

// CHECK-LABEL: three_masks:
// CHECK: rev
// CHECK-NEXT: bic
// FOLD-DAG: :[[@LINE+1]]:{{.*}} generic_one_logic:
CASE(three_masks) { return svbic_x(ALL, svand_x(ALL, svdup_u32_z(pg, -1), svdup_u32_z(q, -1)), svdup_u32_z(svrev_b8(q), -1)); }

// CHECK-LABEL: widened:
// CHECK: ptrue
// CHECK-NEXT: cmphi
// CHECK-NEXT: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} compare_as_call:
CASE(widened) { return svcmpgt(ALL, x, y); }

// CHECK-LABEL: constant_side:
// CHECK: cmphs
// CHECK-NEXT: mov z0.s, p0/m, #5
// CHECK-NEXT: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} select_sides_swapped:
CASE(constant_side) { return svsel(svcmpge(ALL, x, y), svdup_u32(5), x); }

// CHECK-LABEL: three_way:
// CHECK: eor3 z0.d, z0.d
// CHECK-NEXT: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} eor3_destination:
CASE(three_way) { return sveor3(y, svreinterpret_u32(svdup_u64(n)), x); }

// CHECK-LABEL: reused:
// CHECK-NOT: ptrue
// CHECK: clz z0.s, p0/m
// FOLD-DAG: :[[@LINE+1]]:{{.*}} reuse_predicate:
CASE(reused) { svst1(pg, m, svclz_x(ALL, x)); }

// CHECK-LABEL: shared:
// CHECK: ptrue p0.s
// CHECK-NOT: ptrue
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} share_ptrue:
CASE(shared) { return svclz_x(svptrue_b64(), svreinterpret_u64(svcnt_x(ALL, x))); }
