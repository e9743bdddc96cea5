// A scalar sum for less than a vector keeps its fused multiply-adds.
// RUN: %clang -O2 -S -emit-llvm %s -o - | FileCheck %s

#include <arm_sve.h>

// CHECK-LABEL: @dot(
// CHECK-NOT: vector.reduce.fadd
// CHECK: llvm.fmuladd
// CHECK-NOT: vector.reduce.fadd
// CHECK-LABEL: @unguarded(
float dot(const float *a, const float *b, uint64_t n) {
  if (n >= svcntw_pat(SV_POW2))
    return svaddv(svptrue_b32(), svld1(svptrue_b32(), a));
  float sum = 0;
  for (uint64_t i = 0; i + 2 <= n; i += 2)
    sum += a[i] * b[i];
  return sum;
}

// CHECK: vector.reduce.fadd
float unguarded(svfloat32_t first, const float *a, const float *b, uint64_t n) {
  float sum = svaddv(svptrue_b32(), first);
  for (uint64_t i = 0; i < n; ++i)
    sum += a[i] * b[i];
  return sum;
}
