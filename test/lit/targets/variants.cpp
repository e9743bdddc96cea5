// One program, checked against its -O0 build, in each setting that changes what is legal.

// RUN: svefold run %s --check --vl 128,1024
// RUN: svefold run %s --check --vl 256 -- -march=armv8.2-a+sve -O3
// RUN: svefold run %s --check -- -msve-vector-bits=128
// RUN: svefold run %s --check -- -msve-vector-bits=512 -O3

// The streaming length differs, and instructions that are illegal in streaming mode trap.
// DEFINE: %{mode} =
// DEFINE: %{streaming} = %emulate -cpu max,sme_fa64=off,sve-default-vector-length=16,sme-default-vector-length=64
// DEFINE: %{compare} = svefold-c++ -O0 -march=armv9-a+sme %{mode} %s -o %t.want && %{streaming} %t.want > %t.txt \
// DEFINE:   && svefold-c++ -O3 -march=armv9-a+sme %{mode} %s -o %t.got && %{streaming} %t.got | diff %t.txt -
// REDEFINE: %{mode} = -DMODE=__arm_streaming
// RUN: %{compare}
// REDEFINE: %{mode} = -DMODE=__arm_streaming_compatible -DCALLER=__arm_locally_streaming
// RUN: %{compare}

// The output does not depend on addresses.
// RUN: %clang -O3 -g -c %s -o %t.1.o -mllvm -svefold-multiversion=128,256
// RUN: env MALLOC_MMAP_THRESHOLD_=512 %clang -O3 -g -c %s -o %t.2.o -mllvm -svefold-multiversion=128,256
// RUN: cmp %t.1.o %t.2.o

#include <arm_sve.h>
#include <stdio.h>

#ifndef MODE
#define MODE
#endif
#ifndef CALLER
#define CALLER
#endif
#define KERNEL __attribute__((noinline))
#define EACH(count) \
  for (int64_t i = 0; i < count; i += svcntw()) \
    if (svbool_t pg = svwhilelt_b32(i, count); true)

KERNEL void divide(int32_t *p, int64_t n) MODE {
  EACH(n) {
    svint32_t x = svld1(pg, p + i);
    svint32_t y = svmla_x(pg, svdiv_x(pg, x, 7), svdiv_z(pg, x, x), 1);
    svst1(pg, p + i, svmul_m(svcmpgt(pg, y, 3), svneg_x(pg, svneg_x(pg, y)), y));
  }
}

KERNEL int64_t total(const int32_t *p, int64_t n) MODE {
  svint32_t sum = svdup_s32(0);
  EACH(n) sum = svadd_m(pg, sum, svtbl(svld1(pg, p + i), svindex_u32(0, 1)));
  return svaddv(svptrue_b32(), svrev(sum));
}

KERNEL int64_t lanes() MODE { return svcntp_b32(svptrue_b8(), svptrue_pat_b32(SV_VL8)) + svcntw(); }

#ifdef __ARM_FEATURE_SME
// GCC 12's runtime lacks these SME support routines. They keep all other registers.
asm(".arch_extension sme\n.globl __arm_sme_state\n__arm_sme_state: mrs x0, svcr\n ret\n"
    ".globl __arm_get_current_vg\n__arm_get_current_vg: cntd x0\n ret");
#endif

CALLER KERNEL int64_t lanesInMode() { return lanes(); }

KERNEL void check(int64_t i) {
  if (i >= 40)
    throw i;
}

// Vectors are live across a call that throws.
KERNEL int64_t interrupted(int32_t *p, int64_t n) {
  svint32_t sum = svdup_s32(1);
  try {
    EACH(n) {
      svint32_t x = svdiv_x(pg, svld1(pg, p + i), 4);
      check(i);
      sum = svadd_m(pg, sum, x);
      svst1(pg, p + i, sum);
    }
  } catch (int64_t i) {
    return i + svaddv(svptrue_b32(), sum);
  }
  return svaddv(svptrue_b32(), sum);
}

int main() {
  static int32_t values[300];
  printf("%ld %ld\n", lanesInMode(), svcntw());
  static const int64_t counts[] = {0, 1, 31, 64, 299};
  for (int64_t n : counts) {
    for (int i = 0; i < 300; ++i)
      values[i] = i * i - 400;
    divide(values, n);
    int64_t partial = interrupted(values, n);
    printf("%ld %ld\n", partial, total(values, 300));
  }
}
