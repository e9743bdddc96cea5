// A version only calls another's directly where the dynamic linker could not replace the callee.
// DEFINE: %{build} = %clang -O2 -mllvm -svefold-multiversion=256 -S -emit-llvm %s -o -
// RUN: %{build} -fPIC | FileCheck %s --check-prefixes=CHECK,SHARED
// RUN: %{build} -fPIE | FileCheck %s --check-prefixes=CHECK,LOCAL

#include <arm_sve.h>

#define VERSIONED __attribute__((annotate("svefold.multiversion=256")))

VERSIONED void fill(int *p) { svst1(svptrue_b32(), p, svdup_s32(1)); }
VERSIONED void twice(int *p) { fill(p), fill(p + svcntw()); }

// CHECK: define {{.*}} @twice.vl256(
// SHARED: call void @fill(
// LOCAL: call void @fill.vl256(
