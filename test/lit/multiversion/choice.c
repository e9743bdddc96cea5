// Which functions the option gives versions to.

// RUN: %clang -O2 -mcpu=neoverse-v2 -march=armv9-a+sme -mllvm -svefold-multiversion=128,256 -S %s -o %t.s \
// RUN:   -Rpass=svefold-multiversion -Rpass-missed=svefold-multiversion -Xclang -verify
// RUN: grep -o '^[a-zA-Z]*\.vl.*:' %t.s | FileCheck %s --implicit-check-not=.vl
// CHECK: small.vl128:
// CHECK: small.vl256:
// CHECK: vectorised.vl256:
// CHECK: small.vlany:
// CHECK: vectorised.vlany:

// Without SVE there is nothing to choose between.
// RUN: echo 'void f(int *p, int n) { while (n--) p[n] += n; }' > %t.c
// RUN: %clang -O2 -march=armv8-a -mllvm -svefold-multiversion=256 -S %t.c -o - | not grep '\.vl'

#include <arm_sve.h>

#define DOUBLE(count) \
  for (uint64_t i = 0; i < count; i += svcntw()) { \
    svbool_t pg = svwhilelt_b32(i, (uint64_t)count); \
    svst1(pg, p + i, svmul_x(pg, svld1(pg, p + i), 3.0f)); \
  }

// expected-remark@+2 {{added a version for 128 bits}}
// expected-remark@+1 {{added a version for 256 bits}}
void small(float *p) { DOUBLE(32) }

// expected-remark@+1 2 {{bits would gain nothing}}
void unknownCount(float *p, uint64_t n) { DOUBLE(n) }

// For this processor, length-agnostic code is NEON.
// expected-remark@+2 {{a version for 128 bits would gain nothing}}
// expected-remark@+1 {{added a version for 256 bits}}
void vectorised(float *p, uint64_t n) {
  for (uint64_t i = 0; i < n; ++i)
    p[i] *= 3;
}

// expected-remark@+1 2 {{bits would gain nothing}}
int scalar(void **p) {
  int length = 0;
  for (; p; p = *p)
    ++length;
  return length;
}

float noLoop(svfloat32_t x) { return svaddv(svptrue_b32(), x); }

// expected-remark@+1 {{no versions: it uses streaming mode}}
void streaming(float *p) __arm_streaming { DOUBLE(16) }
// expected-remark@+1 {{no versions: it uses streaming mode}}
void compatible(float *p) __arm_streaming_compatible { DOUBLE(16) }
// expected-remark@+1 {{no versions: it is variadic}}
void variadic(float *p, ...) { DOUBLE(16) }

void unknown(void);
__attribute__((noinline)) void indirectly(void) { unknown(); }
// expected-remark@+1 {{no versions: a call in it might change the vector length}}
void afterUnknownCall(float *p) {
  indirectly();
  DOUBLE(16)
}
