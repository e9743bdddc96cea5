// A compare of 32-bit lanes clears the bits between them.
#include <arm_sve.h>

__attribute__((noinline)) svbool_t f(svbool_t pg, svbool_t q) {
  return svcmpne(pg, svsel(q, svdup_s32(-1), svdup_s32(0)), 0);
}
volatile int many = 1000;

int main(void) {
  svbool_t all = svwhilelt_b8(0, many);
  return svcntp_b8(all, f(all, all)) != svcntw();
}
