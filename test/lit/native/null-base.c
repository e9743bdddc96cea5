// A scatter's base may be null, with whole addresses as its indices.
// RUN: svefold-cc --svefold-native=128 --svefold-native-cpu=x86-64 -O3 %s -o %t && %t
#include <arm_sve.h>

__attribute__((noinline)) void put(int64_t *to, svint64_t value) {
  svst1_scatter_index(svptrue_b64(), (int64_t *)0, svdup_u64((uintptr_t)to / 8),
                      value);
}

int main(void) {
  static int64_t cell;
  put(&cell, svdup_s64(7));
  return cell != 7;
}
