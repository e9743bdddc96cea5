// Networks of permutes, and products by an indexed lane.
// RUN: %clang -w -O2 -S -emit-llvm -fno-discard-value-names -Rpass=svefold %s -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks

#include "Inputs/case.h"

// CHECK-LABEL: @source(
// CHECK: ret <vscale x 4 x i32> %y
// FOLD-DAG: :[[@LINE+1]]:{{.*}} permute_is_value:
CASE(source) { return svuzp2(svzip1(x, y), svzip2(x, y)); }

// CHECK-LABEL: @halves_swapped(
// CHECK: uzp2
CASE(halves_swapped) { return svuzp2(svzip2(x, y), svzip1(x, y)); }

// CHECK-LABEL: @predicate_source(
// CHECK: ret <vscale x 16 x i1> %pg
// FOLD-DAG: :[[@LINE+1]]:{{.*}} permute_is_value:
CASE(predicate_source) { return svtrn1_b32(svtrn1_b32(pg, q), svtrn2_b32(pg, q)); }

// CHECK-LABEL: @splat(
// CHECK-NOT: splice
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} permute_is_value:
CASE(splat) { return svsplice(pg, svdup_u32(s), svdup_u32(s)); }

// CHECK-LABEL: @splat_gains_zeros(
// CHECK: compact
CASE(splat_gains_zeros) { return svcompact(pg, svdup_u32(s)); }

// CHECK-LABEL: @splat_index_may_be_too_large(
// CHECK: tbl
CASE(splat_index_may_be_too_large) { return svtbl(svdup_u32(s), x); }

// CHECK-LABEL: @lane(
// CHECK: extractelement <vscale x 4 x i32> %x, i64 0
// FOLD-DAG: :[[@LINE+1]]:{{.*}} permute_is_lane:
CASE(lane) { return svlastb(ALL, svrev(x)); }

// CHECK-LABEL: @lane_unknown(
// CHECK: lastb
CASE(lane_unknown) { return svlastb(pg, svrev(x)); }

// CHECK-LABEL: @table_is_zip(
// CHECK: zip1.nxv4i32({{.*}} %x, {{.*}} %x)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} permutes_as_one:
CASE(table_is_zip) { return svtbl(x, svlsr_x(ALL, svindex_u32(0, 1), 1)); }

// CHECK-LABEL: @reverses_only_at_128_bits(
// CHECK: tbl
CASE(reverses_only_at_128_bits) { return svtbl(x, svindex_u32(3, -1)); }

// CHECK-LABEL: @around_operation(
// CHECK-NOT: zip
// CHECK: uabd.u.nxv4i32({{.*}} %x, {{.*}} %y)
// CHECK-NOT: zip
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} permute_of_operation:
CASE(around_operation) { return svuzp1(svabd_x(ALL, svzip1(x, y), svzip1(y, x)), svabd_x(ALL, svzip2(x, y), svzip2(y, x))); }

// CHECK-LABEL: @operation_is_not_lane_wise(
// CHECK: addp{{.*}} %y, {{.*}} %x)
CASE(operation_is_not_lane_wise) { return svrev(svaddp_x(ALL, svrev(x), svrev(y))); }

// CHECK-LABEL: @reversed_operands(
// CHECK-NOT: reverse
// CHECK: uabd.u
// CHECK: reverse
// FOLD-DAG: :[[@LINE+1]]:{{.*}} operation_of_reverses:
CASE(reversed_operands) { return svabd_x(ALL, svrev(x), svrev(y)); }

// CHECK-LABEL: @mask_is_not_reversed(
// CHECK: reverse
// CHECK: reverse
// CHECK: uabd
CASE(mask_is_not_reversed) { return svabd_m(pg, svrev(x), svrev(y)); }

// CHECK-LABEL: @known_factor(
// CHECK: ret <vscale x 4 x i32> %x
// FOLD-DAG: :[[@LINE+1]]:{{.*}} indexed_lane_known:
CASE(known_factor) { return svmul_lane(x, svdupq_u32(5, 1, 7, 9), 1); }

// CHECK-LABEL: @factor_differs_by_quadword(
// CHECK: mul.lane
CASE(factor_differs_by_quadword) { return svmul_lane(x, svindex_u32(0, 1), 1); }

// CHECK-LABEL: @lane_factor(
// CHECK: mla.lane{{.*}} i32 2)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} factor_is_lane:
CASE(lane_factor) { auto k = svld1rq(ALL, m); return svmla_x(ALL, k, x, svdup_lane(k, 2)); }

// CHECK-LABEL: @quadwords_differ(
// CHECK-NOT: mla.lane
// CHECK: ret
CASE(quadwords_differ) { return svmla_x(ALL, y, x, svdup_lane(y, 2)); }
