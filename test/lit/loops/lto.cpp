// No loop is split twice, whether the compile or the link gets to it first.
// DEFINE: %{lto} = full
// DEFINE: %{link} = %clang -O2 -flto=%{lto} -fuse-ld=lld -shared -nostdlib -fPIC %s -o %t.so \
// DEFINE:   -Wl,--load-pass-plugin=%plugin && llvm-objdump -d --mattr=+sve2 %t.so | FileCheck %s
// RUN: %{link}
// REDEFINE: %{lto} = thin
// RUN: %{link}
#include "Inputs/simple.h"

// CHECK-COUNT-3: str z
// CHECK-NOT:     str z
// CHECK:         st1w
// CHECK-NOT:     {{str z|st1w}}
void thrice(int32_t *p, size_t n) {
#pragma clang loop unroll_count(3)
  EACH(n) INCREMENT(p);
}
