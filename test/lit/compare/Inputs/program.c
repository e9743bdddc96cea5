#include <arm_sve.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef PASSES
#define PASSES 1
#endif

// Runs 2 n + 1 instructions, in 1 cycle an iteration.
__asm__(".text; .globl counted; .type counted, %function\n"
        "counted: subs x0, x0, #1; b.ne counted; ret; .size counted, . - counted");
void counted(long n);

__attribute__((noinline)) void eighths(uint32_t *p, long n) {
  for (long i = 0; i < n; i += svcntw()) { // </pre><script>alert("&")</script>
    svbool_t pg = svwhilelt_b32(i, n);
    svst1(pg, p + i, svdiv_x(pg, svld1(pg, p + i), 8));
  }
}

int main(int argc, char **argv) {
  static uint32_t data[1000] = {1 << 30};
  for (int pass = 0; pass < PASSES; ++pass)
    eighths(data, 1000);
  counted(argc > 1 ? atol(argv[1]) : 5000);
  printf("%u\n", data[1]);
#ifdef END
  END;
#endif
}
