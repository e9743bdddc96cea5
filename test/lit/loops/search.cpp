// RUN: %clang -O2 -g -mcpu=neoverse-v2 -mllvm -svefold-search -c %s -o %t.o \
// RUN:   -Rpass=svefold-loops -Rpass-analysis=svefold-loops 2>&1 | FileCheck %s
#include "Inputs/simple.h"

extern uint32_t table[];
void log(size_t);

// The minimum's latency of two cycles bounds the loop until it has two parts.
// CHECK: remark: as written: 2.00 modelled cycles an iteration
// CHECK: remark: copies 2, accumulators 2: 1.00 modelled cycles an iteration
// CHECK: remark: loop split into {{.*}} accumulators, chosen by search
uint32_t least(size_t n, uint32_t by) {
  log(n);
  svuint32_t m = svdiv_x(svptrue_b32(), svindex_u32(0, 1000), by);
  EACH(n) m = svmin_m(pg, m, svld1(pg, table + i));
  return svminv(svptrue_b32(), m);
}

// CHECK: remark: loop not searched: it has inner loops
void nest(int32_t *p, size_t n, size_t times) {
  EACH(n) for (size_t k = 0; k < times; ++k) INCREMENT(p + 1000 * k);
}
