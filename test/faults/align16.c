// InstCombine makes an all-true svst1 or svld1 a plain access with "align 16",
// which LLVM then believes.
#include <arm_sve.h>
#include <stdio.h>

__attribute__((noinline)) long
peel(int *p) { // one unaligned vector, then on from the next boundary
  svst1(svptrue_b32(), p, svdup_s32(1));
  return (int *)(((uintptr_t)p + 16) & ~(uintptr_t)15) - p;
}

__attribute__((noinline)) uintptr_t offset(const int *p, int *sum) {
  *sum = svaddv(svptrue_b32(), svld1(svptrue_b32(), p));
  return (uintptr_t)p & 15;
}

_Alignas(16) int a[80];
int *volatile p = a + 1;

int main(void) {
  int sum;
  long n = peel(p), o = offset(p, &sum);
  printf("%ld %ld\n", n, o);
  return n != 3 || o != 4;
}
