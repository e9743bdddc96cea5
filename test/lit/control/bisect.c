// Bisection and the debug counter work from clang, and any limit gives code that compiles.

// DEFINE: %{compile} = %clang -O2 -S -o - %s
// RUN: %{compile} -mllvm -opt-bisect-limit=-1 2>%t | FileCheck %s --check-prefix=BOTH
// RUN: FileCheck %s --check-prefix=LOG <%t
// LOG: BISECT: running pass ({{[0-9]+}}) svefold rule rbit_twice on first
// LOG: BISECT: running pass ({{[0-9]+}}) svefold rule revb_twice on second

// RUN: sed -n 's/.*(\([0-9]*\)) svefold rule rbit_twice.*/-mllvm -opt-bisect-limit=\1/p' %t >%t.limit
// RUN: %{compile} @%t.limit 2>/dev/null | FileCheck %s --check-prefix=FIRST
// RUN: %{compile} -mllvm -opt-bisect-limit=0 2>/dev/null | FileCheck %s --check-prefix=NEITHER

// DEFINE: %{counted} = %{compile} -mllvm -svefold-only=algebra
// RUN: %{counted} -mllvm -debug-counter=svefold-rewrite=0 | FileCheck %s --check-prefix=FIRST
// RUN: %{counted} -mllvm -debug-counter=svefold-rewrite=0-1 | FileCheck %s --check-prefix=BOTH

// BOTH: first:
// BOTH-NOT: {{rbit|revb}}
// FIRST-NOT: rbit
// FIRST: second:
// FIRST-COUNT-2: revb
// NEITHER-COUNT-2: rbit
// NEITHER-COUNT-2: revb

#include <arm_sve.h>

svuint32_t first(svbool_t pg, svuint32_t x) { return svrbit_x(pg, svrbit_x(pg, x)); }
svuint32_t second(svbool_t pg, svuint32_t x) { return svrevb_x(pg, svrevb_x(pg, x)); }
