// Loads whose value is at hand, and stores that change nothing.
// RUN: %clang -w -O2 -S -emit-llvm -fno-discard-value-names -Rpass=svefold %s -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks

#include "Inputs/case.h"

// CHECK-LABEL: @no_lane(
// CHECK-NOT: st2
// CHECK: ret void
// FOLD-DAG: :[[@LINE+1]]:{{.*}} access_no_lane:
CASE(no_lane) { svst2(svwhilelt_b32(3, 3), m, svcreate2(x, y)); }

// CHECK-LABEL: @forwarded(
// CHECK-NOT: masked.load
// CHECK: mul.nxv4i32({{.*}} %y, {{.*}} %x)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} load_at_hand:
CASE(forwarded) { svst1(ALL, m, x); return svmul_m(pg, y, svld1(pg, m)); }

// CHECK-LABEL: @forwarded_over_branch(
// CHECK-NOT: masked.load
// CHECK: mul.nxv4i32({{.*}} %y, {{.*}} %x)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} load_at_hand:
CASE(forwarded_over_branch) { svst1(ALL, m, x); if (n) svst1_vnum(q, m, 1, y); return svmul_m(pg, y, svld1(pg, m)); }

// CHECK-LABEL: @forwarded_past_other_type(
// CHECK-NOT: masked.load
// CHECK: mul.nxv4i32({{.*}} %y, {{.*}} %x)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} load_at_hand:
CASE(forwarded_past_other_type) { svst1(ALL, m, x); svst1(q, f, svdup_f32(1)); return svmul_m(pg, y, svld1(pg, m)); }

// CHECK-LABEL: @forwarded_pair(
// CHECK-NOT: ld2
// CHECK: mul.nxv4i32({{.*}} %x, {{.*}} %y)
// FOLD-DAG: :[[@LINE+1]]:{{.*}} load_at_hand:
CASE(forwarded_pair) { svst2(pg, m, svcreate2(x, y)); return svmul_m(pg, x, svget2(svld2(pg, m), 1)); }

// CHECK-LABEL: @forwarded_scalar(
// CHECK: extractelement <vscale x 4 x i32> %x, i64 3
// FOLD-DAG: :[[@LINE+1]]:{{.*}} load_at_hand:
CASE(forwarded_scalar) { svst1(ALL, m, x); return m[3]; }

// CHECK-LABEL: @scalar_may_lie_past_the_vector(
// CHECK: load i32
CASE(scalar_may_lie_past_the_vector) { svst1(ALL, m, x); return m[4]; }

// CHECK-LABEL: @mask_is_no_subset(
// CHECK: masked.load
CASE(mask_is_no_subset) { svst1(q, m, x); return svmul_m(pg, y, svld1(pg, m)); }

// CHECK-LABEL: @store_may_alias(
// CHECK: masked.load
CASE(store_may_alias) { svst1(ALL, m, x); svst1(q, m + n, y); return svmul_m(pg, y, svld1(pg, m)); }

// CHECK-LABEL: @call_between(
// CHECK: masked.load
CASE(call_between) { svst1(ALL, m, x); opaque(); return svmul_m(pg, y, svld1(pg, m)); }

// CHECK-LABEL: @load_is_volatile(
// CHECK: load volatile i32
CASE(load_is_volatile) { svst1(ALL, m, x); return +*(volatile uint32_t *)m; }

// CHECK-LABEL: @load_may_fault_first(
// CHECK: ldff1
CASE(load_may_fault_first) { svst1(ALL, m, x); return svldff1(pg, m); }

// CHECK-LABEL: @widened(
// CHECK-NOT: masked.load
// CHECK: load <vscale x 4 x i32>, {{.*}} !tbaa
// CHECK-NOT: load
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} load_widened:
CASE(widened) { auto v = svld1(pg, m); return svmul_m(pg, svld1(ALL, m), v); }

// CHECK-LABEL: @wider_load_may_not_run(
// CHECK: masked.load
CASE(wider_load_may_not_run) { auto v = svmul_m(pg, x, svld1(pg, m)); return n ? svld1(ALL, m) : v; }

// CHECK-LABEL: @overwritten(
// CHECK-NOT: stnt1
// CHECK: store <vscale x 4 x i32> %y
// FOLD-DAG: :[[@LINE+1]]:{{.*}} store_overwritten:
CASE(overwritten) { svstnt1(pg, m, x); svst1(ALL, m, y); }

// CHECK-LABEL: @read_before_overwritten(
// CHECK: stnt1
CASE(read_before_overwritten) { svstnt1(pg, m, x); auto v = m[n]; svst1(ALL, m, y); return v; }

// CHECK-LABEL: @may_throw_before_overwritten(
// CHECK: stnt1
CASE(may_throw_before_overwritten) { svstnt1(pg, m, x); opaque(); svst1(ALL, m, y); }

// CHECK-LABEL: @partly_overwritten(
// CHECK: stnt1
CASE(partly_overwritten) { svstnt1(pg, m, x); svst1(q, m, y); }

// CHECK-LABEL: @unchanged(
// CHECK-NOT: st3
// CHECK: ret void
// FOLD-DAG: :[[@LINE+1]]:{{.*}} store_unchanged:
CASE(unchanged) { svst3(pg, m, svld3(ALL, m)); }

// CHECK-LABEL: @stores_zeros_too(
// CHECK: st3
CASE(stores_zeros_too) { svst3(ALL, m, svld3(pg, m)); }

// CHECK-LABEL: @blend(
// CHECK-NOT: load
// CHECK: masked.store{{.*}} %x, {{.*}} !tbaa
// FOLD-DAG: :[[@LINE+1]]:{{.*}} store_of_blend:
CASE(blend) { svst1(ALL, m, svsel(pg, x, svld1(ALL, m))); }

// CHECK-LABEL: @blend_of_other_memory(
// CHECK: select
CASE(blend_of_other_memory) { svst1(ALL, m, svsel(pg, x, svld1(ALL, m + 1))); }

// CHECK-LABEL: @both_sides(
// CHECK-NOT: masked.store
// CHECK: select
// CHECK-NOT: masked.store
// CHECK: store <vscale
// FOLD-DAG: :[[@LINE+1]]:{{.*}} store_other_lanes:
CASE(both_sides) { svst1(pg, m, x); svst1(svnot_z(ALL, pg), m, y); }

// CHECK-LABEL: @some_lanes_unstored(
// CHECK: masked.store
// CHECK: masked.store
CASE(some_lanes_unstored) { svst1(pg, m, x); svst1(svbic_z(q, q, pg), m, y); }

// The SLP vectoriser does better with the loads than with lane moves.
// CHECK-LABEL: @several_lanes_of_a_local(
// CHECK: store <vscale x 4 x i32> %x
CASE(several_lanes_of_a_local) { uint32_t t[64]; svst1(ALL, t, x); return t[0] / t[1] + t[3]; }
