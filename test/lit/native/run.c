// svefold run --native, and a project that is built through the toolchain file.
// RUN: svefold run --native %s --vl 128,2048 | FileCheck %s
// CHECK: 4 lanes
// CHECK: 64 lanes

// RUN: svefold run --native --check %s --vl 512 2>&1 | FileCheck %s --check-prefix=SAME
// SAME: 512 bits: same as under QEMU
// RUN: not svefold run --native --check %s --arg tell 2>&1 | FileCheck %s --check-prefix=DIFFERS
// DIFFERS: 128 bits: the result differs from QEMU's

// RUN: rm -rf %t && cmake -S %S/Inputs/project -B %t -G Ninja -DSVEFOLD_NATIVE=ON \
// RUN:   --toolchain %build/lib/cmake/SVEFold/toolchain.cmake
// RUN: cmake %t -DSVEFOLD_VECTOR_BITS=1024 && cmake --build %t -j1
// RUN: ctest --test-dir %t -V | FileCheck %s --check-prefix=PROJECT --implicit-check-not=qemu
// PROJECT: 32 lanes
// PROJECT: 100% tests passed

#include <arm_sve.h>
#include <stdio.h>

int main(int Count, char **Arguments) {
  printf("%lu lanes\n", svcntw());
#ifdef __SVEFOLD_NATIVE__
  if (Count > 1)
    puts("native");
#endif
}
