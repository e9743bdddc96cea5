// FLAGS: -march=armv9-a+sve-b16b16+bf16
// NEEDS: QEMU 10
// The back end mis-expands the _x forms of bfmla, bfmls and bfsub.
#include <arm_sve.h>
#include <stdio.h>

__attribute__((noinline)) void loop(bfloat16_t *o, const bfloat16_t *x,
                                    const bfloat16_t *y, long n) {
  for (long i = 0; i < n; i += svcnth()) {
    svbool_t pg = svwhilelt_b16(i, n);
    svst1(pg, o + i,
          svmla_m(pg, svdup_n_bf16(10), svld1(pg, x + i), svld1(pg, y + i)));
  }
}

bfloat16_t o[2000], x[2000], y[2000];
volatile long n = 2000;

int main(void) {
  for (int i = 0; i < 2000; i++)
    x[i] = 2, y[i] = 3;
  loop(o, x, y, n);
  printf("%g\n", (float)o[0]);
  return o[0] != 16;
}
