// RUN: not %clang -O2 -c %s -o %t.o -DLIST='"128"' -mllvm -svefold-multiversion=128,384 2>&1 | FileCheck %s -DBAD=384
// RUN: not %clang -O2 -c %s -o %t.o -DLIST='"64"' 2>&1 | FileCheck %s -DBAD=64
// RUN: not %clang -O2 -c %s -o %t.o -DLIST='"128,4096"' 2>&1 | FileCheck %s -DBAD=4096
// RUN: not %clang -O2 -c %s -o %t.o -DLIST='"wide"' 2>&1 | FileCheck %s -DBAD=wide
// RUN: not %clang -O2 -c %s -o %t.o -DLIST='""' 2>&1 | FileCheck %s -DBAD=
// CHECK: error: {{.*}}vector length '[[BAD]]': it must be a power of two from 128 to 2048

__attribute__((annotate("svefold.multiversion=" LIST))) void f(void) {}
