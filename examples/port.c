// A scalar kernel and its port to SVE, for docs/verifying.md.
#include <arm_sve.h>

void scalar(uint8_t *out, const uint8_t *in, uint8_t gain, long n) {
  for (long i = 0; i < n; i++) {
    int sum = in[i] + gain;
    out[i] = sum > 255 ? 255 : sum;
  }
}

void wrapping(uint8_t *out, const uint8_t *in, uint8_t gain, long n) {
  for (long i = 0; i < n; i += svcntb()) {
    svbool_t pg = svwhilelt_b8(i, n);
    svst1(pg, out + i, svadd_x(pg, svld1(pg, in + i), gain));
  }
}

void vector(uint8_t *out, const uint8_t *in, uint8_t gain, long n) {
  for (long i = 0; i < n; i += svcntb()) {
    svbool_t pg = svwhilelt_b8(i, n);
    svst1(pg, out + i, svqadd(svld1(pg, in + i), gain));
  }
}

void scalar_apart(uint8_t *restrict out, const uint8_t *in, uint8_t gain,
                  long n) {
  scalar(out, in, gain, n);
}
