// Each pair is old_NAME and new_NAME.
// RUN: svefold verify %s $(sed -n 's/^.* old_\([a-z0-9_]*\)(.*/old_\1 new_\1/p' %s) --vl=128,512 > %t; test $? = 1
// RUN: FileCheck %s < %t
#include <arm_sve.h>
#include <stddef.h>
#define ALL svptrue_b32()
#define EACH for (long i = 0; i < n; i += svcntw())
#define P svwhilelt_b32(i, n)
// clang-format off

// CHECK: bounded: new_relu
// CHECK-NEXT: only for 0 <= n <= {{[0-9][0-9]+}} at 128
void old_relu(float *restrict o, const float *a, long n) { for (long i = 0; i < n; i++) o[i] = a[i] > 0 ? a[i] : 0; }
void new_relu(float *restrict o, const float *a, long n) { EACH svst1(P, o + i, svld1(svcmpgt(P, svld1(P, a + i), 0), a + i)); }

// CHECK: different: new_overlap
void old_overlap(int *o, const int *a, long n) { for (long i = 0; i < n; i++) o[i] = a[i]; }
void new_overlap(int *o, const int *a, long n) { EACH svst1(P, o + i, svld1(P, a + i)); }

// CHECK: bounded: new_peeled
void old_peeled(int *o, const int *a, long n) { EACH svst1(P, o + i, svnot_x(P, svld1(P, a + i))); }
void new_peeled(int *o, const int *a, long n) {
  long i = 0;
  for (; i + (long)svcntw() <= n; i += svcntw()) svst1(ALL, o + i, svnot_x(ALL, svld1(ALL, a + i)));
  svst1(P, o + i, svnot_x(P, svld1(P, a + i)));
}

// CHECK: different: new_tail
// CHECK: n = 1
// CHECK: new_tail reads a[1]
unsigned old_tail(const unsigned *a, long n) { unsigned s = 0; for (long i = 0; i < n; i++) s += a[i]; return s; }
unsigned new_tail(const unsigned *a, long n) { unsigned s = 0; EACH s += svaddv(P, svld1(ALL, a + i)); return s; }

// CHECK: bounded: new_sum
int old_sum(const int *a, int n) { int s = 0; while (n-- > 0) s += *a++; return s; }
int new_sum(const int *a, int count) { long n = count; svint32_t s = svdup_s32(0); EACH s = svadd_m(P, s, svld1(P, a + i)); return svaddv(ALL, s); }

// A byte overflows only in a long run.
// CHECK: different: new_narrow
unsigned old_narrow(long n) { unsigned s = 0; for (long i = 0; i < n; i++) s++; return s; }
unsigned new_narrow(long n) { uint8_t s = 0; EACH s += svcntp_b32(P, P); return s; }

// CHECK: bounded: new_find
long old_find(const int *a, long n, int key) { long at = -1; for (long i = 0; i < n; i++) if (a[i] == key && at < 0) at = i; return at; }
long new_find(const int *a, long n, int key) {
  EACH { svbool_t hit = svcmpeq(P, svld1(P, a + i), key); if (svptest_any(P, hit)) return i + svcntp_b32(P, svbrkb_z(P, hit)); }
  return -1;
}

// CHECK: bounded: new_range
void old_range(int *a, int *end) { for (; a < end; a++) *a = 7; }
void new_range(int *a, int *end) { long n = end - a; EACH svst1(P, a + i, svdup_s32(7)); }

// CHECK: proved: new_fixed
svint32_t old_fixed(svint32_t x) { for (int i = 0; i < 5; i++) x = svadd_x(ALL, x, x); return x; }
svint32_t new_fixed(svint32_t x) { return svlsl_x(ALL, x, 5); }

// The count is in memory.
struct span { int *data; long size; };
// CHECK: bounded: new_field
void old_field(struct span *s) { int *a = s->data; for (long i = 0, n = s->size; i < n; i++) a[i] = 7; }
void new_field(struct span *s) { int *a = s->data; long n = s->size; EACH svst1(P, a + i, svdup_s32(7)); }

// CHECK: different: new_skips
// CHECK: 13, 0, 0, 0, 0, 0, 0, 0}
void old_skips(struct span *s) { int *a = s->data; long n = s->size; EACH svst1(P, a + i, svdup_s32(7)); }
void new_skips(struct span *s) { int *a = s->data; long n = s->size; EACH svst1(svwhilelt_b32(i, n - (n == 13)), a + i, svdup_s32(7)); }

// CHECK: bounded: new_recursive
int old_recursive(int n) { return n <= 0 ? 0 : 2 + old_recursive(n - 1); }
int new_recursive(int n) { return n <= 0 ? 0 : 2 * n; }

// Most counts never end it.
// CHECK: bounded: new_blocks
void old_blocks(int *a, long n) { do *a++ = 7; while (n -= 4); }
void new_blocks(int *a, long n) { do svst1(svptrue_pat_b32(SV_VL1), a++, svdup_s32(7)); while (n -= 4); }
