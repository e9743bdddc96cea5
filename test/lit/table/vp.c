// RUN: %clang -O2 -Xclang -load -Xclang %plugin -mllvm -svefold-lower=vp -S -emit-llvm %s -o %t.ll
// RUN: FileCheck %s --implicit-check-not="call {{.*}}@llvm.{{aarch64|masked}}" < %t.ll
// RUN: llc %t.ll -o /dev/null
#include <arm_sve.h>

// CHECK-LABEL: @merging(
// CHECK: [[SUM:%.*]] = {{.*}}@llvm.vp.add.nxv16i8(<vscale x 16 x i8> %1, <vscale x 16 x i8> %2, <vscale x 16 x i1> %0,
// CHECK: select <vscale x 16 x i1> %0, <vscale x 16 x i8> [[SUM]], <vscale x 16 x i8> %1
svint8_t merging(svbool_t Pg, svint8_t X, svint8_t Y) { return svadd_m(Pg, X, Y); }

// Unknown lanes are not poison, and a zero divisor is not undefined.
// CHECK-LABEL: @divide(
// CHECK: [[SAFE:%.*]] = {{.*}}@llvm.vp.umax.
// CHECK: @llvm.vp.udiv.nxv4i32(<vscale x 4 x i32> %{{.*}}, <vscale x 4 x i32> [[SAFE]],
// CHECK: freeze
svuint32_t divide(svbool_t Pg, svuint32_t X, svuint32_t Y) { return svdiv_x(Pg, X, Y); }

// CHECK-LABEL: @all_lanes(
// CHECK-NEXT: = sub <vscale x 4 x i32>
svint32_t all_lanes(svint32_t X, svint32_t Y) { return svsub_m(svptrue_b32(), X, Y); }

// CHECK-LABEL: @load(
// CHECK: [[DATA:%.*]] = {{.*}}@llvm.vp.load.nxv16i8.p0(ptr align 1 %1, <vscale x 16 x i1> %0, {{.*}} !tbaa
// CHECK: select <vscale x 16 x i1> %0, <vscale x 16 x i8> [[DATA]], <vscale x 16 x i8> zeroinitializer
svint8_t load(svbool_t Pg, const int8_t *From) { return svld1(Pg, From); }

// CHECK-LABEL: @scattered(
// CHECK: @llvm.vp.gather.
// CHECK: @llvm.vp.scatter.
// CHECK: @llvm.vp.store.
void scattered(svbool_t Pg, double *To, const double *From, svint64_t Indices) {
  svfloat64_t Data = svld1_gather_index(Pg, From, Indices);
  svst1_scatter_index(Pg, To, Indices, Data);
  svst1(Pg, To, Data);
}

// CHECK-LABEL: @reduce(
// CHECK: @llvm.vp.reduce.smax.nxv16i8(i8 -128, <vscale x 16 x i8> %1, <vscale x 16 x i1> %0,
int8_t reduce(svbool_t Pg, svint8_t X) { return svmaxv(Pg, X); }
