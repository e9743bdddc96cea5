// RUN: %clang -O2 -S %s -o - | FileCheck %s
// RUN: %clang -O2 -S %s -o - -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer \
// RUN:   -fstack-protector-all -fno-optimize-sibling-calls | FileCheck %s

// RUN: %clang -O2 -g -c %s -o %t.o && llvm-dwarfdump --verify --quiet %t.o
// RUN: llvm-nm -C %t.o | FileCheck %s --check-prefix=SYMBOL
// SYMBOL-DAG: T outer{{$}}
// SYMBOL-DAG: t outer.vl256
// SYMBOL-DAG: t outer.vlany
// SYMBOL-DAG: W int shared<3>(){{$}}
// SYMBOL-DAG: W int shared<3>() (.vl128)

// RUN: %clang -O0 -S %s -o - | not grep vl256
// RUN: %clang -O2 -msve-vector-bits=256 -S %s -o - | not grep vl256

#include <arm_sve.h>
#define VERSIONS(list) __attribute__((annotate("svefold.multiversion=" list)))

template <int N> VERSIONS("128") int shared() { return N * svcntw(); }
int instantiate() { return shared<3>(); }

extern "C" {
VERSIONS("256") void inner(float *p) { svst1(svptrue_b32(), p, svdup_f32(svcntw())); }

// A definition elsewhere may replace this one.
VERSIONS("256") __attribute__((weak)) void replaceable(float *p) { *p = svcntw(); }
VERSIONS("256") void callsReplaceable(float *p) { replaceable(p); }

// CHECK-LABEL: {{^}}outer:
// CHECK:      %bb.0:
// CHECK-NEXT: rdvl [[BYTES:x[0-9]+]], #1
// CHECK-NEXT: APP
// CHECK-NEXT: NO_APP
// CHECK-NEXT: cmp [[BYTES]], #32
// CHECK-NEXT: b.ne
// CHECK-NEXT: %bb.1:
// CHECK-NEXT: b outer.vl256
// CHECK:      b outer.vl128
// CHECK:      b outer.vlany
VERSIONS("256, 128,256") void outer(float *p, float *q) {
  inner(p);
  inner(q);
  *p += *q;
}
}

// CHECK-LABEL: {{^}}callsReplaceable.vl256:
// CHECK: {{bl?}} replaceable{{$}}
// CHECK-LABEL: {{^}}outer.vl256:
// CHECK: bl inner.vl256
// CHECK-LABEL: {{^}}outer.vl128:
// CHECK: bl inner{{$}}
