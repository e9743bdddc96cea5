// Gathers and scatters whose addresses have a pattern.
// RUN: %clang -w -O2 -S -emit-llvm -fno-discard-value-names -Rpass=svefold %s -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks

#include "Inputs/case.h"

// CHECK-LABEL: @contiguous(
// CHECK: getelementptr i8, ptr %m, i64 8
// CHECK: masked.load
// FOLD-DAG: :[[@LINE+1]]:{{.*}} gather_contiguous:
CASE(contiguous) { return svld1_gather_index(pg, m, svindex_u32(2, 1)); }

// CHECK-LABEL: @counted_by_while(
// CHECK: masked.store
// FOLD-DAG: :[[@LINE+1]]:{{.*}} gather_contiguous:
CASE(counted_by_while) { svst1_scatter_index(svwhilelt_b32(s, 9U), m, svindex_u32(s, 1), x); }

// CHECK-LABEL: @start_may_wrap(
// CHECK: st1.scatter
CASE(start_may_wrap) { svst1_scatter_index(pg, m, svindex_u32(s, 1), x); }

// CHECK-LABEL: @reversed(
// CHECK: vector.reverse.nxv4i1
// CHECK: masked.load
// CHECK: vector.reverse.nxv4i32
// FOLD-DAG: :[[@LINE+1]]:{{.*}} gather_reversed:
CASE(reversed) { return svld1_gather_index(pg, m, svindex_s32(0, -1)); }

// CHECK-LABEL: @reversed_offsets_wrap(
// CHECK: ld1.gather
CASE(reversed_offsets_wrap) { return svld1_gather_index(pg, m, svindex_u32(0, -1)); }

// CHECK-LABEL: @reversed_bytes(
// CHECK: sext
// CHECK: vector.reverse.nxv4i32
// FOLD-DAG: :[[@LINE+1]]:{{.*}} extend_reversed_load:
CASE(reversed_bytes) { return svld1sb_gather_offset_s32(ALL, (int8_t *)m, svindex_s32(0, -1)); }

// CHECK-LABEL: @uniform(
// CHECK: lastb
// CHECK: store i32
// FOLD-DAG: :[[@LINE+1]]:{{.*}} gather_uniform:
CASE(uniform) { svst1_scatter_index(ALL, m, svdup_u32(s), x); }

// CHECK-LABEL: @no_lane_may_be_active(
// CHECK: ld1.gather
CASE(no_lane_may_be_active) { return svld1_gather_index(pg, m, svdup_u32(s)); }

// CHECK-LABEL: @both_fields(
// CHECK: ld2.sret
// CHECK-NOT: gather
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} gather_structure:
CASE(both_fields) { auto i = svindex_u32(0, 2); return svmul_x(pg, svld1_gather_index(pg, m, i), svld1_gather_index(pg, m + 1, i)); }

// CHECK-LABEL: @two_fields_of_three(
// CHECK: ld1.gather
// CHECK: ld1.gather
CASE(two_fields_of_three) { auto i = svindex_u32(0, 3); return svmul_x(pg, svld1_gather_index(pg, m, i), svld1_gather_index(pg, m + 1, i)); }

// CHECK-LABEL: @spaced(
// CHECK: masked.load.nxv8i16
// FOLD-DAG: :[[@LINE+1]]:{{.*}} gather_spaced:
CASE(spaced) { return svld1uh_gather_index_u32(pg, (uint16_t *)m, svindex_u32(0, 2)); }

// CHECK-LABEL: @spaced_wider(
// CHECK: ld1.gather
CASE(spaced_wider) { return svld1uh_gather_index_u32(pg, (uint16_t *)m, svindex_u32(0, 4)); }

// CHECK-LABEL: @alternate(
// CHECK: masked.load
// CHECK: masked.load
// CHECK: uzp1
// FOLD-DAG: :[[@LINE+1]]:{{.*}} gather_alternate:
CASE(alternate) { return svld1_gather_index(ALL, m, svindex_u32(0, 2)); }

// CHECK-LABEL: @alternate_under_mask(
// CHECK: ld1.gather
CASE(alternate_under_mask) { return svld1_gather_index(pg, m, svindex_u32(0, 2)); }

// CHECK-LABEL: @scaled(
// CHECK: ld1.gather.uxtw.index
// FOLD-DAG: :[[@LINE+1]]:{{.*}} gather_offsets:
CASE(scaled) { return svld1_gather_offset(pg, m, svlsl_x(pg, svand_x(pg, x, 63), 2)); }

// CHECK-LABEL: @scale_may_wrap(
// CHECK: ld1.gather.uxtw.nxv4i32
CASE(scale_may_wrap) { return svld1_gather_offset(pg, m, svlsl_x(pg, x, 2)); }

// CHECK-LABEL: @extended(
// CHECK: st1.scatter.sxtw.index.nxv2i64
// FOLD-DAG: :[[@LINE+1]]:{{.*}} gather_extended:
CASE(extended) { auto i = svextw_x(pg, svreinterpret_s64(x)); svst1_scatter_index(pg, (int64_t *)m, i, svreinterpret_s64(y)); }

// CHECK-LABEL: @extended_elsewhere(
// CHECK: st1.scatter.index.nxv2i64
CASE(extended_elsewhere) { auto i = svextw_z(q, svreinterpret_s64(x)); svst1_scatter_index(pg, (int64_t *)m, i, svreinterpret_s64(y)); }
