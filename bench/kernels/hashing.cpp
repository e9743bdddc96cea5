// Hashes and checksums.
#include "kernel.h"

KERNEL(hashing_finalise, uint32_t) {
  EACH(32, svcntw) {
    svuint32_t h = svld1(pg, a + i);
    h = svmul_z(pg, sveor_z(pg, h, svlsr_z(pg, h, 16)), 0x85ebca6bu);
    svst1(pg, o + i, sveor_z(pg, h, svlsr_z(pg, h, 13)));
  }
}

KERNEL(hashing_checksum, uint16_t) {
  svuint32_t sum = svdup_u32(0);
  EACH(32, svcntw) sum = svadd_m(pg, sum, svld1uh_u32(pg, a + i));
  *o = svaddv(svptrue_b32(), sum) % 65535;
}

KERNEL(hashing_parity, uint64_t) {
  svuint64_t bits = svdup_u64(0);
  for (uint64_t i = 0; i < n; i = svqincd(i, 1)) {
    svbool_t pg = svwhilelt_b64(i, n);
    bits = sveor_m(pg, bits, svld1(pg, a + i));
  }
  *o = svaddv(svptrue_b64(), bits);
}

KERNEL(hashing_hamming, uint64_t) {
  svuint64_t sum = svdup_u64(0);
  EACH(64, svcntd) {
    svuint64_t differing = sveor_z(pg, svld1(pg, a + i), svld1(pg, b + i));
    sum = svadd_m(pg, sum, svcnt_z(pg, differing));
  }
  *o = svaddv(svptrue_b64(), sum);
}

// Each step needs the last, so there is little to gain.
KERNEL(hashing_polynomial, uint32_t) {
  svuint32_t h = svdup_u32(17);
  EACH(32, svcntw) h = svmad_m(pg, h, svdup_u32(16777619), svld1(pg, a + i));
  *o = svaddv(svptrue_b32(), h);
}

template <uint32_t Slots> INLINE svuint32_t slot(svbool_t pg, svuint32_t h) {
  return svsub_x(pg, h, svmul_x(pg, svdiv_x(pg, h, Slots), Slots));
}
KERNEL(hashing_slot, uint32_t) {
  EACH(32, svcntw) svst1(pg, o + i, slot<1021>(pg, svld1(pg, a + i)));
}
