// Intrinsics without a meaning still follow the rules of predication.
// RUN: %clang -O2 -S -emit-llvm -fno-discard-value-names -Rpass=svefold %s -o - 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=FOLD <%t

#include <arm_sve.h>

// CHECK-LABEL: @no_lane(
// CHECK-NOT: urecpe
// CHECK: ret {{.*}} %kept
// FOLD: :[[@LINE+1]]:{{.*}} opaque_no_lane:
svuint32_t no_lane(svuint32_t kept, svuint32_t x) { return svrecpe_m(kept, svpfalse(), x); }

// CHECK-LABEL: @all_lanes(
// CHECK: urecpe.nxv4i32(<vscale x 4 x i32> undef,
// FOLD: :[[@LINE+1]]:{{.*}} opaque_all_lanes:
svuint32_t all_lanes(svuint32_t kept, svuint32_t x) { return svrecpe_m(kept, svptrue_b32(), x); }
