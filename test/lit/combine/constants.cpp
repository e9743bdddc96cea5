// Identities derived from the rows, constant folding and strength reduction.
// RUN: %clang -w -O2 -S -emit-llvm -fno-discard-value-names -Rpass=svefold %s -o %t.out 2> %t.remarks
// RUN: FileCheck %s < %t.out
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks

#include "Inputs/case.h"
#define F(v) svreinterpret_f32(v)
#define S(v) svreinterpret_s32(v)

// CHECK-LABEL: @identity(
// CHECK: ret {{.*}} %x
// FOLD-DAG: :[[@LINE+1]]:{{.*}} derived_identity:
CASE(identity) { return svbcax(x, y, ~0u); }

// CHECK-LABEL: @one_operation_left(
// CHECK: sve.add.nxv4i32
// FOLD-DAG: :[[@LINE+1]]:{{.*}} derived_identity:
CASE(one_operation_left) { return svmla_m(pg, x, y, 1); }

// CHECK-LABEL: @adding_zero_changes_sign(
// CHECK: fadd
CASE(adding_zero_changes_sign) { return svadd_x(pg, F(x), 0.0f); }

// CHECK-LABEL: @splats(
// CHECK: ret {{.*}} splat (i32 23)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} constant_lanes:
CASE(splats) { return svclz_x(pg, svdup_u32(256)); }

// CHECK-LABEL: @series(
// CHECK: sve.index.nxv4i32(i32 3, i32 2)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} constant_lanes:
CASE(series) { return svqadd(svindex_u32(0, 2), 3); }

// CHECK-LABEL: @series_saturates_when_long(
// CHECK: uadd.sat
CASE(series_saturates_when_long) { return svqadd(svindex_u32(0, 1), 0xfffffff0); }

// CHECK-LABEL: @count(
// CHECK: ret i64 3
// FOLD-DAG: :[[@LINE+1]]:{{.*}} constant_lanes:
CASE(count) { return svcntp_b32(ALL, svptrue_pat_b32(SV_VL3)); }

// CHECK-LABEL: @count_depends_on_length(
// CHECK: sve.cntp
CASE(count_depends_on_length) { return svcntp_b32(ALL, svptrue_pat_b32(SV_VL5)); }

// CHECK-LABEL: @decided_by_range(
// CHECK: ret {{.*}} zeroinitializer
// FOLD-DAG: :[[@LINE+1]]:{{.*}} constant_bits:
CASE(decided_by_range) { return svcmpgt(pg, svcnt_x(pg, x), 32); }

// CHECK-LABEL: @at_edge_of_range(
// CHECK: sve.cmpeq{{.*}}%x, {{.*}}splat (i32 -1)
CASE(at_edge_of_range) { return svcmpgt(pg, svcnt_x(pg, x), 31); }

// CHECK-LABEL: @range_of_other_lanes(
// CHECK: sve.cmphi
CASE(range_of_other_lanes) { return svcmpgt(pg, svcnt_m(y, q, x), 32); }

// CHECK-LABEL: @scalar(
// CHECK: llvm.umax.i32
// FOLD-DAG: :[[@LINE+1]]:{{.*}} splats_to_scalar:
CASE(scalar) { return svmax_x(pg, svdup_u32(s), svdup_u32(n)); }

// CHECK-LABEL: @lane_is_one(
// CHECK: ret {{.*}} %x
// FOLD-DAG: :[[@LINE+1]]:{{.*}} indexed_lane_known:
CASE(lane_is_one) { return svmul_lane(x, svdupq_u32(4, 1, 3, 2), 1); }

// CHECK-LABEL: @unsigned_ten(
// CHECK: umulh
// CHECK-NOT: div
// FOLD-DAG: :[[@LINE+1]]:{{.*}} udiv_by_multiply:
CASE(unsigned_ten) { return svdiv_x(pg, x, 10); }

// CHECK-LABEL: @signed_seven(
// CHECK: smulh
// CHECK-NOT: div
// FOLD-DAG: :[[@LINE+1]]:{{.*}} sdiv_by_multiply:
CASE(signed_seven) { return svdiv_x(pg, S(x), 7); }

// CHECK-LABEL: @exact_reciprocal(
// CHECK: fmul {{.*}} 2.500000e-01
// FOLD-DAG: :[[@LINE+1]]:{{.*}} fdiv_exact_reciprocal:
CASE(exact_reciprocal) { return svdiv_x(pg, F(x), 4.0f); }

// CHECK-LABEL: @inexact_reciprocal(
// CHECK: fdiv
CASE(inexact_reciprocal) { return svdiv_x(pg, F(x), 5.0f); }

// CHECK-LABEL: @after_inlining(
// CHECK: shl {{.*}} splat (i32 3)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} mul_pow2:
CASE(after_inlining) { return [&](uint32_t k) { return svmul_x(pg, x, k); }(8); }

// CHECK-LABEL: @scalar_power_of_two(
// CHECK: lsr
// FOLD-DAG: :[[@LINE+1]]:{{.*}} udiv_scalar_pow2:
CASE(scalar_power_of_two) { return svdiv_x(pg, x, 1u << s); }

// CHECK-LABEL: @scalar_may_be_zero(
// CHECK: udiv
CASE(scalar_may_be_zero) { return svdiv_x(pg, x, s & 8); }
