// One binary is right at every length, also when the thread changes it.

// DEFINE: %{check} = svefold run %s --check --vl 128,512 -- -mllvm -svefold-multiversion=128,256
// RUN: %{check} -g | FileCheck %s
// RUN: svefold-c++ -O2 -flto -mllvm -svefold-multiversion=256 %s -o %t.full
// RUN: svefold-c++ -O2 -flto=thin -mllvm -svefold-multiversion=256 %s -o %t.thin
// RUN: %emulate %t.full | FileCheck %s
// RUN: %emulate %t.thin | FileCheck %s
// RUN: llvm-objdump %t.full --disassemble-symbols=lanes | grep -A3 rdvl | grep 'b.*<lanes.vl128>'
// RUN: llvm-nm %t.thin | grep lanes.vl256

// CHECK: 128: lanes 4, sum 4950, small 120, caught 4, spilled 36, switched 8
// CHECK: 256: lanes 8, sum 4950, small 120, caught 8, spilled 72, switched 16
// CHECK: 512: lanes 16, sum 4950, small 120, caught 16, spilled 144, switched 32
// CHECK: 1024: lanes 32, sum 4950, small 120, caught 32, spilled 288, switched 64

#include <arm_sve.h>
#include <stdio.h>
#include <sys/prctl.h>

#define VERSIONS __attribute__((annotate("svefold.multiversion=128,256")))

extern "C" VERSIONS int lanes() {
  asm volatile("" ::: "memory");
  return svcntw();
}

static inline int total(const int *values, long count) {
  svint32_t sum = svdup_s32(0);
  for (long i = 0; i < count; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, count);
    sum = svadd_m(pg, sum, svld1(pg, values + i));
  }
  return svaddv(svptrue_b32(), sum);
}
VERSIONS int sum(const int *values, long count) { return total(values, count); }
__attribute__((noinline)) int small(const int *values) { return total(values, 16); }

VERSIONS void thrower() { throw lanes(); }
VERSIONS int caught() {
  try {
    thrower();
  } catch (int value) {
    return value;
  }
  return 0;
}

// The ninth vector is passed in memory.
using V = svint32_t;
VERSIONS long spilled(V a, V b, V c, V d, V e, V f, V g, V h, V i) {
  return svaddv(svptrue_b32(), a + b + c + d + e + f + g + h + i);
}

// Its version must not go straight to the version of `lanes` for the old length.
VERSIONS int switched(int bytes) {
  prctl(PR_SVE_SET_VL, 2 * bytes);
  int result = lanes();
  prctl(PR_SVE_SET_VL, bytes);
  return result;
}

__attribute__((noinline)) void report(int bytes) {
  int values[100];
  for (int i = 0; i < 100; ++i)
    values[i] = i;
  int (*volatile pointer)(const int *, long) = sum;
  V one = svdup_s32(1);
  long ones = spilled(one, one, one, one, one, one, one, one, one);
  printf("%d: lanes %d, sum %d, small %d, caught %d, spilled %ld, ", bytes * 8, lanes(),
         pointer(values, 100), small(values), caught(), ones);
}

int main() {
  for (int bytes = 16; bytes <= 128; bytes *= 2) {
    prctl(PR_SVE_SET_VL, bytes);
    report(bytes);
    printf("switched %d\n", switched(bytes));
  }
}
