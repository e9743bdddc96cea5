// A cold region yields a predicate of halves, which has no form in memory.
#include <arm_sve.h>

__attribute__((noinline)) void change(svbool_t *p, svuint16_t *x) {
  *p = svptrue_pat_b16(SV_VL2);
  *x = svdup_u16(3);
}
void (*volatile ordinary)(svbool_t *, svuint16_t *) = change;

__attribute__((noinline)) svuint16_t twice(svbool_t p, svuint16_t x,
                                           uint16_t *to, int rare) {
  svst1(p, to, x);
  if (__builtin_expect(rare, 0))
    ordinary(&p, &x);
  return svadd_m(p, x, x);
}

int main(void) {
  uint16_t out[128];
  svbool_t all = svptrue_b16();
  svst1(all, out, twice(all, svdup_u16(1), out, 1));
  return out[0] != 6 || out[1] != 6 || out[2] != 3;
}
