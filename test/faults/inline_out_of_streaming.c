// FLAGS: -march=armv9-a+sme
// A streaming function, reached through a scalar one, keeps its own length.
#include <arm_sve.h>

// GCC 12's runtime lacks these SME support routines.
__asm__(".arch_extension sme\n.globl __arm_sme_state\n__arm_sme_state: mrs x0, "
        "svcr\n ret\n"
        ".globl __arm_get_current_vg\n__arm_get_current_vg: cntd x0\n ret");

static void ones(int32_t *p) __arm_streaming {
  svst1(svptrue_b32(), p, svdup_s32(1));
}
static void through(int32_t *p) __arm_streaming { ones(p); }
__attribute__((noinline)) void caller(int32_t *p) { through(p); }
__attribute__((noinline)) int lanes(void) __arm_streaming { return svcntw(); }
int32_t v[64];

int main(void) {
  caller(v);
  int written = 0;
  for (volatile int i = 0; i < 64; i++)
    written += v[i];
  return written != lanes();
}
