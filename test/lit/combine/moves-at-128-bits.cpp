// Loads and permutes that are simpler when a vector is one quadword.
// RUN: %clang -w -O2 -S -emit-llvm -fno-discard-value-names -Rpass=svefold -msve-vector-bits=128 %s -o %t.ll 2> %t.remarks
// RUN: FileCheck %s < %t.ll
// RUN: FileCheck %s --check-prefix=FOLD < %t.remarks

#include "Inputs/case.h"

// CHECK-LABEL: @quadword(
// CHECK: masked.load
// FOLD-DAG: :[[@LINE+1]]:{{.*}} quadword_is_vector:
CASE(quadword) { return svld1rq(pg, m); }

// CHECK-LABEL: @table(
// CHECK: vector.reverse
// FOLD-DAG: :[[@LINE+1]]:{{.*}} permutes_as_one:
CASE(table) { return svtbl(x, svindex_u32(3, -1)); }

// CHECK-LABEL: @second_quadword(
// CHECK: ret <vscale x 4 x i32> zeroinitializer
// FOLD-DAG: :[[@LINE+1]]:{{.*}} permute_is_value:
CASE(second_quadword) { return svdupq_lane(x, 1); }
