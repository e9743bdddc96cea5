// One signature for the functions of a test. Each stays on one line, which is
// where its remarks point.
#include <arm_sve.h>

#define ALL svptrue_b32()
#define CASE(name)                                                             \
  extern "C" auto name(svbool_t pg, svbool_t q, svuint32_t x, svuint32_t y,    \
                       uint32_t s, uint32_t *m, float *f, uint64_t n)

void opaque();
