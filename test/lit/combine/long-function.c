// Later runs pass over what is settled, but not over what inlining has changed.
// RUN: %clang -O2 -S -o - %s | FileCheck %s --implicit-check-not=fmul
// CHECK-COUNT-1024: fabd
#include <arm_sve.h>

#define FOUR(...) __VA_ARGS__ __VA_ARGS__ __VA_ARGS__ __VA_ARGS__
#define MANY FOUR(FOUR(FOUR(FOUR(x = svabd_m(pg, x, y); y = svabd_m(q, y, x);))))

static void setToOne(float *by) { *by = 1; }

svfloat32_t chain(svbool_t pg, svbool_t q, svfloat32_t x, svfloat32_t y) {
  float by;
  setToOne(&by);
  MANY;
  x = svmul_m(pg, x, by);
  MANY;
  return y;
}
