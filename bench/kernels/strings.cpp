// Text.
#include "kernel.h"

KERNEL(strings_upper, uint8_t) {
  EACH(8, svcntb) {
    svuint8_t c = svld1(pg, a + i);
    svbool_t lower = svand_z(pg, svcmpge(pg, c, 'a'), svcmple(pg, c, 'z'));
    svst1(pg, o + i, svsub_m(lower, c, 32));
  }
}

KERNEL(strings_count, uint8_t) {
  size_t lines = 0;
  EACH(8, svcntb)
  lines += svcntp_b8(pg, svcmpeq(pg, svld1(pg, a + i), '\n'));
  *o = lines;
}

KERNEL(strings_ascii, uint8_t) {
  svuint8_t seen = svdup_u8(0);
  EACH(8, svcntb) seen = svorr_m(pg, seen, svld1(pg, a + i));
  *o = svorv(svptrue_b8(), seen) < 128;
}

KERNEL(strings_widen, uint16_t) {
  const uint8_t *latin1 = reinterpret_cast<const uint8_t *>(a);
  EACH(16, svcnth) svst1(pg, o + i, svld1ub_u16(pg, latin1 + i));
}

// The output pointer moves by an amount that depends on the data.
KERNEL(strings_filter, uint32_t) {
  EACH(32, svcntw) {
    svuint32_t c = svld1(pg, a + i);
    svbool_t keep = svcmpgt(pg, c, 1u << 30);
    uint64_t kept = svcntp_b32(pg, keep);
    svst1(svwhilelt_b32(uint64_t(0), kept), o, svcompact(keep, c));
    o += kept;
  }
}

// An early exit: left as written.
KERNEL(strings_find, uint16_t) {
  EACH(16, svcnth) {
    svbool_t found = svcmpeq(pg, svld1(pg, a + i), 0xfeff);
    if (svptest_any(pg, found)) {
      *o = i + svcntp_b16(pg, svbrkb_z(pg, found));
      return;
    }
  }
}
