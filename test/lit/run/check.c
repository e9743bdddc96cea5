// --check fails when optimisation changes the output or the exit status.

// RUN: not svefold run --check %s -- -DSTATUS=0 2>&1 | FileCheck %s
// CHECK: svefold: error: 128 bits: the result differs from the -O0 build's: line 2 is "fast", not "slow"
// RUN: not svefold run --check %s -- -DSTATUS=4 2>&1 | FileCheck %s --check-prefix=STATUS
// STATUS: differs from the -O0 build's: exit status 4, not 0

#include <stdio.h>

int main(void) {
  puts("same");
#ifdef __OPTIMIZE__
  puts("fast");
  return STATUS;
#else
  puts("slow");
#endif
}
