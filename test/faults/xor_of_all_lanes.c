// The XOR of all lanes is only 0 if they are equal.
#include <arm_sve.h>

__attribute__((noinline)) unsigned f(svuint32_t x) {
  return sveorv(svptrue_b32(), x);
}
volatile unsigned three = 3;

int main(void) { return f(svinsr(svdup_u32(0), three)) != 3; }
