// FLAGS: -mstrict-align
// Bytes need no alignment, whatever they are then taken for.
#include <arm_sve.h>

__attribute__((noinline)) void f(uint8_t *p) {
  svuint32_t words = svreinterpret_u32(svld1(svptrue_b8(), p));
  svst1(svptrue_b8(), p, svreinterpret_u8(svadd_x(svptrue_b32(), words, 1)));
}
uint8_t bytes[300];

int main(void) {
  f(bytes + 1);
  return bytes[1] != 1 || bytes[2] != 0 || bytes[5] != 1;
}
