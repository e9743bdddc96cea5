// AddressSanitizer sees each kind of access, and only its active lanes.

// DEFINE: %{flags} =
// DEFINE: %{check} = \
// DEFINE:   svefold-c++ %{flags} -fsanitize=address -fno-sanitize-link-runtime -fsanitize-recover=address %s -lasan -o %t && \
// DEFINE:   env ASAN_OPTIONS=detect_leaks=0:halt_on_error=0:symbolize=0 %emulate %t 2>&1 \
// DEFINE:   | grep -E '^(READ|WRITE|case)' | cut -d' ' -f1-4 | uniq \
// DEFINE:   | FileCheck %s --implicit-check-not=READ --implicit-check-not=WRITE

// REDEFINE: %{flags} = -O2
// RUN: %{check}
// REDEFINE: %{flags} = -O0
// RUN: %{check}
// REDEFINE: %{flags} = -O1 -flto=thin -mllvm -svefold-lower=none
// RUN: %{check}

// In bounds, the lowered accesses give the hardware's results.
// RUN: svefold run %s --check -- -fsanitize=address -DEXTRA=0
// RUN: svefold run %s --check -- -fsanitize=address -DEXTRA=0 -O0

// Without the sanitizer they stay as they are.
// RUN: %clang -O2 -S %s -o - | grep 'ld3b'

#include <arm_sve.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef EXTRA
#define EXTRA 1
#endif

// Runs `access` on two lanes that just fit in their buffer, then on one more.
template <class T, class Access> void check(const char *name, int elements, Access access) {
  T *volatile buffer = (T *)malloc(elements * sizeof(T));
  for (volatile int lanes = 2; lanes <= 2 + EXTRA; lanes = lanes + 1) {
    fprintf(stderr, "case %s %d\n", name, lanes);
    for (int i = 0; i < elements; ++i)
      buffer[i] = 3 * i + 1;
    volatile long total = access(sizeof(T) == 1 ? svwhilelt_b8(0, lanes) : svwhilelt_b32(0, lanes), buffer);
    for (int i = 0; i < elements; ++i)
      total = total * 5 + buffer[i];
    printf("%ld\n", total);
  }
  free(buffer);
}

#define CASE(name, T, elements, ...) check<T>(name, elements, [](svbool_t pg, T *p) -> long { __VA_ARGS__; })
volatile int stride = 3;

int main() {
  // CHECK: case gather 3
  // CHECK-NEXT: READ of size 4
  CASE("gather", int, 4, return svaddv(pg, svld1_gather_index(pg, p, svindex_s32(0, stride))));
  // CHECK: case scatter 3
  // CHECK-NEXT: WRITE of size 4
  CASE("scatter", int, 4, svst1_scatter_offset(pg, p, svindex_u32(0, 4 * stride), svdup_s32(7)); return 0);
  // CHECK: case extending 3
  // CHECK-NEXT: READ of size 1
  CASE("extending", int, 2,
       return svaddv(pg, svld1sb_gather_offset_s32(pg, (int8_t *)p, svindex_s32(0, stride + 1))));
  // CHECK: case st2 3
  // CHECK-NEXT: WRITE of size 4
  CASE("st2", int, 4, svst2(pg, p, svcreate2(svdup_s32(1), svindex_s32(2, 1))); return 0);
  // CHECK: case ld3 3
  // CHECK-NEXT: READ of size 1
  CASE("ld3", int8_t, 6, svint8x3_t v = svld3(pg, p); return svaddv(pg, svget3(v, 0) * svget3(v, 2)));
  // CHECK: case st3 3
  // CHECK-NEXT: WRITE of size 4
  CASE("st3", int, 6, svst3(pg, p, svcreate3(svdup_s32(1), svindex_s32(2, 1), svdup_s32(9))); return 0);
  // CHECK: case ld4 3
  // CHECK-NEXT: READ of size 4
  CASE("ld4", int, 8, svint32x4_t v = svld4(pg, p); return svaddv(pg, svget4(v, 1) * svget4(v, 3)));
  // CHECK: case ld1 3
  // CHECK-NEXT: READ of size 4
  CASE("ld1", int, 2, return svaddv(pg, svld1(pg, p)));
  // CHECK: case ld1rq 3
  // CHECK-NEXT: READ of size 4
  CASE("ld1rq", int, 2, return svaddv(pg, svld1rq(pg, p)));
  // CHECK: case stnt1 3
  // CHECK-NEXT: WRITE of size 4
  CASE("stnt1", int, 2, svstnt1(pg, p, svdup_s32(5)); return 0);
}
