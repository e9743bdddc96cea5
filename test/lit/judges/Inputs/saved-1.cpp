// svefuzz 1
// wrong 1:1127 straight: -march=armv9-a -O2
// at 128 bits
// FLAGS: -march=armv9-a -O2
// BOTH: -march=armv9-a
// TESTED: -O2
// OPTIONS:
// LENGTHS: 128 512
// INPUTS: 7485
#include <arm_sve.h>
// 1:1127 straight
static void fn0_(svint64_t x, uint8_t *out) {
  svbool_t p1 = svptrue_b64();
  int64_t v2 = sveorv_s64(p1, x);
  *(int64_t *)(out + 0) = v2;
}
struct Entry {
  void *function; unsigned parameters; int argument, memory, element, alignment;
  bool streams, shortVectorsOnly; const char *slots;
};
extern const Entry TABLE[] = {
  {(void *)fn0_, 4100, 3, 3, 8, 8, 0, 0, "d"},
  {}};
