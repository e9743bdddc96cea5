#include <arm_sve.h>

uint32_t sumOfQuotients(const uint32_t *values, uint64_t count, uint32_t divisor) {
  svuint32_t sum = svdup_u32(0);
  for (uint64_t i = 0; i < count; i += svcntw()) {
    svbool_t pg = svwhilelt_b32(i, count);
    sum = svadd_m(pg, sum, svdiv_x(pg, svld1(pg, values + i), divisor));
  }
  return svaddv(svptrue_b32(), sum);
}
