// What code from other SIMD sets does in several steps. Each is followed by
// near misses.
// RUN: %clang -w -O2 -S -emit-llvm -fno-discard-value-names -Rpass=svefold %s -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks

#include <arm_sve.h>

#define ALL svptrue_b32()
#define MASK(p) svdup_u32_z(p, -1)
#define CASE(name)                                                             \
  extern "C" auto name(svbool_t pg, svbool_t q, svuint32_t x, svuint32_t y,    \
                       svfloat32_t f, uint32_t s, uint64_t n, uint32_t *m)

// CHECK-LABEL: @trailing_zeros(
// CHECK: sve.rbit
// FOLD-DAG: :[[@LINE+1]]:{{.*}} idiom_pair:
CASE(trailing_zeros) { return svcnt_x(ALL, svbic_x(ALL, svsub_x(ALL, x, 1), x)); }

// CHECK-LABEL: @not_trailing_zeros(
// CHECK-NOT: sve.rbit
// CHECK: ret
CASE(not_trailing_zeros) { return svcnt_x(ALL, svbic_x(ALL, svsub_x(ALL, x, 2), x)); }

// The guard hid a poison dividend, which the divide does not.
// CHECK-LABEL: @guard_hid_poison(
// CHECK: freeze
// CHECK-NOT: select
// CHECK: ret
CASE(guard_hid_poison) {
  svint32_t a = svreinterpret_s32(x), b = svreinterpret_s32(y);
  return svsel(svcmpeq(ALL, b, 0), svdup_s32(0), svdiv_x(ALL, a, b));
}

// A rejected attempt on the second compare must not keep the first alive.
// CHECK-LABEL: @two_sided(
// CHECK: sve.facge
CASE(two_sided) { return svcmple(svcmpge(pg, f, -1), f, 1); }

// CHECK-LABEL: @packed_clamps(
// CHECK: uqxtnb
// CHECK: uqxtnt
CASE(packed_clamps) {
  // FOLD-DAG: remark: generic_idiom_in_half:
  return svorr_x(ALL, svmin_x(ALL, x, 65535), svlsl_x(ALL, svmin_x(ALL, y, 65535), 16));
}

// CHECK-LABEL: @zipped_masks(
// CHECK: zip1.b32
CASE(zipped_masks) {
  // FOLD-DAG: remark: permute_widened:
  // FOLD-DAG: :[[@LINE+1]]:{{.*}} permute_of_flags:
  svuint32_t both = svzip1(MASK(svcmpgt(ALL, x, y)), MASK(svcmpeq(ALL, x, 3)));
  return svcmpne(ALL, both, 0);
}

// CHECK-LABEL: @other_flags(
// CHECK: zip1.nxv4i32
CASE(other_flags) { return svzip1(MASK(pg), svdup_u32_z(q, 1)); }

// CHECK-LABEL: @full_or_tail(
// CHECK-NOT: select
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} guard_is_built_in:
CASE(full_or_tail) { return n >= svcntw() ? ALL : svwhilelt_b32(0ul, n); }

// CHECK-LABEL: @full_too_soon(
// CHECK: select
CASE(full_too_soon) { return n >= svcntd() ? ALL : svwhilelt_b32(0ul, n); }

// CHECK-LABEL: @tests_other_lanes(
// CHECK: ptest
CASE(tests_other_lanes) { return svptest_any(q, pg) ? svaddv(pg, x) : 0; }

// CHECK-LABEL: @before_first(
// CHECK-NOT: cntp
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} while_of_count:
CASE(before_first) { return svwhilelt_b32(0ul, svcntp_b32(ALL, svbrkb_z(ALL, q))); }

// CHECK-LABEL: @break_has_gaps(
// CHECK: cntp
CASE(break_has_gaps) { return svwhilelt_b32(0ul, svcntp_b32(ALL, svbrkb_z(pg, q))); }

// CHECK-LABEL: @the_rest(
// CHECK-NOT: sub
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} count_of_the_rest:
CASE(the_rest) { return svcntw() - svcntp_b32(ALL, svcmpeq(ALL, x, y)); }

// CHECK-LABEL: @series_may_wrap(
// CHECK: index
CASE(series_may_wrap) { return svcmplt(ALL, svindex_u32(s, 1), n); }

// CHECK-LABEL: @signs_counted(
// CHECK: cntp
// FOLD-DAG: :[[@LINE+1]]:{{.*}} sum_of_flags:
CASE(signs_counted) { return svaddv(ALL, svlsr_x(ALL, x, 31)); }

// CHECK-LABEL: @two_bits_summed(
// CHECK: uaddv
CASE(two_bits_summed) { return svaddv(ALL, svlsr_x(ALL, x, 30)); }

// CHECK-LABEL: @least_by_greatest(
// CHECK: uminv
// FOLD-DAG: :[[@LINE+1]]:{{.*}} reduce_flipped:
CASE(least_by_greatest) { return ~svmaxv(pg, svnot_x(pg, x)); }

// CHECK-LABEL: @flip_keeps_no_order(
// CHECK: xor
CASE(flip_keeps_no_order) { return svmaxv(pg, sveor_x(pg, x, 3)) ^ 3; }

// CHECK-LABEL: @slide_and_set(
// CHECK-NOT: insertelement
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} first_lane_set:
CASE(slide_and_set) { return svdup_u32_m(svinsr(x, 0), svptrue_pat_b32(SV_VL1), s); }

// CHECK-LABEL: @sign_cleared(
// CHECK: sve.fabs
// FOLD-DAG: :[[@LINE+1]]:{{.*}} sign_bit_as_float:
CASE(sign_cleared) { return svand_x(pg, svreinterpret_u32(f), 0x7fffffff); }

#define MAGIC(v) svsub_x(ALL, svreinterpret_f32(svorr_x(ALL, v, 0x4b000000)), 0x1p23f)
// CHECK-LABEL: @magic(
// CHECK-NOT: fadd
// CHECK: ret
// FOLD-DAG: :[[@LINE+1]]:{{.*}} convert_by_magic:
CASE(magic) { return MAGIC(svlsr_x(ALL, x, 9)); }

// CHECK-LABEL: @too_large_for_magic(
// CHECK: fsub
// FOLD-DAG: :[[@LINE+1]]:{{.*}} constant_shared:
CASE(too_large_for_magic) { return MAGIC(svlsr_x(ALL, x, 8)); }

// CHECK-LABEL: @cheaper_negated(
// CHECK: fsub
CASE(cheaper_negated) { return svsub_x(ALL, f, 0x1p-127f); }

// CHECK-LABEL: @deinterleaved(
// CHECK: sve.ld2
// CHECK-NOT: {{load|ld2|uzp}}
// CHECK: ret
CASE(deinterleaved) {
  svuint32_t a = svld1(ALL, m), b = svld1_vnum(ALL, m, 1);
  // FOLD-DAG: :[[@LINE+1]]:{{.*}} unzips_loaded_as_pairs:
  return svmul_x(ALL, svuzp1(a, b), svuzp2(a, b));
}

// CHECK-LABEL: @written_between(
// CHECK-NOT: sve.ld2
// CHECK: ret
CASE(written_between) {
  svuint32_t a = svld1(ALL, m);
  m[n] = s;
  svuint32_t b = svld1_vnum(ALL, m, 1);
  return svmul_x(ALL, svuzp1(a, b), svuzp2(a, b));
}

// CHECK-LABEL: @block(
// CHECK: ld1rq
// FOLD-DAG: :[[@LINE+1]]:{{.*}} gather_repeated:
CASE(block) { return svld1_gather_index(ALL, m, svand_x(ALL, svindex_u32(0, 1), 3)); }

// CHECK-LABEL: @longer_block(
// CHECK: gather
CASE(longer_block) { return svld1_gather_index(ALL, m, svand_x(ALL, svindex_u32(0, 1), 7)); }

// CHECK-LABEL: @inverted_by_mask(
// CHECK: sve.not
// FOLD-DAG: :[[@LINE+1]]:{{.*}} flag_is_merge:
CASE(inverted_by_mask) { return sveor_x(ALL, x, MASK(q)); }

// CHECK-LABEL: @large_constant(
// CHECK: sve.dup
// FOLD-DAG: :[[@LINE+1]]:{{.*}} constant_is_merge:
CASE(large_constant) { return svdup_u32_m(x, q, 0x7c5e); }

// CHECK-LABEL: @bits_cleared(
// CHECK: sve.bic
// FOLD-DAG: remark: mask_cheaper:
CASE(bits_cleared) { return svbic_x(ALL, svdup_u32(7), x); }
