// -Os and -Oz do without opinionated rules, and keep canonical ones.

// RUN: %clang -O2 -S -o - %s | FileCheck %s --check-prefixes=CHECK,SPEED
// RUN: %clang -Os -S -o - %s | FileCheck %s --check-prefixes=CHECK,SIZE
// RUN: %clang -Oz -S -o - %s | FileCheck %s --check-prefixes=CHECK,SIZE

#include <arm_sve.h>

// CHECK-LABEL: by_seven:
// SPEED: umulh
// SIZE-NOT: umulh
// SIZE: udiv
svuint32_t by_seven(svbool_t pg, svuint32_t x) { return svdiv_m(pg, x, 7); }

// CHECK-LABEL: by_eight:
// CHECK-NOT: udiv
// CHECK: lsr
svuint32_t by_eight(svbool_t pg, svuint32_t x) { return svdiv_m(pg, x, 8); }
