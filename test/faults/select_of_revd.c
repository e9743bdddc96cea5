// FLAGS: -march=armv9-a+sme
// `revd` is governed by quadwords, and the zeroing of `svmin_z` by bytes.
#include <arm_sve.h>

__attribute__((noinline)) svuint8_t least(svbool_t pg,
                                          svuint8_t x) __arm_streaming {
  return svmin_z(pg, svrevd_z(pg, x), x);
}

__attribute__((noinline)) int bytesSet(int count) __arm_streaming {
  svuint8_t kept = least(svwhilelt_b8(0, count), svdup_u8(1));
  return svcntp_b8(svptrue_b8(), svcmpne(svptrue_b8(), kept, 0));
}

int main(void) { return bytesSet(3) != 3; }
