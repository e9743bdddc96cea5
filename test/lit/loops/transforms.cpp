// Each transform, and its switch.
// DEFINE: %{compile} = %clang -O2 -ffp-contract=off -S -o -
// RUN: %{compile} -mcpu=neoverse-v2 -emit-llvm -fno-discard-value-names %s -Xclang -disable-llvm-passes > %t.ll
// RUN: %{compile} -mcpu=neoverse-v2 %t.ll -Rpass=svefold-combine 2> %t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks
// RUN: %{compile} -mcpu=neoverse-v2 %t.ll -fplugin=%plugin -Rpass=svefold-transforms 2>&1 \
// RUN:   -mllvm -svefold-disable=loop_early_exits,loop_blocks,loop_float_extremes,loop_variable_steps \
// RUN:   -mllvm -svefold-disable=loop_reloads,loop_cases,loop_vector_counts,loop_shared_bases \
// RUN:   -mllvm -svefold-disable=loop_own_destinations,loop_broadcast_loads,loop_cold_calls \
// RUN:   -mllvm -svefold-disable=loop_lane_broadcasts,loop_scalar_detours \
// RUN:   | FileCheck %s --check-prefix=OFF --implicit-check-not=remark
// RUN: %{compile} -mcpu=neoverse-v1 -DV1 %s | FileCheck %s --check-prefix=V1
// RUN: %{compile} -mcpu=a64fx -DV1 %s | FileCheck %s --check-prefix=A64FX
#include "Inputs/simple.h"
#define ALL svptrue_b8()
extern "C" {
#ifndef V1

// Each vector is tested before the next is read.
// CHECK-LABEL: find:
// CHECK:       #1, mul vl]
// CHECK-NEXT:  cmpeq
// CHECK-NEXT:  b.{{ne|eq}}
// CHECK:       #2, mul vl]
// OFF-LABEL:   find:
// OFF-NOT:     mul vl
// OFF:         .Lfunc_end
size_t find(const int32_t *p, size_t n) {
  EACH(n) if (svptest_any(pg, svcmpeq(pg, svld1(pg, p + i), 0))) return i;
  return n;
}

// CHECK-LABEL: blocks:
// CHECK:       Inner Loop Header
// CHECK:       mul vl]
// CHECK:       b.ne
// CHECK:       tst
// CHECK:       str {{z[0-9]+}}, [{{x[0-9]+}}, #1, mul vl]
// CHECK:       .Lfunc_end
void blocks(int32_t *p, size_t n) { EACH(n) INCREMENT(p); }

// CHECK-LABEL: largest:
// CHECK:       #1, mul vl]
// CHECK:       fmax [[FIRST:z[0-9]+]].s
// CHECK-NOT:   fmax [[FIRST]].s
// CHECK:       fmax
float largest(const float *p, size_t n) {
  svfloat32_t best = svdup_f32(0);
  EACH(n) best = svmax_m(pg, best, svld1(pg, p + i));
  return svmaxv(ALL, best);
}

// CHECK-LABEL: stepped:
// CHECK:       cntw
// CHECK:       #3, mul vl]
// OFF-LABEL:   stepped:
// OFF-NOT:     mul vl
// OFF:         .Lfunc_end
size_t lanes;
void stepped(float *p, size_t n) {
  for (size_t i = 0, step = lanes; i + step <= n; i += step)
    svst1(ALL, p + i, svmul_x(ALL, svld1(ALL, p + i), 3));
}

// A row's length is no vector length.
// CHECK-LABEL: column:
// CHECK-NOT:   mul vl
// CHECK:       .Lfunc_end
void column(float *p, size_t rows, size_t width) {
  for (; rows; --rows, p += width)
    svst1(ALL, p, svmul_x(ALL, svld1(ALL, p), 3));
}

// Bytes may be anything, even the job.
// CHECK-LABEL: reloaded:
// CHECK:       str {{z[0-9]+}}, [{{x[0-9]+}}, #1, mul vl]
// CHECK-NOT:   ldr x
// CHECK:       str {{z[0-9]+}}, [{{x[0-9]+}}, #2, mul vl]
struct Job { uint8_t *bytes; size_t count; };
void reloaded(Job *job) {
  for (size_t i = 0; i < job->count; i += svcntb()) {
    svbool_t pg = svwhilelt_b8(i, job->count);
    svst1(pg, job->bytes + i, svadd_x(pg, svld1(pg, job->bytes + i), 1));
  }
}

// CHECK-LABEL: cases:
// CHECK-NOT:   Inner Loop Header
// CHECK:       cmp w2
// CHECK-DAG:   #1, mul vl]
// CHECK-DAG:   fabs
// CHECK:       .Lfunc_end
void cases(float *p, size_t n, int kind) {
  EACH(n) {
    svfloat32_t x = svld1(pg, p + i);
    switch (kind) {
    case 0: x = svabs_x(pg, x); break;
    case 1: x = svmax_x(pg, x, 0); break;
    case 2: x = svmul_x(pg, x, x); break;
    }
    svst1(pg, p + i, x);
  }
}

// CHECK-LABEL: unrolled:
// CHECK:       ld2w {{.*}}, #2, mul vl]
// CHECK:       ld2w {{.*}}, #4, mul vl]
// CHECK:       ld2w {{.*}}, #6, mul vl]
#define PAIR(k) ({ auto two = svld2(ALL, p + i + 2 * k * vl); sum = svmla_x(ALL, sum, svget2(two, 0), svget2(two, 1)); })
svfloat32_t unrolled(const float *p, long n, long stride, svfloat32_t sum) {
  const int vl = svcntw();
  for (long i = 0; i < n; i += stride * vl)
    PAIR(0), PAIR(1), PAIR(2), PAIR(3);
  return sum;
}

// CHECK-LABEL: narrow:
// CHECK:       ld2w { [[EVEN:z[0-9]+]].s
// CHECK:       fcvt [[EVEN]].h, {{p[0-9]}}/m, [[EVEN]].s
void narrow(const float *from, __fp16 *to, size_t n) {
  for (size_t i = 0; i + svcnth() <= n; i += svcnth()) {
    svfloat32x2_t v = svld2(ALL, from + i);
    svst1(ALL, to + i, svcvtnt_f16_x(svcvt_f16_x(ALL, svget2(v, 0)), ALL, svget2(v, 1)));
  }
}

// FOLD-DAG:    convert_of_odd_lanes
// CHECK-LABEL: widened:
// CHECK-NEXT:  .cfi_startproc
// CHECK:       fmlalb z0.s, z1.h, z2.h
// CHECK-NEXT:  fmlalt z0.s, z1.h, z2.h
// CHECK-NEXT:  ret
svfloat32_t widened(svfloat32_t sum, svfloat16_t x, svfloat16_t y) {
  sum = svmla_x(ALL, sum, svcvt_f32_x(ALL, x), svcvt_f32_x(ALL, y));
  return svmla_x(ALL, sum, svcvt_f32_x(ALL, svext(x, x, 1)), svcvt_f32_x(ALL, svtrn2(y, y)));
}

// FOLD-DAG:    structure_copied
// CHECK-LABEL: copied:
// CHECK-COUNT-3: ldr z
// CHECK-COUNT-3: str z
void copied(const float *from, float *to) { svst3(ALL, to, svld3(ALL, from)); }

// CHECK-LABEL: routine:
// CHECK-NOT:   str {{[zp]}}
// CHECK:       routine.cold
// CHECK:       .Lfunc_end
// OFF-LABEL:   routine:
// OFF:         str z8
float special(float);
svfloat32_t routine(svbool_t pg, svfloat32_t x) {
  svbool_t odd = svcmplt(pg, x, 0);
  svfloat32_t y = svmul_x(pg, x, x);
  if (__builtin_expect(svptest_any(pg, odd), 0))
    for (svbool_t one = svpfalse(); one = svpnext_b32(odd, one), svptest_any(odd, one);)
      y = svdup_f32_m(y, one, special(svlastb(one, x)));
  return y;
}

// A call that every path makes stays where it is.
// CHECK-LABEL: always:
// CHECK:       bl special
svfloat32_t always(svfloat32_t x) { return svdup_f32(special(svaddv(ALL, x))); }

// CHECK-LABEL: in_bytes:
// CHECK:       #3, mul vl]
int bytes;
void in_bytes(float *p, size_t n) {
  for (size_t i = 0, step = bytes / 4; i + step <= n; i += step)
    svst1(ALL, p + i, svmul_x(ALL, svld1(ALL, p + i), 3));
}

// CHECK-LABEL: selected:
// CHECK:       tbz
// CHECK:       Inner Loop Header
// CHECK-NOT:   sel
// CHECK:       b.ne
void selected(int32_t *p, size_t n, bool square) {
  EACH(n) {
    svint32_t v = svld1(pg, p + i), a = svmul_x(pg, v, v), b = svnot_x(pg, v);
    svst1(pg, p + i, square ? a : b);
  }
}

// CHECK-LABEL: carried:
// CHECK-NOT:   lastb w
// CHECK:       lastb s
// OFF-LABEL:   carried:
// OFF:         lastb w
void carried(int32_t *p, size_t n) {
  svint32_t carry = svdup_s32(0);
  EACH(n) {
    svint32_t v = svadd_z(pg, svld1(pg, p + i), carry);
    svst1(pg, p + i, v);
    carry = svdup_s32(svlastb(svcmpgt(pg, v, 0), v));
  }
}

// The scalar loop moves out of the vector path's way.
// CHECK-LABEL: detour:
// CHECK:       {{st1w|str}} {{.*}}z
// CHECK:       sdiv
void detour(int32_t *p, size_t n, size_t diagonal) {
  for (size_t i = 0; i < n; i += svcntw())
    if (i == diagonal)
#pragma clang loop vectorize(disable) unroll(disable)
      for (size_t k = 1; k < svcntw(); ++k)
        p[i + k] /= p[i + k - 1];
    else
      svst1(ALL, p + i, svdup_s32(0));
}

#else

// V1-LABEL: counted:
// V1:       #3, mul vl]
// V1-NOT:   cntp
// V1:       {{udot|adalp}}
// There the last sum takes longer than a short loop gains.
// A64FX-LABEL: counted:
// A64FX-NOT:   uaddv
// A64FX:       .Lfunc_end
size_t counted(const int32_t *p, size_t n) {
  size_t count = 0;
  EACH(n) count += svcntp_b32(pg, svcmpgt(pg, svld1(pg, p + i), 7));
  return count;
}

// V1-LABEL: polynomial:
// V1-COUNT-3: ld1rw
svfloat32_t polynomial(svfloat32_t x, const float *c) {
  x = svmul_x(ALL, svabs_x(ALL, x), x);
  svfloat32_t y = svmad_x(ALL, svmad_x(ALL, svdup_f32(c[0]), x, c[1]), x, c[2]);
  return svmla_x(ALL, x, y, y);
}

// Here the loads are what takes the time.
// V1-LABEL: product:
// V1-NOT:   ld1rw
// V1:       .Lfunc_end
svfloat32_t product(svfloat32_t sum, const float *a, const float *b, size_t n) {
  for (; n; --n, a += svcnth(), b += 2) {
    sum = svmla_x(ALL, sum, svld1(ALL, a), b[0]);
    sum = svmla_x(ALL, sum, svld1_vnum(ALL, a, 1), b[1]);
  }
  return sum;
}

// V1-LABEL: pairs:
// V1:       st2w
void pairs(float *to, const float *from) { svst2(ALL, to, svld2(ALL, from)); }

#endif
}
