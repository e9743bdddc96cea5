// What LLVM gets wrong of generic IR, on the way to x86-64.
// RUN: svefold-cc --svefold-native=128 --svefold-native-cpu=x86-64 -O3 %s -o %t && %t
// RUN: svefold-cc --svefold-native=512 -O2 %s -o %t && %t
// RUN: svefold-cc --svefold-native=512 --svefold-native-cpu=x86-64-v4 -O2 -S %s -o - | FileCheck %s
#include <arm_sve.h>
#include <assert.h>

// A scatter's base may be null, with whole addresses as its indices.
__attribute__((noinline)) void put(int64_t *to, svint64_t value) {
  svst1_scatter_index(svptrue_b64(), (int64_t *)0, svdup_u64((uintptr_t)to / 8),
                      value);
}

// The select takes what was loaded, not what has been stored since.
__attribute__((noinline)) void restore(svbool_t pg, svint32_t other, int *cells,
                                       int *alias) {
  svint32_t old = svld1(pg, cells);
  *alias = 9;
  svst1(pg, cells, svsel(pg, old, other));
}

// CHECK-LABEL: firstByte{{.*}}:
// CHECK-NOT:   {{movl|vmovss|vmovd}} {{.*}}, (%rdi)
// CHECK:       retq
__attribute__((noinline)) void firstByte(int8_t *to, const int *from) {
  svst1b(svptrue_pat_b32(SV_VL1), to, svld1(svptrue_b32(), from));
}

int main(void) {
  static int64_t cell;
  put(&cell, svdup_s64(7));
  assert(cell == 7);
  static int cells[16] = {0x01020304};
  restore(svptrue_pat_b32(SV_VL2), svdup_s32(5), cells, cells + 1);
  assert(cells[1] == 0);
  static int8_t bytes[16];
  firstByte(bytes, cells);
  assert(bytes[0] == 4 && bytes[1] == 0);
}
