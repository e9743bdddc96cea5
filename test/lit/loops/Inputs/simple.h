#include <arm_sve.h>
#include <stddef.h>

#define EACH(n)                                                                \
  for (size_t i = 0; i < (n); i += svcntw())                                   \
    if (svbool_t pg = svwhilelt_b32(i, size_t(n)); true)
#define INCREMENT(p) svst1(pg, (p) + i, svadd_z(pg, svld1(pg, (p) + i), 1))
