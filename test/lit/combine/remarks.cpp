// The lane, constant, predicate and select folds each fire, under their own name.
// RUN: %clang -w -O2 -S -Rpass=svefold -fno-caret-diagnostics %s -o /dev/null 2>&1 | FileCheck %s

#include <arm_sve.h>

#define ALL svptrue_b32()
#define CASE(name) auto name(svbool_t pg, svbool_t q, svint32_t x, svint32_t y, svint32_t z, int s, int t, int32_t *m)

// CHECK-DAG: :[[@LINE+1]]:{{.*}} no_lane_active:
CASE(no_lane_active) { return svlogb_m(x, svpfalse(), svreinterpret_f32(y)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} all_lanes_active:
CASE(all_lanes_active) { return svlogb_m(x, ALL, svreinterpret_f32(y)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} dup_x_is_splat:
CASE(dup_x_is_splat) { return svdup_s32_x(pg, s); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} inactive_unseen:
CASE(inactive_unseen) { return svabd_x(pg, svmul_m(pg, x, y), z); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} select_one_side:
CASE(select_one_side) { return svabd_x(pg, svsel(pg, x, y), z); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} operand_unread:
CASE(operand_unread) { svint32_t w = svsel(pg, x, y); return svcreate2(w, svabd_x(pg, z, w)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} select_is_merge:
CASE(select_is_merge) { return svsel(pg, svabd_x(pg, x, y), x); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} constant_lanes:
CASE(constant_lanes) { return svrev(svdupq_s32(1, 2, 3, 4)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} constant_bits:
CASE(constant_bits) { return svlsr_x(pg, svreinterpret_u32(svand_x(pg, x, 15)), 4); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} predicate_redundant:
CASE(predicate_redundant) { return svand_z(pg, q, svnot_z(pg, q)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} predicate_range:
CASE(predicate_range) { return svand_z(pg, svcmpge(pg, x, 10), svcmple(pg, x, 20)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} predicate_one_compare:
CASE(predicate_one_compare) { return svorr_z(ALL, svcmpgt(ALL, x, y), svcmpeq(ALL, x, y)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} predicate_one_logic:
CASE(predicate_one_logic) { return svnot_z(pg, svand_z(pg, q, svrev_b8(q))); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} select_inverted:
CASE(select_inverted) { return svsel(svnot_z(ALL, pg), x, y); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} test_decided:
CASE(test_decided) { return svptest_any(svpfalse(), pg); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} test_absorbs_logic:
CASE(test_absorbs_logic) { return svcntp_b8(svptrue_b8(), svand_z(pg, pg, q)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} count_is_zero:
CASE(count_is_zero) { return svcntp_b32(pg, q) != 0; }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} derived_identity:
CASE(derived_identity) { return svhadd_m(pg, x, x); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} splats_to_scalar:
CASE(splats_to_scalar) { return svmul_x(pg, svdup_s32(s), svdup_s32(t)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} sdiv_by_multiply:
CASE(sdiv_by_multiply) { return svdiv_m(pg, x, 7); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} computed_already:
CASE(computed_already) { return svcreate2(svabd_x(ALL, x, y), svabd_x(pg, x, y)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} reuse_predicate:
CASE(reuse_predicate) { svst1(pg, m, svabd_x(ALL, svld1(pg, m), y)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} share_ptrue:
CASE(share_ptrue) { return svabd_x(ALL, svreinterpret_s32(svabd_x(svptrue_b8(), svreinterpret_s8(x), svreinterpret_s8(y))), z); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} compare_as_call:
CASE(compare_as_call) { return svcmpgt(ALL, x, y); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} not_as_call:
CASE(not_as_call) { return svnot_x(ALL, x); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} select_sides_swapped:
CASE(select_sides_swapped) { return svsel(svcmpge(ALL, y, z), svdup_s32(3), x); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} eor3_destination:
CASE(eor3_destination) { return sveor_x(ALL, sveor_x(ALL, y, z), x); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} opaque_no_lane:
CASE(opaque_no_lane) { return svrecpe_m(svreinterpret_u32(x), svpfalse(), svreinterpret_u32(y)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} opaque_all_lanes:
CASE(opaque_all_lanes) { return svrecpe_m(svreinterpret_u32(x), ALL, svreinterpret_u32(y)); }

// CHECK-DAG: :[[@LINE+1]]:{{.*}} extension_truncated:
CASE(extension_truncated) { svst1b(pg, (int8_t *)m, svextb_x(pg, x)); }
