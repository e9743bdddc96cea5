// Reductions of few lanes, of equal lanes and of lanes that were only moved.
// RUN: %clang -w -O2 -S -emit-llvm -fno-discard-value-names -Rpass=svefold %s -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks

#include "Inputs/case.h"

// CHECK-LABEL: @no_lane(
// CHECK-NOT: fadda
// CHECK: ret float
// FOLD-DAG: :[[@LINE+1]]:{{.*}} reduce_nothing:
CASE(no_lane) { return svadda(svpfalse(), *f, svreinterpret_f32(x)); }

// CHECK-LABEL: @adding_zero_changes_sign(
// CHECK: fadda
CASE(adding_zero_changes_sign) { return svadda(pg, *f, svdup_f32(0)); }

// CHECK-LABEL: @splat(
// CHECK: cntp
// CHECK: mul
// FOLD-DAG: :[[@LINE+1]]:{{.*}} reduce_splat:
CASE(splat) { return svaddv(pg, svdup_u32(s)); }

// CHECK-LABEL: @float_sum_rounds(
// CHECK: faddv
CASE(float_sum_rounds) { return svaddv(pg, svdup_f32(*f)); }

// CHECK-LABEL: @one_lane(
// CHECK: extractelement
// FOLD-DAG: :[[@LINE+1]]:{{.*}} reduce_one_lane:
CASE(one_lane) { return svmaxv(svptrue_pat_b32(SV_VL1), x); }

// CHECK-LABEL: @two_lanes(
// CHECK: umaxv
CASE(two_lanes) { return svmaxv(svptrue_pat_b32(SV_VL2), x); }

// CHECK-LABEL: @flags(
// CHECK: ptest.any
// CHECK: select
// FOLD-DAG: :[[@LINE+1]]:{{.*}} reduce_flags:
CASE(flags) { return svmaxv(ALL, svsel(pg, svdup_u32(5), svdup_u32(3))); }

// CHECK-LABEL: @flags_may_be_inactive(
// CHECK: umaxv
CASE(flags_may_be_inactive) { return svmaxv(q, svsel(pg, svdup_u32(5), svdup_u32(3))); }

// CHECK-LABEL: @blend(
// CHECK-NOT: select
// CHECK: umaxv{{.*}} %x)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} reduce_blend:
CASE(blend) { return svmaxv(ALL, svsel(pg, x, svdup_u32(0))); }

// CHECK-LABEL: @zero_is_no_identity(
// CHECK: select
// CHECK: uminv
CASE(zero_is_no_identity) { return svminv(ALL, svsel(pg, x, svdup_u32(0))); }

// CHECK-LABEL: @rotated(
// CHECK: uaddv{{.*}} %x)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} reduce_permute:
CASE(rotated) { return svaddv(ALL, svext(x, x, 1)); }

// CHECK-LABEL: @order_of_float_sum(
// CHECK: sve.ext
// CHECK: faddv
CASE(order_of_float_sum) { return svaddv(ALL, svreinterpret_f32(svext(x, x, 1))); }

// CHECK-LABEL: @counted(
// CHECK-NOT: reverse
// CHECK: cntp
// FOLD-DAG: :[[@LINE+1]]:{{.*}} count_of_permute:
CASE(counted) { return svcntp_b8(svptrue_b8(), svrev_b8(pg)); }

// CHECK-LABEL: @counted_under_mask(
// CHECK: reverse
// CHECK: cntp
CASE(counted_under_mask) { return svcntp_b8(q, svrev_b8(pg)); }

// CHECK-LABEL: @together(
// CHECK: sve.orv
// CHECK-NOT: sve.orv
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} reduce_together:
CASE(together) { return svorv(pg, x) | svorv(pg, y); }

// CHECK-LABEL: @masks_differ(
// CHECK: sve.orv
// CHECK: sve.orv
CASE(masks_differ) { return svorv(pg, x) | svorv(q, y); }

// CHECK-LABEL: @lanes_may_overflow(
// CHECK: uaddv
// CHECK: uaddv
CASE(lanes_may_overflow) { return svaddv(pg, x) + svaddv(pg, y); }
