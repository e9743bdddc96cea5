// Each pair is old_NAME and new_NAME.
// RUN: svefold verify %s $(sed -n 's/^.* old_\([a-z0-9_]*\)(.*/old_\1 new_\1/p' %s) > %t; test $? = 1
// RUN: FileCheck %s < %t
#include <arm_sve.h>
#define ALL svptrue_b32()
typedef svuint32_t U;
// clang-format off

// CHECK: proved: new_abs may replace old_abs at 128, 256, 512, 1024, 2048 bits
svint32_t old_abs(svbool_t p, svint32_t x) { return svneg_m(x, svcmplt(p, x, 0), x); }
svint32_t new_abs(svbool_t p, svint32_t x) { return svabs_m(x, p, x); }

// Stock's optimiser gives 1 for the old one.
// CHECK: different: new_self
// CHECK: x = {0, 0, 0, 0}
// CHECK-NEXT: lane 0 of the result is 0 with old_self, but 1 with new_self
U old_self(U x) { return svdiv_x(ALL, x, x); }
U new_self(U x) { return svdup_u32(1); }

// CHECK: different: new_rare
// CHECK: x = {{.*}}1234567891
U old_rare(U x) { return svadd_m(svcmpeq(ALL, svmul_x(ALL, x, 3), 3703703673u), x, 1); }
U new_rare(U x) { return x; }

// CHECK: different: new_longest
// CHECK-NEXT: at 2048 bits
svuint8_t old_longest(svuint8_t x) { return svtbl(x, svdup_u8(200)); }
svuint8_t new_longest(svuint8_t x) { return svdup_u8(0); }

// CHECK: proved: new_defines
U old_defines(svbool_t p, U x, U y) { return svhadd_x(p, x, y); }
U new_defines(svbool_t p, U x, U y) { return svhadd_z(p, y, x); }

// Clang makes the same IR of these two.
// CHECK: different: new_undefines
// CHECK: but unspecified with new_undefines
U old_undefines(svbool_t p, U x, U y) { return svhadd_m(p, x, y); }
U new_undefines(svbool_t p, U x, U y) { return svhadd_x(p, x, y); }

// An unspecified lane is some value, and not a licence for anything.
// CHECK: different: new_masked
U old_masked(svbool_t p, U x) { return svand_x(ALL, svadd_x(p, x, x), 6); }
U new_masked(svbool_t p, U x) { return svand_x(p, svadd_x(p, x, x), 6); }

// CHECK: proved: new_fused
U old_fused(svbool_t p, U x, U y, U z) { return svadd_x(ALL, svmul_x(p, x, y), z); }
U new_fused(svbool_t p, U x, U y, U z) { return svmla_x(p, z, x, y); }

// CHECK: different: new_between
svbool_t old_between(svbool_t p) { return svand_z(ALL, p, p); }
svbool_t new_between(svbool_t p) { return p; }

// CHECK: different: new_zero
// CHECK: is 0.0 with old_zero, but -0.0 with new_zero
svfloat32_t old_zero(svfloat32_t x) { return svadd_x(ALL, x, 0.f); }
svfloat32_t new_zero(svfloat32_t x) { return x; }

// CHECK: proved: new_sum
uint32_t old_sum(svbool_t p, U x, U y) { return svaddv(p, x) + svaddv(p, y); }
uint32_t new_sum(svbool_t p, U x, U y) { return svaddv(p, svadd_x(p, x, y)); }

// CHECK: proved: new_tuple
static U second(svuint32x2_t t, int swap) { if (swap) return svget2(t, 0); return svget2(t, 1); }
svuint32x2_t old_tuple(svuint32x2_t t, int c) { return svcreate2(second(t, !c), second(t, c)); }
svuint32x2_t new_tuple(svuint32x2_t t, int c) { return c ? svcreate2(svget2(t, 1), svget2(t, 0)) : t; }

// CHECK: different: new_overflow
// CHECK: undefined behaviour{{.*}}a signed integer overflows
int old_overflow(int a) { return (unsigned)a + 1; }
int new_overflow(int a) { return a + 1; }

// CHECK: undecided: new_opaque
// CHECK-NEXT: ldff1{{.*}} is opaque
// CHECK-NEXT: {{[1-9][0-9]*}} inputs were tried
U old_opaque(const uint32_t *m) { return svldff1(ALL, m); }
U new_opaque(const uint32_t *m) { return svldnf1(ALL, m); }

// CHECK: proved: new_around
U elsewhere(U);
U old_around(U x) { return elsewhere(svmul_x(ALL, x, 2)); }
U new_around(U x) { return elsewhere(svlsl_x(ALL, x, 1)); }

// CHECK: different: new_unanimous
// CHECK-NEXT: at 2048 bits
int old_unanimous(svuint8_t x) { return svcntp_b8(svptrue_b8(), svcmpeq(svptrue_b8(), x, 7)) != 0; }
int new_unanimous(svuint8_t x) { return (uint8_t)svcntp_b8(svptrue_b8(), svcmpeq(svptrue_b8(), x, 7)) != 0; }

// CHECK: proved: new_tenth
U old_tenth(U x) { return svdiv_x(ALL, x, 10); }
U new_tenth(U x) { return svlsr_x(ALL, svmulh_x(ALL, x, 0xcccccccd), 3); }

// CHECK: different: new_seventh
U old_seventh(U x) { return svdiv_x(ALL, x, 7); }
U new_seventh(U x) { return svmulh_x(ALL, x, 0x24924925); }

// CHECK: proved: new_largest
float old_largest(svbool_t p, svfloat32_t x, svfloat32_t y) { return __builtin_fmaxf(svmaxnmv(p, x), svmaxnmv(p, y)); }
float new_largest(svbool_t p, svfloat32_t x, svfloat32_t y) { return svmaxnmv(p, svmaxnm_x(p, x, y)); }

// The callee owns a structure that it is given by value.
// CHECK: proved: new_copy
struct three { long a, b, c; };
long old_copy(struct three s) { return s.a ^ s.c; }
long new_copy(struct three s) { return s.a ^= s.c; }

// CHECK: different: new_nan
svfloat32_t old_nan(svfloat32_t x, svfloat32_t y) { return svmax_x(ALL, svmul_x(ALL, x, y), 0.f); }
svfloat32_t new_nan(svfloat32_t x, svfloat32_t y) { return svmaxnm_x(ALL, svmul_x(ALL, x, y), 0.f); }

// CHECK: proved: new_scaled
uint32_t old_scaled(U x, uint32_t k) { return svaddv(ALL, svmul_x(ALL, x, k)); }
uint32_t new_scaled(U x, uint32_t k) { return (uint32_t)svaddv(ALL, x) * k; }

// CHECK: proved: new_hidden
int old_hidden(int a) { volatile int b = a; return b; }
int new_hidden(int a) { __asm__ volatile("" : "+r"(a)); __asm__ volatile("" ::: "memory"); return a; }
