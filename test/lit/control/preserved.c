// Debug locations and alias metadata survive rewrites and lowering.

// RUN: %clang -O2 -g -S -emit-llvm -o - %s | FileCheck %s

// Debug information does not change the code.
// RUN: %clang -O2 -c -o %t.o %s && llvm-objdump -dr - <%t.o >%t.plain
// RUN: %clang -O2 -g -c -o %t.o %s && llvm-objdump -dr - <%t.o >%t.debug
// RUN: diff %t.plain %t.debug
// RUN: %clang -O3 -c -o %t.o %root/examples/blend.cpp && llvm-objdump -dr - <%t.o >%t.plain
// RUN: %clang -O3 -g -c -o %t.o %root/examples/blend.cpp && llvm-objdump -dr - <%t.o >%t.debug
// RUN: diff %t.plain %t.debug

#include <arm_sve.h>

// CHECK-LABEL: @rewritten(
// CHECK: call {{.*}} @llvm.aarch64.sve.asrd.{{.*}}, !dbg ![[REWRITTEN:[0-9]+]]
svint32_t rewritten(svbool_t pg, svint32_t x) {
#line 100
  return svdiv_m(pg, x, 8);
}

// CHECK-LABEL: @lowered(
// CHECK: @llvm.masked.load.{{.*}}, !dbg ![[LOAD:[0-9]+]], !tbaa
// CHECK: = add {{.*}}, !dbg ![[ADD:[0-9]+]]
// CHECK: @llvm.masked.store.{{.*}}, !dbg ![[STORE:[0-9]+]], !tbaa
void lowered(svbool_t pg, int32_t *to, const int32_t *from, svint32_t y) {
#line 200
  svint32_t x = svld1(pg, from);
  x = svadd_x(svptrue_b32(), x, y);
  svst1(pg, to, x);
}

// A loop, and values that only the debugger still wants.
void scaled(uint32_t *data, int64_t n) {
  for (int64_t i = 0; i < n; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, n);
    svuint32_t x = svld1(pg, data + i);
    svuint32_t doubled = svmul_m(pg, x, 2);
    svuint32_t unused = svadd_z(pg, doubled, x);
    svst1(pg, data + i, svdiv_m(pg, svmul_m(pg, doubled, 5), 7));
  }
}

// CHECK: ![[REWRITTEN]] = !DILocation(line: 100,
// CHECK: ![[LOAD]] = !DILocation(line: 200,
// CHECK: ![[ADD]] = !DILocation(line: 201,
// CHECK: ![[STORE]] = !DILocation(line: 202,
