// Intrinsics without a meaning still follow the rules of predication.
// RUN: %clang -march=armv9.4-a+sve2p2 -O2 -S -emit-llvm -fno-discard-value-names -Rpass=svefold %s -o - 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=FOLD <%t

#include <arm_sve.h>

// CHECK-LABEL: @no_lane(
// CHECK-NOT: frint32x
// CHECK: ret {{.*}} %kept
// FOLD: :[[@LINE+1]]:{{.*}} opaque_no_lane:
svfloat32_t no_lane(svfloat32_t kept, svfloat32_t x) { return svrint32x_m(kept, svpfalse(), x); }

// CHECK-LABEL: @all_lanes(
// CHECK: frint32x.nxv4f32(<vscale x 4 x float> undef,
// FOLD: :[[@LINE+1]]:{{.*}} opaque_all_lanes:
svfloat32_t all_lanes(svfloat32_t kept, svfloat32_t x) { return svrint32x_m(kept, svptrue_b32(), x); }
