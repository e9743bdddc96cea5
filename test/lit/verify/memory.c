// Each pair is old_NAME and new_NAME.
// RUN: svefold verify %s $(sed -n 's/^.* old_\([a-z0-9_]*\)(.*/old_\1 new_\1/p' %s) > %t; test $? = 1
// RUN: FileCheck %s < %t

// The hardware shows each kind of difference.
// RUN: for pair in alias reads writes indirect; do \
// RUN:   not svefold verify %s old_$pair new_$pair --vl=512 --reproducer %t.c > /dev/null; \
// RUN:   not svefold run %t.c; done | FileCheck %s --check-prefix=SHOWN
// SHOWN: old_alias: 0x
// SHOWN: different
// SHOWN: new_reads: faults
// SHOWN: new_writes: faults
// SHOWN: new_indirect: 0x
// SHOWN-NEXT: different
#include <arm_sve.h>
#define ALL svptrue_b32()
typedef svint32_t V;
// clang-format off

// CHECK: different: new_alias
V old_alias(int *a, int *b, V x, V y) { svst1(ALL, a, x); svst1(ALL, b, y); return svld1(ALL, a); }
V new_alias(int *a, int *b, V x, V y) { svst1(ALL, a, x); svst1(ALL, b, y); return x; }

// CHECK: proved: new_apart
V old_apart(int *restrict a, int *b, V x, V y) { svst1(ALL, a, x); svst1(ALL, b, y); return svld1(ALL, a); }
V new_apart(int *a, int *b, V x, V y) { svst1(ALL, b, y); svst1(ALL, a, x); return x; }

// CHECK: different: new_promise
// CHECK: its restrict pointers overlap
void old_promise(int *a, int *b, V x) { svst1(ALL, a, x); svst1(ALL, b, x); }
void new_promise(int *restrict a, int *b, V x) { svst1(ALL, a, x); svst1(ALL, b, x); }

// CHECK: different: new_rarely
void old_rarely(int *a, int *b) { a[1000] = 1; b[0] = 2; }
void new_rarely(int *a, int *b) { b[0] = 2; a[1000] = 1; }

// CHECK: proved: new_dead
void old_dead(int *a, int *b, V x, V y) { svst1(ALL, a, y); svst1(ALL, b, y); svst1(ALL, a, x); }
void new_dead(int *a, int *b, V x, V y) { svst1(ALL, b, y); svst1(ALL, a, x); }

// CHECK: different: new_reads
// CHECK: new_reads reads a[0], which old_reads does not
V old_reads(svbool_t p, int *a) { return svld1(p, a); }
V new_reads(svbool_t p, int *a) { return svsel(p, svld1(ALL, a), svdup_s32(0)); }

// CHECK: proved: new_less
V old_less(svbool_t p, int *a) { return svsel(p, svld1(ALL, a), svdup_s32(0)); }
V new_less(svbool_t p, int *a) { return svld1(p, a); }

// CHECK: different: new_writes
// CHECK: new_writes writes a[0], which old_writes does not
void old_writes(svbool_t p, int *a) { svst1(p, a, svneg_x(p, svld1(ALL, a))); }
void new_writes(svbool_t p, int *a) { V x = svld1(ALL, a); svst1(ALL, a, svneg_m(x, p, x)); }

// CHECK: proved: new_gather
V old_gather(svbool_t p, int *a) { return svld1_gather_index(p, a, svindex_s32(0, 1)); }
V new_gather(svbool_t p, int *a) { return svld1(p, a); }

// CHECK: proved: new_table
static const int table[4] = {3, 5, 7, 9};
V old_table(void) { return svld1rq(ALL, table); }
V new_table(void) { return svdupq_s32(3, 5, 7, 9); }

// CHECK: different: new_local
// CHECK-NEXT: at 1024 bits
// CHECK: outside a local
int old_local(V x) { return svlastb(svptrue_pat_b32(SV_VL1), x); }
int new_local(V x) { int lanes[16]; svst1(ALL, lanes, x); return lanes[0]; }

// CHECK: proved: new_sized
int old_sized(V x) { return svlastb(ALL, x); }
int new_sized(V x) { int lanes[svcntw()]; svst1(ALL, lanes, x); return lanes[svcntw() - 1]; }

// CHECK: different: new_rare
// CHECK: a[{{[0-9]}}]{{.*}}305441741
void old_rare(int *restrict o, const int *a) { svst1(ALL, o, svld1(ALL, a)); }
void new_rare(int *restrict o, const int *a) { V x = svld1(ALL, a); svst1(ALL, o, svadd_m(svcmpeq(ALL, svrevb_x(ALL, x), (int)0xcdab3412), x, 1)); }

// CHECK: different: new_indirect
void old_indirect(int **a, V x) { svst1(ALL, *a, x); }
void new_indirect(int **a, V x) { svst1(ALL, *a, svrev(x)); }

// The hardware needs no alignment, so the old function means something.
// CHECK: different: new_unaligned
void old_unaligned(int *a, V x) { svst1_scatter_offset(ALL, a, svindex_s32(1, 4), x); }
void new_unaligned(int *a, V x) { svst1_scatter_offset(ALL, a, svindex_s32(1, 4), svrev(x)); }

// CHECK: undecided: new_senseless
// CHECK-NEXT: undefined on every input: it reaches outside a local
int old_senseless(V x) { int lanes[2]; svst1(ALL, lanes, x); return lanes[0]; }
int new_senseless(V x) { return 0; }
