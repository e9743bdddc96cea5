// Folds that follow from which lanes are active and which are seen.
// RUN: %clang -w -O2 -S -emit-llvm -fno-discard-value-names -Rpass=svefold %s -o %t.out 2> %t.remarks
// RUN: FileCheck %s < %t.out
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks

#include "Inputs/case.h"
#define F(v) svreinterpret_f32(v)
#define S(v) svreinterpret_s32(v)

// CHECK-LABEL: @none_active(
// CHECK: ret {{.*}} %x
// FOLD-DAG: :[[@LINE+1]]:{{.*}} no_lane_active:
CASE(none_active) { return svhadd_m(svpfalse(), x, y); }

// CHECK-LABEL: @all_active(
// CHECK: sub <vscale x 4 x i32> %y, %x
// FOLD-DAG: :[[@LINE+1]]:{{.*}} all_lanes_active:
CASE(all_active) { return svsubr_m(ALL, x, y); }

// CHECK-LABEL: @all_of_wider_lanes_only(
// CHECK: llvm.aarch64.sve.subr
CASE(all_of_wider_lanes_only) { return svsubr_m(svptrue_b64(), x, y); }

// CHECK-LABEL: @unknown_lanes(
// CHECK-NOT: llvm.aarch64.sve.dup
// CHECK: shufflevector
// FOLD-DAG: :[[@LINE+1]]:{{.*}} dup_x_is_splat:
CASE(unknown_lanes) { return svdup_u32_x(pg, s); }

// CHECK-LABEL: @stored_under_same(
// CHECK: umax.u
// FOLD-DAG: :[[@LINE+1]]:{{.*}} inactive_unseen:
CASE(stored_under_same) { svst1(pg, m, svmax_m(pg, x, y)); }

// CHECK-LABEL: @stored_under_other(
// CHECK: umax.nxv4i32
CASE(stored_under_other) { svst1(q, m, svmax_m(pg, x, y)); }

// CHECK-LABEL: @stored_and_returned(
// CHECK: umax.nxv4i32
CASE(stored_and_returned) { auto v = svmax_m(pg, x, y); svst1(pg, m, v); return v; }

// CHECK-LABEL: @one_side(
// CHECK-NOT: select
// CHECK: masked.store
// FOLD-DAG: :[[@LINE+1]]:{{.*}} select_one_side:
CASE(one_side) { svst1(pg, m, svadd_x(ALL, svsel(pg, x, y), 7)); }

// CHECK-LABEL: @unread(
// CHECK: umax.u.nxv4i32({{.*}} %x,
// FOLD-DAG: :[[@LINE+1]]:{{.*}} operand_unread:
CASE(unread) { auto v = svsel(pg, x, y); svst1(ALL, m, v); return svmax_x(pg, v, 300); }

// CHECK-LABEL: @merge(
// CHECK: umax.nxv4i32({{.*}} %x, {{.*}} %y)
// CHECK-NOT: select
// FOLD-DAG: :[[@LINE+1]]:{{.*}} select_is_merge:
CASE(merge) { return svsel(pg, svmax_x(ALL, y, x), x); }

// CHECK-LABEL: @merge_of_other_lanes(
// CHECK: udiv.u
// CHECK: select
CASE(merge_of_other_lanes) { return svsel(pg, svdiv_x(q, x, y), x); }

// CHECK-LABEL: @commuted(
// CHECK: ret {{.*}} zeroinitializer
// FOLD-DAG: :[[@LINE+1]]:{{.*}} computed_already:
CASE(commuted) { return svsub_x(pg, svabd_x(pg, x, y), svabd_x(pg, y, x)); }

// CHECK-LABEL: @not_commuted(
// CHECK: udiv.u
// CHECK: udiv.u
CASE(not_commuted) { return svsub_x(pg, svdiv_x(pg, x, y), svdiv_x(pg, y, x)); }

// CHECK-LABEL: @stored_narrow(
// CHECK-NOT: sxtb
// CHECK: masked.store
// FOLD-DAG: :[[@LINE+1]]:{{.*}} extension_truncated:
CASE(stored_narrow) { svst1b(pg, (int8_t *)m, svextb_x(pg, S(x))); }

// CHECK-LABEL: @stored_too_wide(
// CHECK: sxtb
CASE(stored_too_wide) { svst1h(pg, (int16_t *)m, svextb_x(pg, S(x))); }

// CHECK-LABEL: @chain_cancels(
// CHECK: ret {{.*}} %x
// FOLD-DAG: :[[@LINE+1]]:{{.*}} sub_add_cancel:
CASE(chain_cancels) { return svsub_m(pg, svadd_m(pg, x, y), y); }

// CHECK-LABEL: @chain_of_two_predicates(
// CHECK: sve.add
// CHECK: sve.sub
CASE(chain_of_two_predicates) { return svsub_m(pg, svadd_m(q, x, y), y); }

// CHECK-LABEL: @reversed_predicate_settles(
// CHECK: vector.reverse.nxv4i1
CASE(reversed_predicate_settles) { return svrev(svadd_m(pg, svrev(x), svrev(y))); }
