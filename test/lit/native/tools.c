// The debugger shows vectors, and the host's sanitizers see active lanes only.
// RUN: svefold-cc --svefold-native=256 -g %s -o %t
// RUN: gdb -nx -batch -ex 'break sum' -ex run -ex next -ex next -ex 'print Lanes' -ex backtrace %t | FileCheck %s
// CHECK: $1 = {1, 2, 3, 0, 0, 0, 0, 0}
// CHECK: main {{.*}}tools.c:

// RUN: svefold-cc --svefold-native=512 -g -O2 -fsanitize=address,undefined %s -o %t && %t
// RUN: not %t past the end 2>&1 | FileCheck %s --check-prefix=ADDRESS
// ADDRESS: heap-buffer-overflow
// ADDRESS: in sum {{.*}}tools.c:[[@LINE+8]]

#include <arm_sve.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) long sum(const int *From, int Count) {
  svbool_t Active = svwhilelt_b32(0, Count);
  svint32_t Lanes = svld1(Active, From);
  return svaddv(Active, Lanes);
}

int main(int Count, char **Arguments) {
  int *Three = memcpy(malloc(12), (int[]){1, 2, 3}, 12);
  long Sum = sum(Three, Count + 2);
  free(Three);
  return Sum != 6;
}
