// FLAGS: -march=armv8.4-a+sve -Os -flto
// More constants than a small set holds, with every bit set in one of them.
#include <arm_sve.h>

__attribute__((noinline)) svbool_t chain(svbool_t pg, svbool_t q, svuint16_t y,
                                         const int64_t *in) {
  svbool_t all = svptrue_b8();
  svint64_t x = svld1(all, in);
  svuint16_t ones = svreinterpret_u16(svdiv_m(pg, x, x));
  svuint16_t v = svmul_m(pg, svmls_m(pg, y, ones, 0x800), 0x4000);
  svfloat16_t h = svcvt_f16_m(svld1(all, (const float16_t *)(in + 32)), pg,
                              svsub_x(q, v, 1));
  return svcmpne(pg, svsel(q, h, svdup_f16(0)), 1);
}

int64_t in[64];
svbool_t (*volatile call)(svbool_t, svbool_t, svuint16_t,
                          const int64_t *) = chain;

int main(void) {
  svbool_t all = svptrue_b8();
  return svcntp_b16(all, call(all, all, svdup_u16(4), in)) != svcnth();
}
