// COMPILE-ONLY
// Only reinterprets use this load.
#include <arm_sve.h>

svint64_t f(svbool_t pg, const uint16_t *p, svuint32_t d) {
  svuint16_t v = svld1(svptrue_b8(), p);
  return svdiv_m(pg, svreinterpret_s64(v),
                 svreinterpret_s64(svdiv_m(pg, svreinterpret_u32(v), d)));
}
