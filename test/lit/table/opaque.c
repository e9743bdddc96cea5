// Opaque intrinsics take part in the folds that need no meaning.
// RUN: %clang -march=armv9.4-a+faminmax+sve2p2 -O2 -S -emit-llvm %s -o - | FileCheck %s
#include <arm_sve.h>

// CHECK-LABEL: @no_lane_keeps(
// CHECK-NEXT: ret <vscale x 4 x float> %0
svfloat32_t no_lane_keeps(svfloat32_t Old, svfloat32_t X) { return svrint32x_m(Old, svpfalse(), X); }

// CHECK-LABEL: @no_lane_loads_zeros(
// CHECK-NEXT: ret <vscale x 16 x i8> zeroinitializer
svuint8_t no_lane_loads_zeros(const uint8_t *P) { return svldff1(svpfalse(), P); }

// CHECK-LABEL: @no_lane_does_nothing(
// CHECK-NEXT: ret void
void no_lane_does_nothing(uint32_t *P, svuint64_t Bases, svuint32_t X) {
  svprfw_gather(svpfalse(), Bases, SV_PLDL1KEEP);
  svst1wq(svpfalse(), P, X);
}

// CHECK-LABEL: @all_lanes_forget_the_old_value(
// CHECK-NEXT: @llvm.aarch64.sve.frint32z.nxv4f32(<vscale x 4 x float> undef,
svfloat32_t all_lanes_forget_the_old_value(svfloat32_t Old, svfloat32_t X) {
  return svrint32z_m(Old, svptrue_b32(), X);
}

// CHECK-LABEL: @all_lanes_need_no_merge(
// CHECK-NEXT: @llvm.aarch64.sve.famax.u.
svfloat32_t all_lanes_need_no_merge(svfloat32_t X, svfloat32_t Y) {
  return svamax_m(svptrue_b8(), X, Y);
}

// CHECK-LABEL: @some_lanes_keep_the_old_value(
// CHECK: @llvm.aarch64.sve.frint32z.nxv4f32(<vscale x 4 x float> %0,
svfloat32_t some_lanes_keep_the_old_value(svfloat32_t Old, svfloat32_t X) {
  return svrint32z_m(Old, svptrue_b64(), X);
}

// An unused first-faulting load still writes FFR.
// CHECK-LABEL: @unused(
// CHECK-NOT: frint
// CHECK: @llvm.aarch64.sve.ldff1.
// CHECK-NEXT: ret void
void unused(svbool_t Pg, svfloat32_t X, const uint8_t *P) {
  svrint32x_x(Pg, X);
  svldff1(Pg, P);
}
