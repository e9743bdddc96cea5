// FLAGS: -march=armv9-a+sme
// Neon instructions are illegal in streaming mode.
#include <arm_sve.h>

// GCC 12's runtime lacks these SME support routines.
__asm__(".arch_extension sme\n.globl __arm_sme_state\n__arm_sme_state: mrs x0, "
        "svcr\n ret\n"
        ".globl __arm_get_current_vg\n__arm_get_current_vg: cntd x0\n ret");

__attribute__((noinline)) void rotate(uint32_t *p) __arm_streaming {
  svbool_t all = svptrue_b32();
  svuint32_t x = svld1(all, p);
  svst1(all, p, svorr_x(all, svlsl_x(all, x, 13), svlsr_x(all, x, 19)));
}
uint32_t v[64] = {0x80001};

int main(void) {
  rotate(v);
  return v[0] != 0x2001;
}
