#include <arm_sve.h>
__attribute__((used)) svuint32_t f(svbool_t p, svuint32_t x, svuint32_t y,
                                   svuint32_t z) {
  svuint32_t e = sveor_x(p, x, y);
  return svsub_x(p, svorr_x(p, e, svand_x(p, y, z)), e);
}
int main(void) { return 0; }
