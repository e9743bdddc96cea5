// RUN: %clang -O2 -S %s -o - | FileCheck %s --check-prefixes=CHECK,ANY
// RUN: %clang -O2 -msve-vector-bits=256 -S %s -o - | FileCheck %s --check-prefixes=CHECK,KNOWN
// RUN: %clang -O2 -Xclang -mvscale-min=1 -Xclang -mvscale-max=2 -S %s -o - | FileCheck %s --check-prefixes=CHECK,KNOWN
#include "Inputs/simple.h"
extern "C" {

// Whole vectors at every length.
// CHECK-LABEL: always:
// CHECK-NOT:   while
void always(int32_t *p) { EACH(4096) INCREMENT(p); }

// Whole vectors up to 256 bits.
// CHECK-LABEL: bounded:
// ANY:         whilelo
// KNOWN-NOT:   while
// CHECK:       .Lfunc_end
void bounded(int32_t *p) { EACH(4008) INCREMENT(p); }
}
