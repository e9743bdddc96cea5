// FLAGS: -fsanitize=memory
// COMPILE-ONLY
// MemorySanitizer must be able to instrument what lowering leaves.
#include <arm_sve.h>

svuint32_t f(svbool_t pg, svuint32_t x) {
  return svlsl_x(pg, svmul_x(pg, x, 3), 2);
}
