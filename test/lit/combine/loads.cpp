// Loads of constants, and loads and stores that do the work of a permute.
// RUN: %clang -w -O2 -S -emit-llvm -fno-discard-value-names -Rpass=svefold %s -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks

#include "Inputs/case.h"

// CHECK-LABEL: @table_is_splat(
// CHECK: ret <vscale x 4 x i32> splat (i32 7)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} load_of_constants:
CASE(table_is_splat) { static const uint32_t k[] = {7, 7, 7, 7}; return svld1rq(ALL, k); }

// CHECK-LABEL: @table_may_change(
// CHECK: ld1rq
CASE(table_may_change) { extern uint32_t table[4]; return svld1rq(ALL, table); }

// CHECK-LABEL: @table_is_masked(
// CHECK: ld1rq
CASE(table_is_masked) { static const uint32_t k[] = {7, 7, 7, 7}; return svld1rq(pg, k); }

// CHECK-LABEL: @first_lanes(
// CHECK: ld1rq.nxv4i32(<vscale x 4 x i1> splat (i1 true)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} quadword_all_active:
CASE(first_lanes) { return svld1rq(svptrue_pat_b32(SV_VL4), m); }

// CHECK-LABEL: @too_few_lanes(
// CHECK: ptrue.nxv4i1(i32 3)
CASE(too_few_lanes) { return svld1rq(svptrue_pat_b32(SV_VL3), m); }

// CHECK-LABEL: @local_table(
// CHECK-NOT: alloca
// CHECK: dupq.lane
// FOLD-DAG: :[[@LINE+1]]:{{.*}} quadword_of_local:
CASE(local_table) { uint32_t t[] = {s, 1, s, 2}; return svld1rq(ALL, t); }

// CHECK-LABEL: @first_quadword(
// CHECK: ld1rq{{.*}} !tbaa
// FOLD-DAG: :[[@LINE+1]]:{{.*}} quadword_of_load:
CASE(first_quadword) { return svdupq_lane(svld1(ALL, m), 0); }

// CHECK-LABEL: @quadword_may_be_missing(
// CHECK: dupq.lane
CASE(quadword_may_be_missing) { return svdupq_lane(svld1(ALL, m), 1); }

// CHECK-LABEL: @one_lane(
// CHECK: load i32
// FOLD-DAG: :[[@LINE+1]]:{{.*}} lane_of_load:
CASE(one_lane) { return svdup_lane(svld1rq(ALL, m), 2); }

// CHECK-LABEL: @lane_may_be_inactive(
// CHECK: ld1rq
CASE(lane_may_be_inactive) { return svdup_lane(svld1rq(pg, m), 2); }

// CHECK-LABEL: @unpacked(
// CHECK: load <vscale x 2 x i32>, {{.*}} !tbaa
// CHECK: zext
// FOLD-DAG: :[[@LINE+1]]:{{.*}} unpack_of_load:
CASE(unpacked) { return svunpkhi(svld1(ALL, m)); }

// CHECK-LABEL: @unpacked_lanes_may_be_inactive(
// CHECK: uunpkhi
CASE(unpacked_lanes_may_be_inactive) { return svunpkhi(svld1(pg, m)); }

// CHECK-LABEL: @zeroed(
// CHECK: masked.load
// CHECK-NOT: select
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} zeroed_load:
CASE(zeroed) { return svsel(pg, svld1(ALL, m), svdup_u32(0)); }

// CHECK-LABEL: @filled_with_ones(
// CHECK: select
CASE(filled_with_ones) { return svsel(pg, svld1(ALL, m), svdup_u32(1)); }

// CHECK-LABEL: @zipped_pairs(
// CHECK: load <vscale x 4 x i32>, ptr %m
// FOLD-DAG: :[[@LINE+1]]:{{.*}} zip_of_pairs:
CASE(zipped_pairs) { auto t = svld2(ALL, m); return svzip1(svget2(t, 0), svget2(t, 1)); }

// CHECK-LABEL: @zipped_the_other_way(
// CHECK: zip1
CASE(zipped_the_other_way) { auto t = svld2(ALL, m); return svzip1(svget2(t, 1), svget2(t, 0)); }

// CHECK-LABEL: @unzipped_pairs(
// CHECK: store <vscale x 4 x i32> %x
// CHECK: store <vscale x 4 x i32> %y
// FOLD-DAG: :[[@LINE+1]]:{{.*}} pairs_of_unzips:
CASE(unzipped_pairs) { svst2(ALL, m, svcreate2(svuzp1(x, y), svuzp2(x, y))); }

// CHECK-LABEL: @unzipped_under_mask(
// CHECK: st2
CASE(unzipped_under_mask) { svst2(pg, m, svcreate2(svuzp1(x, y), svuzp2(x, y))); }

// CHECK-LABEL: @extended(
// CHECK: sext <vscale x 4 x i8>
// FOLD-DAG: :[[@LINE+1]]:{{.*}} extend_of_load:
CASE(extended) { return svextb_x(pg, svld1ub_s32(pg, (uint8_t *)m)); }

// CHECK-LABEL: @extended_from_other_size(
// CHECK: zext <vscale x 4 x i16>
CASE(extended_from_other_size) { return svextb_x(pg, svld1uh_s32(pg, (uint16_t *)m)); }

// CHECK-LABEL: @packed(
// CHECK: store <vscale x 2 x i32>
// FOLD-DAG: :[[@LINE+1]]:{{.*}} store_of_pack:
CASE(packed) { svst1(svwhilelt_b32(0UL, svcntd()), m, svuzp1(x, y)); }

// CHECK-LABEL: @packed_past_the_half(
// CHECK: uzp1
CASE(packed_past_the_half) { svst1(svwhilelt_b32(0UL, svcntd() + 1), m, svuzp1(x, y)); }
