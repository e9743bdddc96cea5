// Instructions that are chosen by what the code means, and counts and
// reductions that are predicates. Each is followed by near misses.
// RUN: %clang -w -O2 -S -emit-llvm -fno-discard-value-names -Rpass=svefold %s -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks
// RUN: %clang -w -O2 -S -march=armv8-a+sve %s -o - | FileCheck %s --check-prefix=SVE

#include <arm_sve.h>

#define ALL svptrue_b32()
#define CASE(name)                                                             \
  extern "C" auto name(svbool_t pg, svuint32_t x, svuint32_t y, svint32_t z,   \
                       svuint8_t b, svfloat32_t f, uint32_t s, uint64_t n)

// CHECK-LABEL: @guarded_shift(
// CHECK-NEXT: entry:
// CHECK-NEXT: sve.lsl.u
// CHECK-NEXT: ret
CASE(guarded_shift) {
  // FOLD-DAG: :[[@LINE+1]]:{{.*}} idiom:
  return svsel(svcmplt(ALL, y, 32), svlsl_x(ALL, x, y), svdup_u32(0));
}

// CHECK-LABEL: @guard_is_too_tight(
// CHECK: select
CASE(guard_is_too_tight) {
  return svsel(svcmplt(ALL, y, 31), svlsl_x(ALL, x, y), svdup_u32(0));
}

// No test input tells this from the shift; only the proof does.
// CHECK-LABEL: @differs_at_one_input(
// CHECK: select
CASE(differs_at_one_input) {
  return svsel(svcmpeq(ALL, sveor_x(ALL, x, svlsr_x(ALL, y, 7)), 0x12345678), y,
               svlsl_x(ALL, x, y));
}

// These are equal at 128 bits only.
// CHECK-LABEL: @differs_when_longer(
// CHECK: sve.tbl
CASE(differs_when_longer) {
  return svsel(svcmplt(ALL, y, 4), svtbl(x, y), svreinterpret_u32(z));
}

// CHECK-LABEL: @majority(
// CHECK: sve.bsl
// SVE-LABEL: majority:
// SVE-NOT: bsl
// SVE: ret
CASE(majority) {
  svuint32_t w = svreinterpret_u32(z);
  // FOLD-DAG: :[[@LINE+1]]:{{.*}} generic_idiom:
  return sveor_x(ALL, sveor_x(ALL, svand_x(ALL, x, y), svand_x(ALL, x, w)), svand_x(ALL, y, w));
}

// CHECK-LABEL: @set_of_bytes(
// CHECK: sve.match
// SVE-LABEL: set_of_bytes:
// SVE-NOT: match
// SVE: ret
CASE(set_of_bytes) {
  return svorr_z(pg, svorr_z(pg, svcmpeq(pg, b, 32), svcmpeq(pg, b, 9)),
                 svorr_z(pg, svcmpeq(pg, b, 44), svcmpeq(pg, b, 13)));
}

// CHECK-LABEL: @compared(
// CHECK-NOT: umaxv
// CHECK: ptest.any
// FOLD-DAG: :[[@LINE+1]]:{{.*}} compared_reduction:
CASE(compared) { return svmaxv(pg, x) > s; }

// With no lane active the maximum is 0, which is at least an `s` of 0.
// CHECK-LABEL: @identity_may_pass(
// CHECK: umaxv
CASE(identity_may_pass) { return svmaxv(pg, x) >= s; }

// CHECK-LABEL: @no_one_lane_decides(
// CHECK: orv
CASE(no_one_lane_decides) { return svorv(pg, x) > 2; }

// CHECK-LABEL: @sum_of_halves(
// CHECK: uaddv.nxv16i8
CASE(sum_of_halves) {
  svbool_t all = svptrue_b16();
  // FOLD-DAG: :[[@LINE+1]]:{{.*}} reduction_absorbs_step:
  return svaddv(all, svadd_x(all, svunpklo(b), svunpkhi(b)));
}

// CHECK-LABEL: @pair_sums_wrap(
// CHECK: sve.uzp
CASE(pair_sums_wrap) {
  svuint32_t zero = svdup_u32(0);
  return svaddv(ALL, svadd_x(ALL, svuzp1(x, zero), svuzp2(x, zero)));
}

// CHECK-LABEL: @all_by_count(
// CHECK-NOT: cntp
// CHECK: ptest.any
// FOLD-DAG: :[[@LINE+1]]:{{.*}} count_is_full:
CASE(all_by_count) { return svcntp_b32(ALL, svcmpgt(ALL, x, y)) == svcntw(); }

// CHECK-LABEL: @half_by_count(
// CHECK: cntp
CASE(half_by_count) { return svcntp_b32(ALL, svcmpgt(ALL, x, y)) == svcntd(); }

// CHECK-LABEL: @finer_test(
// CHECK: ptest.any.nxv4i1
// FOLD-DAG: :[[@LINE+1]]:{{.*}} test_at_own_size:
CASE(finer_test) { return svcntp_b16(ALL, svcmpgt(ALL, x, y)) != 0; }

// CHECK-LABEL: @clamped_count(
// CHECK-NOT: umin
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} while_needs_no_clamp:
CASE(clamped_count) { return svwhilelt_b32(0ul, n < svcntw() ? n : svcntw()); }

// CHECK-LABEL: @clamp_is_tighter(
// CHECK: umin
CASE(clamp_is_tighter) { return svwhilelt_b32(0ul, n < svcntd() ? n : svcntd()); }

// CHECK-LABEL: @lane_numbers(
// CHECK-NOT: index
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} lane_numbers_compared:
CASE(lane_numbers) { return svcmplt(ALL, svindex_u32(0, 1), s); }

// CHECK-LABEL: @lane_numbers_wrap(
// CHECK: index
CASE(lane_numbers_wrap) { return svcmplt(svptrue_b8(), svindex_s8(0, 1), s); }

// CHECK-LABEL: @first_true(
// CHECK: brkb
CASE(first_true) {
  // FOLD-DAG: :[[@LINE+1]]:{{.*}} first_true_by_minimum:
  return svminv(ALL, svsel(pg, svindex_u32(0, 1), svdup_u32(svcntw())));
}

// CHECK-LABEL: @first_true_or_other(
// CHECK: uminv
CASE(first_true_or_other) {
  return svminv(ALL, svsel(pg, svindex_u32(0, 1), svdup_u32(1000)));
}

// CHECK-LABEL: @sign_mask(
// CHECK: ashr
CASE(sign_mask) {
  // FOLD-DAG: remark: select_by_sign:
  return svand_x(ALL, svreinterpret_u32(svasr_x(ALL, z, 31)), y);
}

// CHECK-LABEL: @double_shift(
// CHECK: sve.sri
// SVE-LABEL: double_shift:
// SVE-NOT: sri
// SVE: ret
CASE(double_shift) {
  // FOLD-DAG: remark: funnel_shift_inserts:
  return svorr_x(ALL, svlsl_x(ALL, x, 13), svlsr_x(ALL, y, 19));
}

// CHECK-LABEL: @clamped_and_packed(
// CHECK: sqxtnb
// CHECK-NEXT: sqxtnt
CASE(clamped_and_packed) {
  svint32_t w = svreinterpret_s32(y);
  svint32_t low = svmin_x(ALL, svmax_x(ALL, z, -32768), 32767);
  svint32_t high = svmin_x(ALL, svmax_x(ALL, w, -32768), 32767);
  // FOLD-DAG: :[[@LINE+1]]:{{.*}} idiom_in_half:
  return svtrn1(svreinterpret_s16(low), svreinterpret_s16(high));
}

// CHECK-LABEL: @both_halves_read(
// CHECK-NOT: sqxtnb
// CHECK: ret
CASE(both_halves_read) {
  svint32_t low = svmin_x(ALL, svmax_x(ALL, z, -32768), 32767);
  return svzip1(svreinterpret_s16(low), svreinterpret_s16(y));
}

// CHECK-LABEL: @interleaved(
// CHECK-NOT: zip
// CHECK: sve.st2
extern "C" void interleaved(uint32_t *m, svuint32_t x, svuint32_t y) {
  svst1(ALL, m, svzip1(x, y));
  // FOLD-DAG: :[[@LINE+1]]:{{.*}} zips_stored_as_pairs:
  svst1_vnum(ALL, m, 1, svzip2(x, y));
}

// CHECK-LABEL: @written_between(
// CHECK-NOT: sve.st2
// CHECK: ret
extern "C" void written_between(uint32_t *m, uint32_t *other, svuint32_t x,
                                svuint32_t y) {
  svst1(ALL, m, svzip1(x, y));
  *other = 1;
  svst1_vnum(ALL, m, 1, svzip2(x, y));
}
