// RUN: %clang -O2 -g -c %s -o %t.o -Xclang -verify
// RUN: %clang -O2 -c %s -o %t.o 2>&1 | FileCheck %s
// CHECK: warning.cpp:{{[0-9]+}}:{{.*}} (-g shows the lines)
// RUN: %clang -O2 -c %s -o %t.o -Werror -Wno-pass-failed

#include <arm_sve.h>

#define EACH(count) \
  for (uint64_t i = 0; i < (count); i += svcntw()) \
    if (svbool_t pg = svwhilelt_b32(i, uint64_t(count)); true)

float accumulator(const float *p, uint64_t n) {
  svfloat32_t sum = svdup_f32(0);
  EACH(n) sum = svmla_x(pg, sum, svld1(pg, p + i), 3.0f);
  return svaddv(svptrue_b32(), sum); // expected-warning {{unspecified inactive lanes of an _x operation on line 14}}
}

int carriedPredicate(const int *p, uint64_t n) {
  svint32_t a = svdup_s32(0), b = a;
  uint64_t i = 0;
  svbool_t pg = svwhilelt_b32(i, n);
  do {
    a = svmax_x(pg, a, svld1(pg, p + i));
    pg = svwhilelt_b32(i += svcntw(), n);
  } while (svptest_first(svptrue_b32(), pg));
  return svmaxv(svptrue_b8(), svadd_x(svptrue_b32(), a, b)); // expected-warning {{unspecified}}
}

static svint32_t add(svbool_t pg, svint32_t a, svint32_t b) { return svadd_x(pg, a, b); }
static int total(svint32_t a) { return svaddv(svptrue_b32(), a); }
int wrappers(const int *p, uint64_t n) {
  svint32_t sum = svdup_s32(0);
  EACH(n) sum = add(pg, sum, svld1(pg, p + i));
  return total(sum); // expected-warning {{unspecified}}
}

int unary(svint32_t x) {
  return total(svabs_x(svptrue_pat_b32(SV_VL3), x)); // expected-warning {{unspecified}}
}

// Each of the rest is correct, or may be.

int merging(const int *p, uint64_t n) {
  svint32_t sum = svdup_s32(0);
  EACH(n) sum = svadd_m(pg, sum, svld1(pg, p + i));
  return total(sum);
}

int allActive(const int *p, uint64_t n) {
  svint32_t sum = svdup_s32(0);
  EACH(n) sum = svadd_x(svptrue_b32(), sum, svld1(pg, p + i));
  return total(sum);
}

int selected(const int *p, uint64_t n) {
  svint32_t sum = svdup_s32(0);
  EACH(n) sum = svsel(pg, svadd_x(pg, sum, svld1(pg, p + i)), sum);
  return total(sum);
}

int samePredicate(svint32_t x, uint64_t n) {
  svbool_t pg = svwhilelt_b32(uint64_t(0), n);
  return svaddv(pg, svmul_x(pg, x, x));
}

int callersPredicate(svbool_t pg, svint32_t x) { return total(svmul_x(pg, x, x)); }

int roundCount(const int *p, uint64_t n) {
  svint32_t sum = svdup_s32(0);
  EACH(n * 64) sum = svadd_x(pg, sum, svld1(pg, p + i));
  EACH(n * svcntw()) sum = svadd_x(pg, sum, svld1(pg, p + i));
  return total(sum);
}

int guarded(const int *p, uint64_t n) {
  svint32_t sum = svdup_s32(0);
  for (uint64_t i = 0; i + svcntw() <= n; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, n);
    sum = svadd_x(pg, sum, svld1(pg, p + i));
  }
  return total(sum);
}

int powerOfTwo(svint32_t x) { return total(svmul_x(svptrue_pat_b32(SV_POW2), x, x)); }

int lengthTested(svint64_t x) {
  svbool_t four = svptrue_pat_b64(SV_VL4);
  return svcntd() == 4 ? svaddv(svptrue_b64(), svmul_x(four, x, x)) : 0;
}

static int forOneLength(svint32_t x) { return total(svmul_x(svptrue_pat_b32(SV_VL8), x, x)); }
int lengthTestedByCaller(svint32_t x) { return svcntw() == 8 ? forOneLength(x) : 0; }

// Not so without the test.
int lengthAssumed(svint32_t x) {
  return total(svmul_x(svptrue_pat_b32(SV_VL4), x, x)); // expected-warning {{unspecified}}
}
