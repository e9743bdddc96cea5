// FLAGS: -march=armv9-a+sve-b16b16+bf16 -ffp-contract=fast
// NEEDS: QEMU 10
// Operators on bfloat vectors reach the same instructions as the _x forms.
#include <arm_sve.h>

typedef __bf16 Eight __attribute__((vector_size(16)));
__attribute__((noinline)) Eight fused(Eight x, Eight y, Eight z) {
  return __builtin_elementwise_fma(x, y, z);
}
__attribute__((noinline)) svbfloat16_t from(svbool_t pg, svbfloat16_t x,
                                            svbfloat16_t y) {
  return svsub_x(pg, y, x);
}
__attribute__((noinline)) svbfloat16_t less(svbool_t pg, svbfloat16_t x,
                                            svbfloat16_t y, svbfloat16_t z) {
  return svsub_x(pg, z, svmul_x(pg, x, y));
}
volatile float two = 2;

int main(void) {
  __bf16 a = two, b = two + 1, c = two + 8;
  svbool_t all = svptrue_b16();
  svbfloat16_t x = svdup_n_bf16(a), y = svdup_n_bf16(b), z = svdup_n_bf16(c);
  return (float)fused((Eight){a}, (Eight){b}, (Eight){c})[0] != 16 ||
         (float)svlasta(svpfalse(), from(all, x, z)) != 8 ||
         (float)svlasta(svpfalse(), less(all, x, y, z)) != 4;
}
