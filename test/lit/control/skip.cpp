// A skipped function stays as written wherever it ends up, and the code around it does not.

// DEFINE: %{compile} = %clang -O2 -S -o - %s
// RUN: %{compile} | FileCheck %s --check-prefixes=CHECK,FOLDED
// RUN: %{compile} -mllvm -svefold-skip='other,ns::quarter' -mllvm -svefold-multiversion=256 \
// RUN:   | FileCheck %s --check-prefixes=CHECK,KEPT --implicit-check-not=by_loop.
// RUN: %{compile} -mllvm -svefold-skip='quar?er' | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: %{compile} -mllvm -svefold-skip='_ZN2ns*' | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: not %{compile} -mllvm -svefold-skip='[a' 2>&1 | grep "bad pattern '\[a' to skip"

// Through a link, and through passes that are named one by one.
// RUN: %clang -O2 -flto -fPIC -c %s -o %t.o
// RUN: svefold-cc -O2 -flto -shared -nostdlib -Wl,-Bsymbolic,--lto-emit-asm %t.o -o %t.s
// RUN: sed -n '/^caller:/,/ret$/p' %t.s.lto.s | grep -cE 'udiv|lsr' | grep -x 3
// RUN: %stock -O2 -S -emit-llvm -o - %s | %opt -S -passes=svefold-combine -svefold-skip=by_name \
// RUN:   | FileCheck %s --check-prefix=NAMED
// NAMED-LABEL: define {{.*}}@plain
// NAMED: udiv.u
// NAMED-LABEL: define {{.*}}@by_name
// NAMED: udiv.u

#include <arm_sve.h>

#define OFF __attribute__((annotate("svefold-off")))

OFF __attribute__((always_inline)) inline svuint32_t forced(svbool_t pg, svuint32_t x) { return svdiv_x(pg, x, 8); }
OFF static svuint32_t small(svbool_t pg, svuint32_t x) { return svdiv_x(pg, x, 8); }
namespace ns {
template <int N> svuint32_t quarter(svbool_t pg, svuint32_t x) { return svdiv_x(pg, x, N); }
}

extern "C" {

// CHECK-LABEL: {{^}}plain:
// CHECK: udiv
OFF svuint32_t plain(svbool_t pg, svuint32_t x) { return svdiv_x(pg, x, 8); }

// CHECK-LABEL: {{^}}caller:
// CHECK-NOT: {{bl?[[:space:]]+_Z}}
// CHECK-COUNT-2: udiv
// CHECK-NOT: udiv
// CHECK: lsr {{.*}}#4
svuint32_t caller(svbool_t pg, svuint32_t x) { return svdiv_x(pg, small(pg, forced(pg, x)), 16); }

// CHECK-LABEL: {{^}}by_name:
// FOLDED: lsr
// KEPT: udiv
svuint32_t by_name(svbool_t pg, svuint32_t x) { return ns::quarter<4>(pg, x); }

// CHECK-LABEL: {{^}}by_loop:
// CHECK: st1w
// CHECK-NOT: {{st1w|str}}
OFF void by_loop(float *p, long n) {
  for (long i = 0; i < n; i += svcntw())
    svst1(svwhilelt_b32(i, n), p + i, svdup_f32(1));
}

// Stock clang makes this 0.
// CHECK-LABEL: {{^}}shielded:
// CHECK: eorv
OFF uint32_t shielded(svuint32_t x) { return sveorv(svptrue_b32(), x); }
}
