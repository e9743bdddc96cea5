// Stock's wrong folds do not happen, and no stand-in reaches the output.
// RUN: %clang -O2 -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=sve.f --implicit-check-not=svefold.shielded --implicit-check-not=svefold-sve
// RUN: %clang -O2 -flto -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=sve.f
// RUN: %clang -O2 -flto=thin -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=sve.f
// RUN: %clang -O2 -mllvm -svefold-only=fmul_one -mllvm -svefold-lower=none -S -emit-llvm %s -o - | FileCheck %s --implicit-check-not=sve.f

#include <arm_sve.h>

static svuint32_t shift(svuint32_t x, uint32_t n) { return svlsr_x(svptrue_b32(), x, n); }

// CHECK-LABEL: @xor_of_all(
// CHECK: sve.eorv
extern "C" uint32_t xor_of_all(svuint32_t x) { return sveorv(svptrue_b32(), x); }

// CHECK-LABEL: @zero_or_too_far(
// CHECK: sve.lsr.u
extern "C" svuint32_t zero_or_too_far(svuint32_t x, uint32_t s) { return shift(x, s << 5); }

// CHECK-LABEL: @test_keeps_its_mask(
// CHECK: ptest.first
extern "C" bool test_keeps_its_mask(svbool_t pg) { return svptest_first(pg, svptrue_pat_b8(SV_VL3)); }

// Stock's VectorCombine aborts on a load that only bitcasts use.
// CHECK-LABEL: @load_read_as_two_types(
// CHECK: sve.sdiv
extern "C" svint64_t load_read_as_two_types(svbool_t pg, const uint16_t *p, svuint32_t d) {
  svuint16_t v = svld1(svptrue_b8(), p);
  return svdiv_m(pg, svreinterpret_s64(v), svreinterpret_s64(svdiv_m(pg, svreinterpret_u32(v), d)));
}
