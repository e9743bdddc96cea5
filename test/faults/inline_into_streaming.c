// FLAGS: -march=armv9-a+sme
// Once its calls are lowered, nothing stops bump() from being inlined where
// vectors have another length.
#include <arm_sve.h>

// GCC 12's runtime lacks these SME support routines.
__asm__(".arch_extension sme\n.globl __arm_sme_state\n__arm_sme_state: mrs x0, "
        "svcr\n ret\n"
        ".globl __arm_get_current_vg\n__arm_get_current_vg: cntd x0\n ret");

static void bump(int32_t *p) {
  svbool_t all = svptrue_b32();
  svst1(all, p, svadd_x(all, svld1(all, p), 1));
}

__attribute__((noinline)) void caller(int32_t *p) __arm_streaming { bump(p); }
int32_t v[64];

int main(void) {
  caller(v);
  int written = 0;
  for (volatile int i = 0; i < 64; i++)
    written += v[i];
  return written != svcntw();
}
