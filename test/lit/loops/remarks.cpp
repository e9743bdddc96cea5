// DEFINE: %{check} = %clang -O2 -mcpu=neoverse-v2 -S %s -o %t.s \
// DEFINE:   -Rpass=svefold-loops -Rpass-missed=svefold-loops
// RUN: %{check} -Xclang -verify=all,strict
// RUN: %{check} -Xclang -verify=all,fast -ffast-math
#include "Inputs/simple.h"

float total(const float *p, size_t n) {
  svfloat32_t sum = svdup_f32(0);
  // strict-remark-re@+2 {{{{(and a tail|no faster)$}}}}
  // fast-remark-re@+1 {{and a tail, with {{[248]}} accumulators}}
  EACH(n) sum = svadd_m(pg, sum, svld1(pg, p + i));
  return svaddv(svptrue_b32(), sum);
}

size_t find(const int32_t *p, size_t n) {
  // all-remark@+1 {{loop split into}}
  EACH(n) if (svptest_any(pg, svcmpeq(pg, svld1(pg, p + i), 0))) return i;
  return n;
}

void speculate(int32_t *p, size_t n) {
  // all-remark@+1 {{loop not split: it uses first-faulting loads}}
  EACH(n) {
    svsetffr();
    svint32_t x = svldff1(pg, p + i);
    svst1(svrdffr_z(pg), p + n + i, x);
  }
}

void chase(int32_t *p) {
  // all-remark@+1 {{loop not split: its exit does not follow from a counter}}
  do
    svst1(svptrue_b32(), p, svld1(svptrue_b32(), p + 1));
  while (*(p += svcntw()));
}

svint32_t taps(const int32_t *p, size_t n, svint32_t x) {
  // all-remark@+1 {{loop not split: it does not step by vectors}}
  for (size_t k = 0; k < n; ++k)
    x = svmul_x(svptrue_b32(), x, p[k]);
  return x;
}

// all-remark@+1 {{loop not split: it is cold or optimised for size}}
[[gnu::cold]] void cold(int32_t *p, size_t n) { EACH(n) INCREMENT(p); }

void unlikely(int32_t *p, size_t n, bool rare) {
  if (__builtin_expect(rare, false))
    // all-remark@+1 {{loop not split: it is cold or optimised for size}}
    EACH(n) INCREMENT(p);
}

void alreadySplit(int32_t *p, size_t n) {
  size_t i = 0;
  svbool_t pg = svptrue_b32();
  // all-remark@+1 {{loop split into}}
  for (; i + svcntw() <= n; i += svcntw())
    INCREMENT(p);
  // all-remark@+1 {{loop not split: it is the tail of the loop before it}}
  for (; i < n; i += svcntw()) {
    pg = svwhilelt_b32(i, n);
    INCREMENT(p);
  }
}

// Neither of these is an SVE loop to optimise.
[[clang::optnone]] void untouched(int32_t *p, size_t n) { EACH(n) INCREMENT(p); }
void scalar(int32_t *p, size_t n) {
  for (size_t i = 0; i < n; ++i)
    ++p[i];
}
