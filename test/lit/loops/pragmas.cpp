// RUN: %clang -O2 -mcpu=neoverse-v2 -Werror -S -emit-llvm %s -o - | FileCheck %s
// RUN: %clang -Os -mcpu=neoverse-v2 -Werror -S -emit-llvm %s -o - | FileCheck %s --check-prefix=SMALL
// RUN: %clang -Oz -mcpu=neoverse-v2 -Werror -S -emit-llvm %s -o - | FileCheck %s --check-prefix=SMALL
// RUN: %clang -O2 -mllvm -svefold-disable=loops -S -emit-llvm %s -o - 2>/dev/null | FileCheck %s --check-prefix=SMALL
#include "Inputs/simple.h"
extern "C" {

// SMALL-LABEL: @plain(
// SMALL-NOT:   store <
// SMALL:       masked.store
// SMALL-NOT:   store
// SMALL-LABEL: @once(
void plain(int32_t *p, size_t n) { EACH(n) INCREMENT(p); }

// CHECK-LABEL: @once(
// CHECK-DAG:   store <
// CHECK-DAG:   masked.store
// CHECK-NOT:   store
void once(int32_t *p, size_t n) {
#pragma clang loop unroll(disable)
  EACH(n) INCREMENT(p);
}

// CHECK-LABEL:   @thrice(
// CHECK-COUNT-3: store <
// CHECK-NOT:     store
// CHECK:         masked.store
// CHECK-NOT:     store
void thrice(int32_t *p, size_t n) {
#pragma clang loop unroll_count(3)
  EACH(n) INCREMENT(p);
}

// CHECK-LABEL:   @interleaved(
// CHECK:         phi ptr
// CHECK-COUNT-3: phi <vscale x 4 x i32>
// CHECK-NOT:     phi
// CHECK-COUNT-3: load <
// CHECK-NOT:     load <
svint32_t interleaved(const int32_t *p, size_t n, svint32_t sum) {
#pragma clang loop interleave_count(3)
  EACH(n) sum = svadd_m(pg, sum, svld1(pg, p + i));
  return sum;
}

// CHECK-LABEL:   @both(
// CHECK:         phi ptr
// CHECK-COUNT-2: phi <vscale x 4 x i32>
// CHECK-NOT:     phi
// CHECK-COUNT-6: load <
// CHECK-NOT:     load <
svint32_t both(const int32_t *p, size_t n, svint32_t sum) {
#pragma clang loop interleave_count(2) unroll_count(6)
  EACH(n) sum = svadd_m(pg, sum, svld1(pg, p + i));
  return sum;
}
}
