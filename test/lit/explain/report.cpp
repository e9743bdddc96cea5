// RUN: svefold explain %s --all-remarks | FileCheck %s
// CHECK:      {{^}}eighths(unsigned int*, unsigned long)
// CHECK:      report.cpp:[[#@LINE+35]]  return svdiv_x(pg, x, N);
// CHECK-NEXT:   applied udiv_pow2
// CHECK:      stock: [[#]] instructions SVEFold: [[#]] instructions
// CHECK:      + loop: [[#]] instructions, 2 to memory
// CHECK-NEXT: + [[#]].[[#]] modelled cycles
// CHECK:      | udiv z
// CHECK:      {{^}}quotient(
// CHECK:        kept {{.*}}sdiv{{.*}} stayed a call: {{.+}}
// CHECK:      Unchanged:
// CHECK-NEXT:   plain(int)

// RUN: svefold explain %s --json --function eighths -- -mcpu=neoverse-v1 | python3 %S/Inputs/summarise.py \
// RUN:   | FileCheck %s --check-prefix=JSON
// JSON:      report.cpp neoverse-v1
// JSON-NEXT: _Z7eighthsPjm {{.*}}udiv_pow2{{.*}} faster
// JSON-NOT:  {{.}}

// RUN: svefold explain %S/../package/Inputs/divide.ll | FileCheck %s --check-prefix=IR
// IR: applied udiv_pow2
// IR: stock: 3 instructions SVEFold: 2 instructions

// A file as an editor on Windows saves it.
// RUN: printf '\357\273\277' > '%t é.cpp' && sed 's/$/\r/' %s >> '%t é.cpp'
// RUN: svefold explain '%t é.cpp' --json | FileCheck %s --check-prefix=SAVED
// SAVED: "source": "return svdiv_x(pg, x, N);"

#include <arm_sve.h>

int plain(int x) { return x + 1; }

// Inlined, so its remarks belong to its caller.
template <unsigned N>
static svuint32_t divide(svbool_t pg,
                         svuint32_t x)
{
  return svdiv_x(pg, x, N);
}

void eighths(uint32_t *p, uint64_t n) {
  for (uint64_t i = 0; i < n; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, n);
    svst1(pg, p + i, divide<8>(pg, svld1(pg, p + i)));
  }
}

svint32_t quotient(svbool_t pg, svint32_t a, svint32_t b) { return svdiv_x(pg, a, b); }
